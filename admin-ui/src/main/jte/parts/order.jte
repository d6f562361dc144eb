@import io.batchgate.admin.requests.Verb
@import io.batchgate.admin.view.Page
@param Page page
@param Verb verb
@param String link
@if(page.canOperate())
  <button type="button" data-ask="${link}">${page.name("verb", verb)}</button>
@endif
