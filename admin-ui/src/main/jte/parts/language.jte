@import io.batchgate.admin.view.Language
@import io.batchgate.admin.view.Page
@param Page page
!{Language other = page.language().other();}
<a href="${page.with("lang", other.code())}" lang="${other.tag()}">${other.ownName()}</a>
