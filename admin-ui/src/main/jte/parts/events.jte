@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.service.queries.FileReport
@import java.util.List
@param Page page
@param List<FileReport.Event> events
<ol class="timeline">
  @for(FileReport.Event event : events)
    <li><time>${page.show().exact(event.at().toInstant())}</time><span>${page.text(event.message())}</span></li>
  @endfor
</ol>
