@import io.batchgate.admin.view.Page
@param Page page
<dialog id="keys" aria-labelledby="keys-title">
  <h2 id="keys-title">${page.say("keys")}</h2>
  <dl class="facts">
    <dt><kbd>1</kbd> … <kbd>9</kbd></dt><dd>${page.say("keys.pages")}</dd>
    <dt><kbd>j</kbd> <kbd>k</kbd></dt><dd>${page.say("keys.rows")}</dd>
    <dt><kbd>←</kbd> <kbd>↑</kbd> <kbd>↓</kbd> <kbd>→</kbd></dt><dd>${page.say("keys.cells")}</dd>
    <dt><kbd>Enter</kbd></dt><dd>${page.say("keys.open")}</dd>
    <dt><kbd>/</kbd></dt><dd>${page.say("keys.search")}</dd>
    <dt><kbd>Esc</kbd></dt><dd>${page.say("close")}</dd>
  </dl>
  <footer><button type="button" data-close>${page.say("close")}</button></footer>
</dialog>
