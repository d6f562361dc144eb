@import io.batchgate.admin.requests.ActionType
@import io.batchgate.admin.view.Page
@param Page page
@param ActionType type
@param String link
@if(page.canOperate())
  <button type="button" data-ask="${link}">${page.name("action", type)}</button>
@endif
