// The first view: how much was decided, where, and at what cost.

/** @import {Activity, Cause, Counts, Latency, Overview, Row, Paged, Tokens} from "./api.js" */
import { getOverview } from "./api.js";
import { el } from "./dom.js";
import { card, describe, empty, noMatch, stack, table } from "./parts.js";
import { current, listLink, query } from "./route.js";
import {
  authorityNames, clock, count, day, duration, moment, number, percent, stepName, steps, total, verdictNames, verdicts,
} from "./words.js";

const causesInSight = 6;

export async function overview() {
  const figures = await getOverview(query());
  if (total(figures.counts) === 0) return noMatch();
  return el("div", "overview",
    figures.shadowed > 0 && el("p", "notice", `Shadow mode logged ${count(figures.shadowed, "verdict")} here and enforced none of them.`),
    tiles(figures),
    activity(figures.activity),
    el("div", "pair", interruptions(figures.causes), risky(figures.risky)),
    figures.stages.length > 0
      ? [el("div", "pair", split(figures.steps), speed(figures)), cost(figures)]
      : el("div", "pair", split(figures.steps), el("div", "stacked", speed(figures), cost(figures))));
}

/**
 * Returns the address of just the decisions that a figure counts, which the filters in force narrow too.
 * @param {string} verdicts
 * @param {Record<string, string>} [filters]
 */
function decisionsOf(verdicts, filters = {}) {
  const [chosen, counted] = [current("verdict"), verdicts]
    .map((list) => list.split(",").filter((verdict) => verdict && verdict !== "risky"));
  const shared = chosen.filter((verdict) => counted.length === 0 || counted.includes(verdict));
  const onlyRisky = `${current("verdict")},${verdicts}`.includes("risky") ? ["risky"] : [];
  return listLink({ view: "decisions", verdict: [...(shared.length ? shared : counted), ...onlyRisky].join(","), ...filters });
}

/** @param {Overview} figures */
function tiles({ counts, runs, risky: { total: riskyCalls } }) {
  const calls = total(counts) - counts.warn;
  /** @type {(label: string, verdict: string, value: string, note: string) => HTMLElement} */
  const tile = (label, verdict, value, note) =>
    el("a", { class: "card tile", href: decisionsOf(verdict) },
      el("span", `key ${verdict}`, label), el("strong", {}, value), el("span", "muted", note));
  return el("div", "tiles",
    tile("Tool calls", "allow,ask,deny", number(calls), `in ${count(runs, "run")}`),
    tile("Allowed", "allow", number(counts.allow), `${percent(counts.allow, calls)}, with no prompt`),
    tile("Asked", "ask", number(counts.ask), `${percent(counts.ask, calls)}, put to you`),
    tile("Denied", "deny", number(counts.deny), `${percent(counts.deny, calls)}, with a reason`),
    tile("Warnings", "warn", number(counts.warn), "on results and edits"),
    tile("Risky", "risky", number(riskyCalls), "and let through"));
}

/** @param {Activity} spans */
function activity({ start, seconds, buckets }) {
  const most = Math.max(...buckets.map(total));
  /** @type {(bucket: number) => number} */
  const timeOf = (bucket) => Date.parse(start) + bucket * seconds * 1000;
  const label = seconds >= 86400 ? day : seconds >= 60 ? moment : clock;
  const legend = el("span", "legend", verdicts.map((v) => el("span", `key ${v}`, verdictNames[v])));
  return card("Activity", legend,
    el("div", { class: "columns", role: "img", "aria-label": `Decisions from ${label(timeOf(0))} on, at most ${most} in one bar` },
      el("span", "scale", number(most)),
      buckets.map((counts, i) => el("span", { class: "column", title: `${label(timeOf(i))}\n${describe(counts)}` },
        stack(counts, total(counts) / most)))),
    el("div", "axis", [0, Math.floor(buckets.length / 2), buckets.length].map((i) => el("span", {}, label(timeOf(i))))));
}

/** @param {Record<string, Counts>} byStep */
function split(byStep) {
  const all = Object.values(byStep).reduce((sum, counts) => sum + total(counts), 0);
  const most = Math.max(...Object.values(byStep).map(total));
  const order = [...new Set([...steps.keys(), ...Object.keys(byStep)])].filter((step) => Object.hasOwn(byStep, step));
  return card("Where decisions were made", "The first step that answers wins",
    el("ul", "rows", order.map((step) => el("li", {},
      el("a", { class: "step", href: listLink({ view: "decisions", step }), title: describe(byStep[step]) },
        el("span", "clipped", el("b", {}, stepName(step)), " ", el("span", "muted", steps.get(step)?.[1])),
        el("span", "track", stack(byStep[step], total(byStep[step]) / most)),
        el("span", "figure", number(total(byStep[step]))),
        el("span", "figure muted", percent(total(byStep[step]), all)))))));
}

/** @param {Cause[]} causes */
function interruptions(causes) {
  const title = "What interrupts most";
  if (causes.length === 0) return card(title, false, empty("Nothing was stopped", "Asks and denials are counted here by rule."));
  /** @type {(some: Cause[]) => HTMLElement} */
  const list = (some) => el("ul", "rows", some.map(({ cause, asked, denied, approved, example }) => el("li", {},
    el("a", { class: "ranked", href: decisionsOf("ask,deny", { cause }) },
      el("b", "clipped", stepName(cause)),
      el("code", "clipped muted", example),
      el("span", "tally",
        asked > 0 && el("span", "badge ask", `${number(asked)} asked`, approved > 0 && `, ${number(approved)} approved`),
        denied > 0 && el("span", "badge deny", `${number(denied)} denied`))))));
  const rest = causes.slice(causesInSight);
  return card(title, "By rule, with the latest call", list(causes.slice(0, causesInSight)),
    rest.length > 0 && el("details", "more", el("summary", {}, count(rest.length, "more rule")), list(rest)));
}

/** @param {Paged<Row>} latest */
function risky({ items, total: all }) {
  const title = "Risky, and let through";
  if (all === 0) return card(title, false, empty("Nothing so far", "A call shows here if it needed somebody's word, and got it."));
  return card(title, "Latest first",
    el("ul", "rows", items.map(({ id, time, summary, word }) => el("li", {},
      el("a", { class: "ranked", href: decisionsOf("risky", { id }) },
        el("code", "clipped", summary),
        el("span", "clipped muted", word && (authorityNames.get(word.by) ?? word.by), word?.quote && [" ", el("q", {}, word.quote)]),
        el("time", "tally muted", moment(time)))))),
    all > items.length && el("a", { class: "more", href: decisionsOf("risky") }, `All ${number(all)}`));
}

/** @param {Overview} figures */
function cost({ stages }) {
  if (stages.length === 0) {
    return card("Model cost", false, empty("No model was called",
      "All of these were settled on this machine, at no cost. To have a model review uncertain calls, run ",
      el("code", {}, "gardefou install --model"), "."));
  }
  /** @type {(field: keyof Tokens) => number} */
  const sum = (field) => stages.reduce((tokens, stage) => tokens + stage[field], 0);
  return card("Model cost", `${number(sum("input_tokens"))} tokens in, ${number(sum("output_tokens"))} out`,
    table(["Stage", "Requests", "Tokens in", "Cache reads", "Cache writes", "Tokens out"], 1, stages.map((s) => [
      [el("b", {}, stepName(s.stage)), el("small", {}, s.model)],
      [number(s.latency.count), s.unanswered > 0 && el("small", {}, `${number(s.unanswered)} unanswered`)],
      number(s.input_tokens),
      [number(s.cache_read_tokens), el("small", {}, `${percent(s.cache_read_tokens, s.input_tokens)} of input`)],
      number(s.cache_write_tokens),
      number(s.output_tokens),
    ])));
}

/** @param {Overview} figures */
function speed({ in_code, with_model, stages }) {
  /** @type {[string, Latency][]} */
  const timed = [["Decision in code", in_code], ["Decision with a model", with_model]];
  for (const stage of stages) timed.push([`${stepName(stage.stage)} request`, stage.latency]);
  return card("Latency", "Inside the gate",
    table(["Timed", "Count", "Median", "95th"], 1, timed.filter(([, latency]) => latency.count > 0)
      .map(([name, latency]) => [name, number(latency.count), duration(latency.median), duration(latency.p95)])));
}
