// The keyboard's shortcuts.

import { moveEntry } from "./decisions.js";
import { byId } from "./dom.js";
import { current, link } from "./route.js";

/** @param {KeyboardEvent} event */
export function shortcut(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, select")) return;
  const inList = target.matches("a.entry");
  if (event.key === "/") byId("q").focus();
  else if (event.key === "j" || (inList && event.key === "ArrowDown")) moveEntry(1);
  else if (event.key === "k" || (inList && event.key === "ArrowUp")) moveEntry(-1);
  else if (event.key === "Escape" && current("id")) location.replace(link({ id: "" }));
  else return;
  event.preventDefault();
}
