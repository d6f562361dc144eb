// A wide board opens at its newest date, and returns there when a filter changes its columns.
let columns;
function showNewestDate() {
  const board = document.getElementById('board');
  const now = board?.querySelector('tr').cells.length;
  if (now !== columns) board?.scrollTo({ left: board.scrollWidth });
  columns = now;
}
showNewestDate();
document.addEventListener('htmx:afterSwap', showNewestDate);
