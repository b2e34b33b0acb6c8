// Where the reader is, in scrolling and in focus, when the page is redrawn.

import { byId } from "./dom.js";
import { current, link, redraw } from "./route.js";

let shown = { list: "", id: "" };
let listScroll = 0;
let wanted = "";

/**
 * Gives the focus to an element once the page is next drawn.
 * @param {string} selector
 */
export function focusNext(selector) {
  wanted = selector;
  setTimeout(redraw); // the address may stay the same
}

/** @type {(id: string) => string} */
export const entryOf = (id) => `a.entry[data-key="${CSS.escape(id)}"]`;

/**
 * Runs draw. Another list or record starts at its top. In a narrow window the evidence takes the list's place, and
 * closing it gives that place back.
 * @param {() => void} draw
 */
export function keepPlace(draw) {
  const [view, pane, before] = [byId("view"), byId("evidence"), shown];
  const [wasCovered, hadFocus] = [!view.checkVisibility(), pane.contains(document.activeElement)];
  if (!wasCovered) listScroll = scrollY;
  const row = document.querySelector(entryOf(current("id") || before.id));
  const rowWasAt = row?.getBoundingClientRect().top ?? 0;
  draw();
  shown = { list: link({ id: "" }), id: pane.hidden ? "" : current("id") };
  if (shown.list !== before.list) scrollTo(0, (listScroll = 0));
  if (shown.id !== before.id) {
    pane.scrollTop = 0;
    if (!view.checkVisibility()) {
      scrollTo(0, 0);
      wanted = "#evidence";
    } else if (wasCovered) {
      scrollTo(0, listScroll);
    } else if (row?.isConnected) {
      scrollBy(0, row.getBoundingClientRect().top - rowWasAt); // rows are taller beside the evidence
    }
    if (!shown.id && hadFocus) wanted ||= entryOf(before.id);
  }
  const target = wanted && /** @type {HTMLElement | null} */ (document.querySelector(wanted));
  if (target) target.focus({ preventScroll: target === pane });
  wanted = "";
}
