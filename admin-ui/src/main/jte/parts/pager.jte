@import io.batchgate.admin.view.Page
@param Page page
@param int offset
@param int limit
@param int count
<nav class="pager">
  <span class="dim">${page.say("pager", Math.min(offset + 1, count), Math.min(offset + limit, count), count)}</span>
  @if(offset > 0)
    <a class="button" rel="prev" href="${page.with("offset", Math.max(0, offset - limit))}">${page.say("pager.previous")}</a>
  @endif
  @if(offset + limit < count)
    <a class="button" rel="next" href="${page.with("offset", offset + limit)}">${page.say("pager.next")}</a>
  @endif
</nav>
