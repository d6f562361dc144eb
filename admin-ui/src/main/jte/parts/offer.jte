@import io.batchgate.admin.view.Links
@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.ledger.model.StatusItem
@import io.batchgate.gateway.service.queries.Action
@import java.time.LocalDate
@param Page page
@param Action action
@param StatusItem item
@param LocalDate missingDate = null
@if(page.canOperate())
  <button type="button" data-ask="${Links.action(action, item, missingDate)}">${action == Action.SKIP && missingDate != null ? page.say("action.skip-date", missingDate.toString()) : page.name("action", action)}</button>
@endif
