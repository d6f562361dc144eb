@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.ledger.model.Step
@param Page page
@param Step.State state
<span class="chip ${state.toString()}">${page.name(state)}</span>
