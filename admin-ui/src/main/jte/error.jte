@import io.batchgate.admin.errors.RequestException
@import io.batchgate.admin.view.Page
@param Page page
@param RequestException it
!{String title = page.say(it.status() >= 500 ? "error.500" : it.status() == 403 || it.status() == 404 ? "error." + it.status() : "error.400");}
@template.parts.document(page = page, title = title, body = @`
<body class="door">
  <main class="card">
    <h1>${title}</h1>
    <p class="banner bad">${page.text(it.message())}</p>
    <footer><a href="/">${page.say("error.home")}</a></footer>
  </main>
</body>
`)
