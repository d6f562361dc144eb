@import io.batchgate.admin.requests.OperatorActions
@import io.batchgate.admin.view.Page
@import io.batchgate.admin.view.DialogForm
@import io.batchgate.gateway.service.commands.Users
@import io.batchgate.gateway.ledger.model.Role
@param Page page
@param DialogForm it
!{DialogForm.Field first = it.fields().stream().filter(field -> field.value().isEmpty() && field.kind() != DialogForm.Kind.OPTIONAL_DATE).findFirst().orElse(null);}
<form hx-post="${it.action()}" hx-target="#dialog" hx-sync="this:drop">
  <h2 id="dialog-title">${page.say(it.key())}</h2>
  @if(!it.subject().isEmpty())
    <p><code class="strong">${it.subject()}</code></p>
  @endif
  <p class="dim">${page.say(it.key() + ".effect")}</p>
  @for(DialogForm.Field field : it.fields())
    !{DialogForm.Kind kind = field.kind();}
    @if(kind == DialogForm.Kind.DATE || kind == DialogForm.Kind.OPTIONAL_DATE)
      <label class="half">${page.say("field." + field.name())}<input type="date" name="${field.name()}" value="${field.value()}" required="${kind == DialogForm.Kind.DATE}" autofocus="${field.equals(first)}"></label>
    @elseif(kind == DialogForm.Kind.ROLE)
      <label>${page.say("field.role")}
        <select name="role">
          @for(Role role : Role.values())
            <option value="${role.toString()}">${page.name(role)}: ${page.name("rights", role)}</option>
          @endfor
        </select>
      </label>
    @elseif(kind == DialogForm.Kind.REASON || kind == DialogForm.Kind.NAME)
      <label>${page.say("field." + field.name())}<input name="${field.name()}" maxlength="${OperatorActions.LONGEST_REASON}" autocomplete="off" required autofocus="${field.equals(first)}"></label>
    @else
      !{boolean fresh = kind == DialogForm.Kind.NEW_PASSWORD;}
      <label>${page.say("field." + field.name(), Users.SHORTEST_PASSWORD)}<input type="password" name="${field.name()}" minlength="${fresh ? Users.SHORTEST_PASSWORD : 1}" autocomplete="${fresh ? "new-password" : "current-password"}" required autofocus="${field.equals(first)}"></label>
    @endif
  @endfor
  <p class="banner bad" role="alert" hidden></p>
  <footer>
    <button type="button" data-close>${page.say("cancel")}</button>
    <button class="${it.destructive() ? "grave" : "primary"}">${page.say(it.key())}</button>
  </footer>
</form>
