// Shows the view that the address names, and keeps it up to date as the log grows.

/** @import {Log} from "./api.js" */
import { getLog } from "./api.js";
import { decisions, markOpenEntry, moveEntry } from "./decisions.js";
import { byId, el, refill } from "./dom.js";
import { evidence } from "./evidence.js";
import { listenToFilters, showFilters } from "./filters.js";
import { overview } from "./overview.js";
import { empty } from "./parts.js";
import { current, link, listLink, query } from "./route.js";
import { runs } from "./runs.js";
import { listenToTheme } from "./theme.js";
import { count } from "./words.js";

const pollEvery = 2000;
const views = [
  { name: "overview", title: "Overview", draw: overview },
  { name: "decisions", title: "Decisions", draw: decisions },
  { name: "runs", title: "Runs", draw: runs },
];

/**
 * What each pane shows, or is about to.
 * @type {Map<HTMLElement, string>}
 */
const wanted = new Map();

/**
 * Redraws a pane unless it already shows what key describes. An answer that a later one overtook is dropped.
 * @param {HTMLElement} pane
 * @param {string} key
 * @param {() => Promise<Node> | Node} draw
 */
async function show(pane, key, draw) {
  if (wanted.get(pane) === key) return;
  wanted.set(pane, key);
  try {
    const drawn = await draw();
    if (wanted.get(pane) === key) refill(pane, [drawn]);
  } catch (error) {
    wanted.delete(pane);
    throw error;
  }
}

function welcome() {
  return el("div", "card", empty("No decisions yet",
    "Run ", el("code", {}, "gardefou install"), " and start your agent: each tool call appears here as it is judged. If you have done that, ",
    el("code", {}, "gardefou doctor"), " says why the gate is not running."));
}

/** @param {string} text */
function notify(text) {
  return show(byId("notices"), text, () => el("p", text ? "notice" : "", text));
}

/** @param {Log} log */
async function render(log) {
  const view = views.find(({ name }) => name === current("view")) ?? views[0];
  const open = view.name === "decisions" ? current("id") : "";
  document.title = `${view.title} · gardefou`;
  showFilters(log);
  // Older pages hold still while the log grows.
  const version = current("page") ? "" : `${log.records} ${log.latest}`;
  await Promise.all([
    show(byId("tabs"), listLink({}), () => el("div", "tabs", views.map(({ name, title }) =>
      el("a", { href: listLink({ view: name }), "data-key": name, "aria-current": name === view.name ? "page" : "false" }, title)))),
    show(byId("view"), `${view.name} ${query()} ${version}`, log.records ? view.draw : welcome),
    open && show(byId("evidence"), link({}), () => evidence(open)),
  ]);
  showEvidence(view.name === "decisions" && current("id") !== "");
}

/**
 * Opens or closes the evidence. In a narrow window it takes the list's place, so the focus goes with it.
 * @param {boolean} open
 */
function showEvidence(open) {
  const pane = byId("evidence");
  const lastOpen = /** @type {HTMLElement | null} */ (document.querySelector("a.entry[aria-current=true]"));
  markOpenEntry();
  if (pane.hidden === !open) return;
  const hadFocus = pane.contains(document.activeElement);
  pane.hidden = !open;
  if (open && !byId("view").checkVisibility()) pane.focus();
  if (!open && hadFocus) lastOpen?.focus();
}

async function refresh() {
  let trouble = "";
  try {
    const log = await getLog();
    await render(log);
    await notify(log.damaged ? `Skipped ${count(log.damaged, "damaged line")} in the log.` : "");
  } catch (error) {
    trouble = /** @type {Error} */ (error).message;
    await notify(trouble);
  }
  await show(byId("connection"), trouble, () => el("span", trouble ? "key deny" : "key allow", trouble ? "Not updating" : "Live"));
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, pollEvery);
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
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

/** @param {HashChangeEvent} event */
async function navigate(event) {
  const before = new URLSearchParams(new URL(event.oldURL).hash.slice(1));
  const otherList = ["view", "page"].some((name) => (before.get(name) ?? "") !== current(name));
  await refresh();
  if (otherList) scrollTo(0, 0);
}

addEventListener("hashchange", navigate);
addEventListener("keydown", shortcut);
document.addEventListener("visibilitychange", refresh);
byId("skip").addEventListener("click", () => byId("main").focus());
listenToFilters();
listenToTheme();
poll();
