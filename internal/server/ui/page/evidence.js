// All that the log holds about one decision.

/** @import {Concern, Decision, Effect, Usage} from "./api.js" */
/** @import {Child} from "./dom.js" */
import { getDecision, Refusal } from "./api.js";
import { el } from "./dom.js";
import { badge, command, empty } from "./parts.js";
import { link, listLink } from "./route.js";
import { authorityNames, clock, count, day, duration, number, outcomeNames, spaced, stepName, steps } from "./words.js";

const consentWords = new Map([
  ["", "Nothing that you said covers it."],
  ["forbidden", "You forbade it."],
  ["limited", "You may have ruled it out."],
  ["may-cover", "Your words may cover it."],
  ["covered", "You asked for it."],
  ["confirmed", "You approved it."],
]);

/** @param {string} id */
export async function evidence(id) {
  const close = el("a", { class: "button", href: link({ id: "" }), "aria-keyshortcuts": "Escape" }, "Close");
  const d = await getDecision(id).catch((error) => (error instanceof Refusal ? error : Promise.reject(error)));
  if (d instanceof Refusal) return el("div", {}, el("header", {}, el("h2", {}, "Evidence"), close), empty("Nothing to show", d.message));
  const passages = d.passages ?? (d.passage ? [d.passage] : []);
  return el("div", { "data-key": id },
    el("header", {}, el("h2", {}, badge(d.verdict), d.word && el("span", "mark", "Risky"), el("span", "clipped", d.tool)), close),
    d.summary && el("pre", {}, d.full ?? d.summary),
    outcome(d),
    el("p", "reason", d.reason),
    d.shadow && el("p", "notice", "Shadow mode: this verdict was logged, and the host made the decision."),
    d.stop && el("p", "notice", "The breaker ended the run here, since nobody was there to ask."),
    passages.length > 0 && [el("h3", {}, count(passages.length, "flagged passage")), ...passages.map((text) => el("pre", "passage", text))],
    saved(d),
    section("Concerns", d.concerns?.map(concern)),
    trust(d),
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
 * Says how an ask ended, or on whose word a risky call was let through.
 * @param {Decision} d
 */
function outcome({ verdict, outcome: ended, word, shadow }) {
  if (ended) return el("p", "outcome", el("b", {}, "How it ended: "), `${outcomeNames.get(ended) ?? ended}.`);
  if (verdict === "ask" && !shadow) return el("p", "outcome", el("b", {}, "How it ended: "), "no answer has been seen.");
  return word && el("p", "outcome", el("b", {}, "Let through: "), `${authorityNames.get(word.by) ?? word.by}.`);
}

/**
 * Never suggests trusting what planted text led to.
 * @param {Decision} d
 */
function trust({ id, can_trust, concerns = [] }) {
  if (!can_trust || concerns.some((c) => c.criterion === "influence")) return false;
  const aims = [
    concerns.some((c) => c.limit) && "dismiss that line of the instructions as misread",
    concerns.some((c) => !c.limit) && "make this act on this target routine in the project",
  ];
  const advice = `To ${aims.filter(Boolean).join(", and ")}, for good:`;
  return [el("h3", {}, "Next time"), el("p", {}, advice), command(`gardefou trust ${id}`)];
}

/**
 * @param {Decision} d
 * @returns {Child[] | false}
 */
function saved({ id, undo }) {
  if (!undo) return false;
  const unsaved = [...(undo.skipped ?? []), undo.error].filter(Boolean).join("; ");
  const own = undo.files || undo.refs;
  return [
    el("h3", {}, "Saved for undo"),
    fields([
      ["This call", undo.files ? count(undo.files, "file") : false],
      ["Git", undo.refs && el("code", {}, undo.refs.join("; "))],
      ["The turn", undo.turn_files ? `${count(undo.turn_files, "file")} that git does not hold` : false],
      ["Not saved", unsaved],
    ]),
    own ? command(`gardefou undo --decision ${id}`) : false,
  ];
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
function phrase({ act, operation, targets = [], aggravations = [] }) {
  return el("div", "phrase",
    el("b", {}, spaced(act), operation && ` (${spaced(operation)})`),
    targets.map((t) => el("span", {}, `${t.kind} `, el("code", {}, t.name), t.place && el("span", "muted", ` (${t.place})`))),
    aggravations.map((name) => el("span", "badge ask", spaced(name))));
}

/** @param {Effect} e */
function facts(e) {
  return e.facts?.length ? el("ul", {}, e.facts.map((fact) => el("li", {},
    spaced(fact.name), fact.count ? `: ${number(fact.count)}` : false,
    fact.example && [", such as ", el("code", {}, fact.example)]))) : false;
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
      ["Words", c.quote && el("q", {}, c.quote)],
      ["From", c.source],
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
