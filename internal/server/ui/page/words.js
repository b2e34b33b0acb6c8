// Names and numbers as people read them.

/** @import {Counts, Verdict} from "./api.js" */

/** @type {Record<Verdict, string>} */
export const verdictNames = { allow: "Allowed", ask: "Asked", deny: "Denied", warn: "Warning" };

export const verdicts = /** @type {Verdict[]} */ (Object.keys(verdictNames));

/** The steps in the gate's order, each with its name and what it is. */
export const steps = new Map([
  ["hard-limit", ["Hard limit", "nothing lifts it"]],
  ["rule", ["Your rules", "allow, ask and deny"]],
  ["tier-1", ["Tier 1", "changes nothing"]],
  ["tier-2", ["Tier 2", "edits in the project"]],
  ["review", ["Tier 3", "reviewed in code"]],
  ["stage-1", ["Stage 1", "the model, quickly"]],
  ["stage-2", ["Stage 2", "the model, reasoning"]],
  ["breaker", ["Breaker", "too many denials"]],
  ["pause", ["Pause", "gardefou pause"]],
  ["fault", ["Fault", "no verdict reached"]],
  ["probe", ["Probe", "scans tool results"]],
  ["return", ["Return", "a subagent's work"]],
  ["edits", ["Edits", "a turn's, by the model"]],
  ["undo", ["Undo", "work that vanished"]],
]);

/** How an ask ended. */
export const outcomeNames = new Map([
  ["approved", "you approved it"],
  ["declined", "turned down"],
  ["overridden", "another hook or a mode let it run"],
]);

/** On whose word a risky call was let through. */
export const authorityNames = new Map([
  ["approval", "you approved it"],
  ["words", "on your words"],
  ["rule", "by your rule"],
  ["model", "on the model's judgement"],
  ["host", "another hook or a mode let it run"],
  ["shadow", "shadow mode left it to the agent"],
]);

/** @type {(step: string) => string} */
export const stepName = (step) => steps.get(step)?.[0] ?? (step === "reader" ? "Reader" : step);

/** @type {(name: string) => string} */
export const spaced = (name) => name.replaceAll("-", " ");

/** @type {(counts: Counts) => number} */
export const total = (counts) => counts.allow + counts.ask + counts.deny + counts.warn;

/** @type {(n: number) => string} */
export const number = (n) => n.toLocaleString("en");

/** @type {(n: number, noun: string) => string} */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/**
 * Never rounds to none or all, which would hide the few stops among many calls.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  if (part === 0) return "0%";
  if (part === whole) return "100%";
  const share = (100 * part) / whole;
  if (share < 0.1) return "<0.1%";
  return share > 99.9 ? ">99.9%" : `${share.toFixed(1)}%`;
}

/** @param {number} micros */
export function duration(micros) {
  if (micros >= 1e6) return `${(micros / 1e6).toFixed(1)} s`;
  return `${(micros / 1e3).toFixed(micros < 1e4 ? 1 : 0)} ms`;
}

/** @type {(time: string | number) => string} */
export const day = (time) => new Date(time).toLocaleDateString("en", { weekday: "short", month: "short", day: "numeric" });

/** @type {(time: string | number) => string} */
export const clock = (time) => new Date(time).toLocaleTimeString("en-GB");

/** @type {(time: string | number) => string} */
export const moment = (time) => `${day(time)}, ${clock(time).slice(0, 5)}`;
