@import io.batchgate.admin.view.Page
@import io.batchgate.admin.view.StatusColor
@import io.batchgate.gateway.service.queries.Tonight
@import java.util.List
@param Page page
@param List<Tonight.Deadline> deadlines
<div class="deadlines">
  @for(Tonight.Deadline deadline : deadlines)
    !{String color = StatusColor.of(deadline.outlook()).toString();}
    <div class="card ${color}">
      <p><span><b>${page.show().time(deadline.at())}</b></span><span class="chip ${color}">${page.name("outlook", deadline.outlook())}@if(deadline.outlook() == Tonight.Outlook.AT_RISK): ${deadline.atRisk()}@endif</span></p>
      <progress value="${deadline.over()}" max="${deadline.total()}"></progress>
      <p class="dim"><span>${page.say("deadline.done", deadline.over(), deadline.total())}</span><span>${page.show().relative(deadline.at())}</span></p>
    </div>
  @endfor
</div>
