@import io.batchgate.admin.view.Page
@import io.batchgate.gateway.ledger.model.Contact
@param Page page
@param Contact contact
${page.show().time(contact.at())} <span class="dim">${contact.at() == null ? page.say("contact.never") : page.show().relative(contact.at())}</span>
