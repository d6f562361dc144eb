@import io.batchgate.admin.view.Page
@param Page page
@param String it
<p class="banner good">${it}</p>
