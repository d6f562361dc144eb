@import io.batchgate.admin.view.Links
@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.service.queries.FileDetails
@param Page page
@param FileDetails details
<section id="problems" class="card">
  <h2>
    ${page.say("file.problems")} <span class="dim">${details.problems().size()}</span>
    @if(!page.canOperate())
      <small class="dim">${page.say("hidden")}</small>
    @elseif(details.hasRejects())
      <a class="button" href="${Links.file(details.receipt().path().toString())}/rejects">↓ ${page.say("file.rejects")}</a>
    @endif
  </h2>
  <table>
    <thead><tr><th class="number">${page.say("file.line")}</th><th>${page.say("file.code")}</th><th>${page.say("column")}</th><th class="wide">${page.say("message")}</th></tr></thead>
    <tbody>
      @for(FileDetails.ProblemLine problem : details.problems())
        <tr>
          <td class="number">${page.show().count(problem.line())}</td>
          <td><code>${page.text(problem.code().message())}</code></td>
          <td>${page.text(problem.column())}</td>
          <td class="wide">${page.text(problem.message())}@if(problem.text() != null)<pre>${problem.text()}</pre>@endif</td>
        </tr>
      @endfor
    </tbody>
  </table>
</section>
