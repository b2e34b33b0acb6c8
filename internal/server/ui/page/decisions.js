// The timeline of decisions, newest first.

/** @import {Log, Row} from "./api.js" */
import { getDecisions } from "./api.js";
import { el } from "./dom.js";
import { entryOf, focusNext } from "./focus.js";
import { badge, noMatch, pager } from "./parts.js";
import { projectName, within } from "./projects.js";
import { current, link, listLink, query, redraw } from "./route.js";
import { authorityNames, clock, count, day, outcomeNames, stepName } from "./words.js";

/** The filters of the list, and the newest decision that it takes in. Later ones wait while it is being read. */
let held = { filters: "", upto: "" };
let place = { page: 1, pages: 1 };

/** @param {Log} log */
export async function decisions(log) {
  const filters = query({ page: "" });
  const beingRead = (scrollY > 0 || current("id") || current("page")) && entries().length > 0;
  if (!beingRead || filters !== held.filters) held = { filters, upto: log.latest };
  const list = (place = await getDecisions(query({ upto: held.upto })));
  if (list.total === 0) return noMatch();
  const marked = [current("id"), document.activeElement?.getAttribute("data-key")].find((id) => list.items.some((row) => row.id === id));
  const tabStop = marked ?? list.items[0].id;
  const days = Map.groupBy(list.items, (row) => day(row.time));
  return el("div", {},
    el("section", { class: "card timeline", "aria-label": "Decisions" },
      [...days].flatMap(([date, rows]) => [el("h2", {}, date), el("ol", { "data-key": date }, rows.map((row) => entry(row, tabStop)))]),
      pager(list, "decision")),
    list.newer > 0 && el("button", { id: "newer", class: "newer", type: "button" }, `↑ ${count(list.newer, "new decision")}`));
}

export function showNewest() {
  held.filters = "";
  location.assign(listLink({}));
  scrollTo(0, 0);
  redraw();
}

/**
 * @param {Row} row
 * @param {string} tabStop the id of the one entry that Tab reaches; the arrows reach the others
 */
function entry(row, tabStop) {
  const notes = [row.outcome && outcomeNames.get(row.outcome), row.word && !row.outcome && authorityNames.get(row.word.by),
    row.rule || stepName(row.step), row.tool, projectName(row.project), row.shadow && "shadow"];
  const marks = [row.word && "Risky", row.step === "breaker" && (row.stop ? "Run stopped" : "Breaker"), row.step === "pause" && "Paused"];
  const attributes = { class: "entry", href: link({ id: row.id }), "data-key": row.id, "aria-current": String(row.id === current("id")) };
  return el("li", { "data-key": row.id }, el("a", { ...attributes, tabindex: row.id === tabStop ? "0" : "-1" },
    el("time", { datetime: row.time }, clock(row.time)),
    badge(row.verdict),
    el("span", "call", marks.map((mark) => mark && el("span", "mark", mark)),
      el("code", "clipped", within(row.summary, row.project) || row.tool)),
    el("span", "clipped muted", notes.filter(Boolean).join(" · "))));
}

function entries() {
  return [.../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("a.entry"))];
}

/**
 * Opens the next or the previous entry, which may be on another page.
 * @param {1 | -1} by
 */
export async function moveEntry(by) {
  const rows = entries();
  const from = rows.find((row) => row.dataset.key === current("id")) ?? rows.find((row) => row === document.activeElement);
  const to = rows[from ? rows.indexOf(from) + by : 0];
  const page = place.page + by;
  if (to) {
    to.focus();
    location[current("id") ? "replace" : "assign"](to.href);
  } else if (from && page >= 1 && page <= place.pages) {
    const { items } = await getDecisions(query({ page: String(page), upto: held.upto }));
    const id = items.at(by > 0 ? 0 : -1)?.id ?? "";
    location.replace(link({ page: page > 1 ? String(page) : "", id }));
    focusNext(entryOf(id));
  }
}
