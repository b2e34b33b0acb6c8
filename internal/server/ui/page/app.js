// Shows the view that the address names, and keeps it up to date.

/** @import {Log} from "./api.js" */
import { getLog, Refusal } from "./api.js";
import { decisions, showNewest } from "./decisions.js";
import { byId, el, refill } from "./dom.js";
import { evidence } from "./evidence.js";
import { listenToFilters, showFilters } from "./filters.js";
import { focusNext, keepPlace } from "./focus.js";
import { shortcut } from "./keys.js";
import { limits } from "./limits.js";
import { overview } from "./overview.js";
import { copy, empty } from "./parts.js";
import { nameProjects } from "./projects.js";
import { current, filterNames, listLink, unfilteredLink } from "./route.js";
import { runs } from "./runs.js";
import { listenToTheme } from "./theme.js";
import { rememberToken } from "./token.js";
import { undo } from "./undo.js";
import { count } from "./words.js";

/** How long an answer may take, in milliseconds, before the page stops calling itself live. */
const patience = 4000;

/** The views that look at the disk are polled less often. */
const views = [
  { name: "overview", title: "Overview", draw: overview, filters: filterNames, every: 2000 },
  { name: "decisions", title: "Decisions", draw: decisions, filters: filterNames, every: 2000 },
  { name: "runs", title: "Runs", draw: runs, filters: filterNames, every: 2000 },
  { name: "limits", title: "Limits", draw: limits, filters: ["project", "host", "run"], every: 5000 },
  { name: "undo", title: "Undo", draw: undo, filters: ["project"], every: 5000 },
];

const currentView = () => views.find(({ name }) => name === current("view")) ?? views[0];

function welcome() {
  return el("div", "card", empty("No decisions yet",
    "Run ", el("code", {}, "gardefou install"), " and start your agent: each tool call appears here as it is judged. ",
    "If you have done that, ", el("code", {}, "gardefou doctor"), " says why the gate is not running."));
}

/** @param {Log} log */
async function drawView(log) {
  try {
    return log.records ? await currentView().draw(log) : welcome();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const clear = el("a", { href: unfilteredLink() }, "Clear the filters");
    return el("div", "card", empty("This address cannot be shown", `${error.message}. `, clear, "."));
  }
}

/** @param {Log} log */
function notices(log) {
  return [
    log.paused && el("p", "notice", el("b", {}, "The gate is paused. "), "Everything but reading is put to you until you run ",
      el("code", {}, "gardefou resume"), "."),
    log.damaged > 0 && el("p", "notice", `Skipped ${count(log.damaged, "damaged line")} in the log.`),
  ].filter((notice) => notice !== false);
}

function showTabs() {
  document.title = `${currentView().title} · gardefou`;
  refill(byId("tabs"), views.map((view) =>
    el("a", { href: listLink({ view: view.name }), "data-key": view.name, "aria-current": view === currentView() ? "page" : "false" },
      view.title)));
}

/**
 * @param {"allow" | "ask" | "deny"} colour
 * @param {string} text
 */
function showConnection(colour, text) {
  refill(byId("connection"), [el("span", `key ${colour}`, text)]);
}

/** Settles once no button is held. Nothing may move between a press and its release, or the click would be lost. */
let released = Promise.resolve();

function holdStill() {
  const listening = new AbortController();
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel", "contextmenu", "blur"]) {
      addEventListener(end, () => setTimeout(resolve), { signal: listening.signal });
    }
  }).then(() => listening.abort());
}

let latestRefresh = 0;

/** Draws all that the address names. If a later refresh overtakes it, it draws nothing. */
async function refresh() {
  const [turn, address] = [++latestRefresh, location.hash];
  const overtaken = () => turn !== latestRefresh || address !== location.hash;
  const late = setTimeout(() => showConnection("ask", "Not answering"), patience);
  showTabs();
  try {
    const log = await getLog();
    nameProjects(log.projects);
    const id = currentView().name === "decisions" && current("id");
    const [view, record] = await Promise.all([drawView(log), id ? evidence(id) : undefined]);
    clearTimeout(late);
    await released;
    if (overtaken()) return;
    keepPlace(() => {
      showFilters(log, currentView().filters);
      refill(byId("notices"), notices(log));
      refill(byId("view"), [view]);
      refill(byId("evidence"), record ? [record] : []);
      byId("evidence").hidden = !record;
    });
    showConnection("allow", "Live");
  } catch (error) {
    clearTimeout(late);
    if (overtaken()) return;
    document.getElementById("loading")?.remove();
    refill(byId("notices"), [el("p", "notice", /** @type {Error} */ (error).message)]);
    showConnection("deny", "Not updating");
  }
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, currentView().every);
}

/** @param {MouseEvent} event */
function click(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.closest("#skip")) byId("main").focus();
  if (target.matches("button.copy")) copy(target);
  if (target.closest("#newer")) showNewest();
  if (target.closest("a.entry") && !event.ctrlKey && !event.metaKey && !event.shiftKey) focusNext("#evidence");
}

addEventListener("hashchange", refresh);
addEventListener("redraw", refresh);
addEventListener("keydown", shortcut);
addEventListener("pointerdown", (event) => /** @type {HTMLElement} */ (event.target).closest("a, button, summary") && holdStill());
addEventListener("click", click);
document.addEventListener("visibilitychange", refresh);
listenToFilters();
listenToTheme();
rememberToken();
poll();
