@import io.batchgate.admin.view.Page
@import io.batchgate.admin.view.Tone
@import java.time.Instant
@param Page page
@param Instant expiry
@if(expiry == null)
  ${page.say("expiry.never")}
@else
  !{Tone tone = Tone.ofExpiry(expiry, page.show().now());}
  <span class="chip ${tone.toString()}">${page.say(tone == Tone.BAD ? "expiry.past" : "expiry.ahead", page.show().date(expiry))}</span> <span class="dim">${page.show().relative(expiry)}</span>
@endif
