@import io.batchgate.admin.view.Page
@param Page page
@param String state
<span class="chip ${state}">${page.say("status." + state)}</span>
