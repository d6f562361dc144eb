// The keyboard. The dialog #keys lists what it does.

import { closePeek, follow } from './dialogs.js';

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function moveToRow(step) {
  const rows = all('main [data-row]').filter((row) => row.querySelector('a, button'));
  const current = rows.indexOf(document.activeElement.closest('[data-row]'));
  rows[current < 0 ? 0 : current + step]?.querySelector('a, button').focus();
}

/** Goes to the nearest cell in a direction, over those where the calendar expects nothing. */
function moveOnBoard(key) {
  const cell = document.activeElement.closest('#board tbody :is(td, th)');
  if (!cell) return focusCell(all('#board [data-row]:nth-child(2) a').at(-1));
  const row = cell.parentElement;
  const across = all('a', row);
  const down = all('#board [data-row]').flatMap((each) => all('a', each.cells[cell.cellIndex]));
  const [x, y] = [across, down].map((links) => links.indexOf(document.activeElement));
  focusCell(
    { ArrowLeft: across[x - 1], ArrowRight: across[x + 1], ArrowUp: down[y - 1], ArrowDown: down[y + 1] }[key],
  );
}

function focusCell(link) {
  if (!link) return;
  link.focus();
  follow(link);
}

function actionFor(key) {
  if (key.startsWith('Arrow')) {
    const onBoard = document.getElementById('board') && !document.activeElement.closest('#peek');
    return onBoard && (() => moveOnBoard(key));
  }
  if (/^[1-9]$/.test(key)) return () => all('#top > nav a')[key - 1]?.click();
  return {
    j: () => moveToRow(1),
    k: () => moveToRow(-1),
    '/': () => document.querySelector('input[type=search]')?.focus(),
    '?': () => document.getElementById('keys').showModal(),
    Escape: closePeek,
  }[key];
}

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey || event.isComposing) return;
  if (document.querySelector('dialog[open]')) return;
  if (event.target.matches('input, select')) {
    if (event.key === 'Escape') {
      event.preventDefault();
      event.target.blur();
    }
    return;
  }
  const action = actionFor(event.key);
  if (action) {
    event.preventDefault();
    action();
  }
});
