@import io.batchgate.admin.view.Page
@import io.batchgate.message.Language
@param Page page
@if(page.language() == Language.ENGLISH)
  <a href="${page.with("lang", "zh")}" lang="zh-Hans">中文</a>
@else
  <a href="${page.with("lang", "en")}" lang="en">English</a>
@endif
