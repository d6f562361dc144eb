@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.ledger.model.StatusItem
@param Page page
@param StatusItem item
@if(item.overdue())
  <span class="overdue">${page.show().time(item.due())} <small>${page.say("overdue", page.show().span(item.due(), page.show().now()))}</small></span>
@else
  ${page.show().time(item.due())}
@endif
