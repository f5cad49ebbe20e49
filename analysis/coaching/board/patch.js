// Redrawing only what differs. That is quicker, and what stays keeps its focus and a click that is under way.

/** @param {Node} old @param {Node} fresh @returns {old is HTMLElement} */
const canBecome = (old, fresh) =>
  old instanceof HTMLElement &&
  fresh instanceof HTMLElement &&
  old.tagName === fresh.tagName &&
  old.dataset.key === fresh.dataset.key;

/**
 * Make an element look like a fresh one. What is kept keeps its old listeners.
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
export function patch(old, fresh) {
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The app's security policy forbids setting the attribute itself.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  const children = [...fresh.childNodes];
  while (old.childNodes.length > children.length) old.lastChild?.remove();
  for (const [at, child] of children.entries()) {
    const present = old.childNodes[at];
    if (!present) old.append(child);
    else if (present.isEqualNode(child)) continue;
    else if (canBecome(present, child)) patch(present, /** @type {HTMLElement} */ (child));
    else present.replaceWith(child);
  }
}
