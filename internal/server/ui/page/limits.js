// What the user and their instructions files have ruled out, by project.

/** @import {Limit, ProjectLimits} from "./api.js" */
import { getLimits } from "./api.js";
import { el } from "./dom.js";
import { noMatch, pager, projectCard } from "./parts.js";
import { listLink, query } from "./route.js";

export async function limits() {
  const list = await getLimits(query());
  if (list.total === 0) return noMatch();
  return el("div", "stacked",
    el("p", "lead", "A literal limit denies. A possible one asks you, or goes to the model. To lift one of your own, tell the agent; " +
      "to dismiss one that was misread from a file, run ", el("code", {}, "gardefou trust ID"), " in its project."),
    list.items.map(project),
    list.pages > 1 && pager(list, "project"));
}

/** @param {ProjectLimits} found */
function project({ project: path, host, run, limits: inForce, error }) {
  const source = el("a", { href: listLink({ view: "decisions", host, run }) }, `${host} ${run.slice(0, 8)}`);
  return projectCard(path, error, el("span", {}, "From its files and the run ", source),
    inForce.length ? el("ul", "listing", inForce.map(limit)) : el("p", "muted", "No limit is in force."));
}

/** @param {Limit} limit */
function limit({ id, kind, source, quote, on }) {
  return el("li", "limit",
    kind === "literal" ? el("span", "badge deny", "Literal") : el("span", "badge ask", "Possible"),
    el("div", {}, el("q", {}, quote), el("small", {}, `${source} · on ${on.join("; ").replaceAll("`", "")}`)),
    el("code", "muted", id));
}
