@import io.batchgate.admin.view.Page
@param Page page
@param String key
<div class="empty"><b>${page.say(key)}</b><p>${page.say(key + ".help")}</p></div>
