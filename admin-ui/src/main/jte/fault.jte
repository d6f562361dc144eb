@import io.batchgate.admin.faults.Fault
@import io.batchgate.admin.view.Page
@param Page page
@param Fault it
!{String title = page.say(it.status() >= 500 ? "fault.500" : it.status() == 403 || it.status() == 404 ? "fault." + it.status() : "fault.400");}
@template.parts.document(page = page, title = title, body = @`
<body class="door">
  <main class="card">
    <h1>${title}</h1>
    <p class="banner bad">${it.message()}</p>
    <footer><a href="/">${page.say("fault.home")}</a></footer>
  </main>
</body>
`)
