@import gg.jte.Content
@import io.batchgate.admin.view.Page
@param Page page
@param String title
@param Content body
<!doctype html>
<html lang="${page.say("language.tag")}">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Batchgate</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/base.css">
  <link rel="stylesheet" href="/assets/states.css">
  <link rel="stylesheet" href="/assets/pages.css">
</head>
${body}
</html>
