// The timeline of decisions, newest first.

/** @import {Row} from "./api.js" */
import { getDecisions } from "./api.js";
import { el } from "./dom.js";
import { badge, noMatch, pager } from "./parts.js";
import { current, link, query } from "./route.js";
import { clock, day, folderName, stepName } from "./words.js";

export async function decisions() {
  const list = await getDecisions(query());
  if (list.total === 0) return noMatch();
  const days = Map.groupBy(list.items, (row) => day(row.time));
  return el("section", { class: "card timeline", "aria-label": "Decisions" },
    [...days].flatMap(([date, rows]) => [el("h2", {}, date), el("ol", {}, rows.map(entry))]),
    pager(list, "decision"));
}

/** @param {Row} row */
function entry(row) {
  const notes = [row.tool, row.rule || stepName(row.step), folderName(row.project), row.shadow && "shadow", row.stop && "run stopped"];
  return el("li", {}, el("a", { class: "entry", href: link({ id: row.id }), "data-key": row.id },
    el("time", { datetime: row.time }, clock(row.time)),
    badge(row.verdict),
    el("code", "clipped", row.summary || row.tool),
    el("span", "clipped muted", notes.filter(Boolean).join(" · "))));
}

function entries() {
  return [.../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a.entry"))];
}

/** Marks the entry whose evidence is open, and returns it. */
export function markOpenEntry() {
  for (const row of entries()) row.ariaCurrent = String(row.dataset.key === current("id"));
  return entries().find((row) => row.dataset.key === current("id"));
}

/**
 * Opens the next or the previous entry.
 * @param {1 | -1} by
 */
export function moveEntry(by) {
  const rows = entries();
  const from = rows.find((row) => row === document.activeElement) ?? markOpenEntry();
  const to = rows[from ? rows.indexOf(from) + by : 0];
  if (!to) return;
  to.focus();
  location.replace(to.href);
}
