@import io.batchgate.admin.view.Page
@import io.batchgate.message.Message
@param Page page
@param Message it
<p class="banner good">${page.text(it)}</p>
