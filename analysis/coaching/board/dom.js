// Building elements. Text only ever enters the page as text nodes, so users' text stays text.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Child | Child[] | (Child | Child[])[]} Children */
/** @typedef {Record<string, any>} Attributes `onclick` and its kin are listeners, and `style` is an object. */

/** @param {Children[]} children */
function nodesOf(children) {
  const present = children.flat(2).filter((child) => child || child === 0);
  return present.map((child) => (child instanceof Node ? child : String(child)));
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
function built(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const key in value) element.style.setProperty(key, value[key]);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodesOf(children));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return built(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return built(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} name @param {Children[]} children */
export const div = (name, ...children) => html("div", { class: name }, ...children);

/** @param {string} name @param {Children[]} children */
export const span = (name, ...children) => html("span", { class: name }, ...children);

/** @param {Children} label @param {() => unknown} act @param {Attributes} attributes */
export const button = (label, act, attributes = {}) =>
  html("button", { type: "button", onclick: () => act(), ...attributes }, label);

/** @param {unknown[]} names Those that are not text are left out. */
export const classes = (...names) => names.filter((name) => name && typeof name === "string").join(" ");

/**
 * Replace an element's children. The keyboard's focus stays on whatever has the same `data-key`.
 * @param {Element} element
 * @param {Children[]} children
 */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-key");
  element.replaceChildren(...nodesOf(children));
  if (key) keyed(element, key)[0]?.focus({ preventScroll: true });
}

/** @param {Element} within @param {string} key */
export const keyed = (within, key) => all(within, `[data-key="${CSS.escape(key)}"]`);

/** @param {Element} within @param {string} selector */
export const all = (within, selector) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {Event} event @param {string} selector */
export const closest = (event, selector) =>
  /** @type {HTMLElement | null} */ (event.target instanceof Element ? event.target.closest(selector) : null);

/** Whether a key is meant for a field, a dialog or the browser, and so is no shortcut. @param {KeyboardEvent} event */
export const isTyping = (event) => event.altKey || event.metaKey || !!closest(event, "input, select, textarea, dialog");
