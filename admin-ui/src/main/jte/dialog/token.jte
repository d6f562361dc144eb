@import io.batchgate.admin.view.Page
@param Page page
@param String it
<h2 id="dialog-title">${page.say("token")}</h2>
<p>${page.say("token.once")}</p>
<input id="token" class="token" value="${it}" aria-label="${page.say("token")}" readonly autofocus>
<footer><button type="button" data-close>${page.say("close")}</button></footer>
