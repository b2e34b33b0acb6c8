// One line for each run, the latest first.

/** @import {Breaker} from "./api.js" */
import { getRuns } from "./api.js";
import { el } from "./dom.js";
import { noMatch, pager, stack, table } from "./parts.js";
import { listLink, query } from "./route.js";
import { count, folderName, moment, number, total, verdicts } from "./words.js";

export async function runs() {
  const list = await getRuns(query());
  if (list.total === 0) return noMatch();
  const most = Math.max(...list.items.map((run) => total(run.counts)));
  return el("section", { class: "card runs", "aria-label": "Runs" },
    table(["Run", "Last decision", "Breaker", "Verdicts", "Allowed", "Asked", "Denied", "Warnings"], 4, list.items.map((run) => [
      el("a", { href: listLink({ view: "decisions", host: run.host, run: run.run }), title: run.project },
        el("b", "clipped", folderName(run.project) || "No project"), el("small", "clipped", `${run.host} · ${run.run}`)),
      [moment(run.last), el("small", {}, `from ${moment(run.first)}`)],
      breaker(run.breaker),
      el("span", "track", stack(run.counts, total(run.counts) / most)),
      ...verdicts.map((verdict) => el("span", run.counts[verdict] ? "" : "muted", number(run.counts[verdict]))),
    ])),
    pager(list, "run"));
}

/** @param {Breaker} state */
function breaker({ stopped, paused, streak, trips }) {
  if (stopped) return el("span", "badge deny", "Stopped the run");
  if (paused) return el("span", "badge ask", "Waiting for you");
  if (streak) return el("span", {}, `${count(streak, "denial")} in a row`);
  return el("span", "muted", trips ? `Tripped ${count(trips, "time")}` : "Clear");
}
