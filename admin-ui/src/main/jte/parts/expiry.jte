@import io.batchgate.admin.view.Page
@import io.batchgate.admin.view.StatusColor
@import java.time.Instant
@param Page page
@param Instant expiry
@if(expiry == null)
  ${page.say("expiry.never")}
@else
  !{StatusColor color = StatusColor.ofExpiry(expiry, page.show().now());}
  <span class="chip ${color.toString()}">${page.say(color == StatusColor.BAD ? "expiry.past" : "expiry.ahead", page.show().date(expiry))}</span> <span class="dim">${page.show().relative(expiry)}</span>
@endif
