@import io.batchgate.admin.requests.Spelling
@import io.batchgate.admin.requests.Verb
@import io.batchgate.admin.view.Links
@import io.batchgate.admin.view.Night
@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.ledger.model.StatusItem
@import io.batchgate.gateway.service.queries.Tonight
@import io.batchgate.gateway.config.ServicePolicy
@param Page page
@param Tonight night
<table>
  <thead><tr><th>${page.say("state")}</th><th>${page.say("subject")}</th><th>${page.say("date")}</th><th class="wide">${page.say("why")}</th><th>${page.say("due")}</th><td></td></tr></thead>
  <tbody>
    @for(Tonight.Concern concern : night.concerns())
      !{StatusItem item = concern.item();}
      <tr id="${Links.of(item)}" data-row>
        <td>@template.parts.status(page = page, item = item)</td>
        <td>
          @template.parts.subject(page = page, item = item)
          @if(concern.severity() == ServicePolicy.Severity.CRITICAL)
            <span class="critical">${page.say("severity.critical")}</span>
          @endif
          <p class="aside">${concern.owner()}</p>
        </td>
        <td class="${item.date().equals(night.date()) ? "dim" : "strong"}">${page.show().day(item.date())}</td>
        <td class="wide">
          @if(concern.reason() != Tonight.Reason.STATUS)
            ${page.say("reason." + Spelling.of(concern.reason()), page.show().time(concern.usual()))}
          @elseif(concern.message() != null)
            ${concern.message()}
          @else
            ${page.name("meaning", item.status())}
          @endif
          <p class="aside list">
            @if(concern.reason() != Tonight.Reason.STATUS && concern.message() != null)
              <span>${concern.message()}</span>
            @endif
            @if(!concern.waitsFor().isEmpty())
              <span>${page.say("waits-for")} ${page.show().some(concern.waitsFor())}</span>
            @endif
            @if(!concern.blocks().isEmpty())
              <span>${page.say("blocks")} ${page.show().some(concern.blocks())}</span>
            @endif
          </p>
        </td>
        <td>@template.parts.due(page = page, item = item)</td>
        <td class="actions">
          @for(Verb verb : Night.remedies(item))
            @template.parts.order(page = page, verb = verb, link = Links.order(verb, item))
          @endfor
        </td>
      </tr>
    @endfor
  </tbody>
</table>
