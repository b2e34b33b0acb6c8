// One line for each run, the latest first.

/** @import {Breaker} from "./api.js" */
import { getRuns } from "./api.js";
import { el } from "./dom.js";
import { noMatch, pager, stack, table } from "./parts.js";
import { projectName } from "./projects.js";
import { listLink, query } from "./route.js";
import { count, moment, number, total, verdicts } from "./words.js";

export async function runs() {
  const list = await getRuns(query());
  if (list.total === 0) return noMatch();
  const most = Math.max(...list.items.map((run) => total(run.counts)));
  return el("section", { class: "card runs", "aria-label": "Runs" },
    table(["Run", "Last decision", "Breaker", "Verdicts", "Allowed", "Asked", "Denied", "Warnings", "Risky"], 4, list.items.map((run) => [
      el("a", { href: listLink({ view: "decisions", host: run.host, run: run.run }), title: run.project },
        el("b", "clipped", projectName(run.project) || "No project"), el("small", "clipped", `${run.host} · ${run.run}`)),
      [moment(run.last), el("small", {}, `from ${moment(run.first)}`)],
      breaker(run.breaker),
      el("span", "track", stack(run.counts, total(run.counts) / most)),
      ...[...verdicts.map((verdict) => run.counts[verdict]), run.risky].map((n) => el("span", n ? "" : "muted", number(n))),
    ])),
    pager(list, "run"));
}

/** @param {Breaker} state */
function breaker({ stopped, paused, streak, max_streak, total: denials, max_total, trips }) {
  if (stopped) return el("span", "badge deny", "Stopped the run");
  if (paused) return el("span", "badge ask", "Waiting for you");
  const tripped = trips > 0 && `tripped ${count(trips, "time")}`;
  if (denials === 0 && streak === 0) return [el("span", "muted", "Clear"), tripped && el("small", {}, tripped)];
  const near = streak === max_streak - 1 || denials >= 0.75 * max_total;
  return [el("span", near ? "badge ask" : "", `${denials} of ${max_total} denials`),
    el("small", {}, [streak > 0 && `${streak} of ${max_streak} in a row`, tripped].filter(Boolean).join(", "))];
}
