// The swap style "patch" changes only what differs, so focus, scroll, a selection and an open <details> all stay.
// Elements are matched by id, or else by order. One with data-keep is left alone.

htmx.defineExtension('patch', {
  handleSwap(style, target, fragment) {
    if (style !== 'patch') return false;
    patchChildren(target, fragment.firstElementChild);
    return true;
  },
});

function patchChildren(old, fresh) {
  const wanted = new Set([...fresh.children].map((child) => child.id));
  const byId = new Map();
  for (const child of [...old.children].filter((each) => each.id)) {
    if (wanted.has(child.id)) byId.set(child.id, child);
    else child.remove();
  }
  let next = old.firstChild;
  for (const node of [...fresh.childNodes]) {
    const match = node.id ? byId.get(node.id) : !next?.id && next?.nodeName === node.nodeName && next;
    if (!match) {
      old.insertBefore(node, next);
      continue;
    }
    byId.delete(node.id);
    // Moving an element takes its focus, so the others move around the one that has it.
    while (match !== next && match.contains(document.activeElement)) {
      const passed = next;
      next = next.nextSibling;
      old.append(passed);
    }
    if (match === next) next = next.nextSibling;
    else old.insertBefore(match, next);
    patch(match, node);
  }
  while (next) {
    const surplus = next;
    next = next.nextSibling;
    surplus.remove();
  }
}

function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute('data-keep')) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === 'open' || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}
