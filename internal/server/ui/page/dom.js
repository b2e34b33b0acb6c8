// Builds the page from nodes, never from markup, so that what agents wrote stays text.

/** @typedef {Node | string | false | undefined} Child */

const hidden = /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/**
 * Spells out the characters that would hide or reorder text.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(hidden, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/**
 * Makes an element. A string in place of the attributes is its class.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === "string" ? { class: attributes } : attributes)) {
    element.setAttribute(name, visible(value));
  }
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? visible(child) : child);
  }
  return element;
}

/**
 * Returns an element of index.html.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Replaces an element's children. The keyboard's focus stays on the link that takes the focused one's place.
 * @param {HTMLElement} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
  /** @type {(link: Element) => string | null} */
  const identity = (link) => link.getAttribute("data-key") ?? link.getAttribute("href");
  const focused = document.activeElement;
  const wasInside = focused !== null && focused !== parent && parent.contains(focused);
  parent.replaceChildren(...children);
  if (wasInside) {
    const successor = [...parent.querySelectorAll("a")].find((link) => identity(link) === identity(focused));
    (successor ?? byId("main")).focus({ preventScroll: true });
  }
}
