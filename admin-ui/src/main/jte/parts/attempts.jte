@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.service.queries.FileReport
@import java.util.List
@param Page page
@param List<FileReport.Attempt> attempts
@for(int index = 0; index < attempts.size(); index++)
  !{FileReport.Attempt attempt = attempts.get(index); String output = page.text(attempt.output());}
  <details class="attempt" open="${index == attempts.size() - 1 && !output.isEmpty()}">
    <summary>${attempt.step()} <span class="dim">· ${page.show().exact(attempt.started().toInstant())} · ${page.show().span(attempt.started().toInstant(), attempt.ended().toInstant())}${attempt.exitCode() == null ? "" : " · " + page.say("attempt.exit", attempt.exitCode())}</span></summary>
    @if(output.isEmpty())
      <p class="dim">${page.say(page.canOperate() ? "attempt.silent" : "hidden")}</p>
    @else
      <pre tabindex="0">${output}</pre>
    @endif
  </details>
@endfor
