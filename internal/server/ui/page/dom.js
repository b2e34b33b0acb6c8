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
 * Gives an element new children by changing as little as it can, so that focus, selection, scrolling and open
 * details survive. A node is kept for one of the same name and data-key.
 * @param {Element} parent
 * @param {Node[]} children
 */
export function refill(parent, children) {
  /** @type {(node: Node) => string} */
  const identity = (node) => `${node.nodeName} ${node instanceof HTMLElement ? node.dataset.key : ""}`;
  const spare = Map.groupBy([...parent.childNodes], identity);
  const kept = children.map((fresh) => update(spare.get(identity(fresh))?.shift(), fresh));
  for (const node of [...parent.childNodes]) if (!kept.includes(node)) node.remove();
  kept.forEach((node, i) => node === parent.childNodes[i] || parent.insertBefore(node, parent.childNodes[i] ?? null));
}

/**
 * Returns old, made like fresh, or fresh if there is no old.
 * @param {Node | undefined} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!old || old.isEqualNode(fresh)) return old ?? fresh;
  if (!(old instanceof HTMLElement && fresh instanceof HTMLElement)) return fresh;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else if (name === "style") old.style.cssText = fresh.style.cssText; // the content policy forbids the attribute
    else old.setAttribute(name, value);
  }
  refill(old, [...fresh.childNodes]);
  return old;
}
