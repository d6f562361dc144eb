@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.service.queries.GatewayHealth
@param Page page
!{GatewayHealth vitals = page.vitals();}
<div id="vitals">
  @if(vitals.isDiskFull())
    <p class="banner bad"><b>${page.say("vitals.disk")}</b> ${page.say("vitals.disk.detail", page.show().size(vitals.freeSpace()), page.show().size(vitals.minFreeSpace()))}</p>
  @endif
  @for(GatewayHealth.Route route : vitals.undelivered())
    <p class="banner warn"><b>${page.say("vitals.route")}</b> ${route.name()}: ${route.fault()}</p>
  @endfor
</div>
