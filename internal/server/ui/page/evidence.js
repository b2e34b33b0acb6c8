// All that the log holds about one decision.

/** @import {Concern, Effect, Usage} from "./api.js" */
/** @import {Child} from "./dom.js" */
import { getDecision } from "./api.js";
import { el } from "./dom.js";
import { badge, empty } from "./parts.js";
import { link, listLink } from "./route.js";
import { clock, day, duration, number, spaced, stepName, steps } from "./words.js";

const consentWords = new Map([
  ["", "Nothing that you said covers it."],
  ["forbidden", "You forbade it."],
  ["may-cover", "Your words may cover it."],
  ["covered", "You asked for it."],
  ["confirmed", "You approved it."],
]);

/** @param {string} id */
export async function evidence(id) {
  const close = el("a", { class: "button", href: link({ id: "" }), "aria-keyshortcuts": "Escape" }, "Close");
  const d = await getDecision(id).catch((/** @type {Error} */ error) => error);
  if (d instanceof Error) return el("div", {}, el("header", {}, el("h2", {}, "Evidence"), close), empty("Nothing to show", d.message));
  return el("div", {},
    el("header", {}, el("h2", {}, badge(d.verdict), el("span", "clipped", d.tool)), close),
    d.summary && el("pre", {}, d.summary),
    el("p", "reason", d.reason),
    d.shadow && el("p", "notice", "Shadow mode: this verdict was logged, and the host made the decision."),
    d.stop && el("p", "notice", "The breaker ended the run here, since nobody was there to ask."),
    d.passage && [el("h3", {}, "Flagged passage"), el("pre", {}, d.passage)],
    section("Concerns", d.concerns?.map(concern)),
    section("Effects", d.effects?.map(effect)),
    section("Model", d.stages?.map(usage)),
    el("h3", {}, "Record"),
    fields([
      ["Step", [stepName(d.step), steps.get(d.step)?.[1]].filter(Boolean).join(": ")],
      ["Rule", d.rule],
      ["Time", `${day(d.time)}, ${clock(d.time)}; took ${duration(d.us)}`],
      ["Run", el("a", { href: listLink({ host: d.host, run: d.run }) }, `${d.host} ${d.run}`)],
      ["Subagent", d.agent],
      ["Project", d.project],
      ["Terminal", el("code", {}, `gardefou explain ${d.id}`)],
    ]));
}

/**
 * @param {string} title
 * @param {Child[][] | undefined} items
 */
function section(title, items) {
  return items?.length ? [el("h3", {}, title), el("ul", "findings", items.map((item) => el("li", {}, item)))] : false;
}

/** @param {[string, Child][]} pairs those with no value are left out */
function fields(pairs) {
  return el("dl", {}, pairs.flatMap(([name, value]) => (value ? [el("dt", {}, name), el("dd", {}, value)] : [])));
}

/** @param {Effect} e */
function phrase({ act, targets = [], aggravations = [] }) {
  return el("div", "phrase",
    el("b", {}, spaced(act)),
    targets.map((t) => el("span", {}, `${t.kind} `, el("code", {}, t.name), t.place && el("span", "muted", ` (${t.place})`))),
    aggravations.map((name) => el("span", "badge ask", spaced(name))));
}

/** @param {Effect} e */
function facts(e) {
  return e.facts?.length ? el("ul", {}, e.facts.map((fact) => el("li", {},
    spaced(fact.name), fact.count ? `: ${number(fact.count)}` : false, fact.example && [", such as ", el("code", {}, fact.example)]))) : false;
}

/** @param {Effect} e */
function effect(e) {
  return [phrase(e), fields([["Facts", facts(e)], ["Found via", e.via && el("code", {}, e.via.join(" › "))]])];
}

/** @param {Concern} c */
function concern(c) {
  return [
    el("div", "phrase", el("b", {}, c.rule), el("span", "badge", c.criterion)),
    fields([
      ["Effect", phrase(c.effect)],
      ["Facts", facts(c.effect)],
      ["Consent", consentWords.get(c.consent ?? "") ?? c.consent],
      ["You said", c.quote && el("q", {}, c.quote)],
    ]),
  ];
}

/** @param {Usage} u */
function usage(u) {
  return [
    el("div", "phrase", el("b", {}, stepName(u.stage)), el("span", "muted", u.model)),
    fields([
      ["Answer", `${u.answer}, in ${duration(u.ms * 1000)}`],
      ["Tokens", `${number(u.input_tokens)} in, ${number(u.output_tokens)} out`],
      ["Cache", `${number(u.cache_read_tokens)} read, ${number(u.cache_write_tokens)} written`],
    ]),
  ];
}
