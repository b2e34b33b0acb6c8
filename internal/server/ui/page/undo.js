// What `gardefou undo` can put back, by project. No file's content reaches the page.

/** @import {Item, Loss, ProjectLosses, Ref} from "./api.js" */
import { getLosses } from "./api.js";
import { el } from "./dom.js";
import { command, noMatch, pager, projectCard } from "./parts.js";
import { within } from "./projects.js";
import { listLink, query } from "./route.js";
import { count, moment } from "./words.js";

export async function undo() {
  const list = await getLosses(query());
  if (list.total === 0) return noMatch();
  return el("div", "stacked",
    el("p", "lead", "What is missing or changed since it was saved. Run a command in its project, with ", el("code", {}, "--dry-run"),
      " to see the diff first. An undo can itself be undone."),
    list.items.map(project),
    list.pages > 1 && pager(list, "project"));
}

/** @param {ProjectLosses} found */
function project({ project: path, losses, older, error }) {
  return projectCard(path, error, false,
    losses.length ? el("ul", "listing", losses.map(loss)) : el("p", "muted", "Nothing that was saved is missing or changed."),
    older > 0 && el("p", "muted", `And ${count(older, "older save")}: `, el("code", {}, "gardefou undo --all"), " lists them."));
}

/** @type {(id: string, call: string) => HTMLElement} */
const decision = (id, call) => el("a", { href: listLink({ view: "decisions", id }) }, el("code", {}, call));

/** @param {Loss} loss */
function loss({ save, items, refs, unsaved = [], more }) {
  const call = ["before ", decision(save.id, save.call ?? "")];
  const occasions = { call, turn: ["as a turn began"], restore: ["before an undo overwrote it"] };
  return el("li", { class: "loss", "data-key": save.id },
    el("div", {}, el("h3", "clipped", "Saved ", occasions[save.reason]), el("small", {}, moment(save.time))),
    command(`gardefou undo --decision ${save.id}`),
    el("ul", {}, (refs ?? []).map(lostRef), (items ?? []).map((item) => lostItem(item, save.project)),
      unsaved.map(({ path, why }) => el("li", {}, el("span", "badge", "Not saved"),
        el("span", {}, el("code", {}, within(path, save.project)), el("span", "muted", ` ${why}`)))),
      more > 0 && el("li", {}, el("span"), el("span", "muted", `and ${count(more, "more path")}`))));
}

/** @param {Ref} ref */
function lostRef({ remote, name, tip, message }) {
  return el("li", {}, el("span", "badge deny", "Lost"),
    el("span", {}, el("code", {}, `${remote ?? ""} ${name}`.trim()), el("span", "muted", ` at ${tip.slice(0, 12)} ${message ?? ""}`)));
}

/**
 * @param {Item} item
 * @param {string} project
 */
function lostItem({ path, folder, missing, files, after }, project) {
  return el("li", {},
    missing ? el("span", "badge deny", "Missing") : el("span", "badge ask", "Changed"),
    el("span", {}, el("code", {}, within(path, project), folder && "/"),
      folder && files > 0 && el("span", "muted", ` ${count(files, "file")}`),
      after && el("small", "clipped", "probably by ", decision(after.id, after.call))));
}
