// The server's answers, and how to get them.

import { followToken } from "./token.js";

/**
 * @typedef {"allow" | "ask" | "deny" | "warn"} Verdict
 * @typedef {Record<Verdict, number>} Counts
 * @typedef {{count: number, median: number, p95: number}} Latency in microseconds
 * @typedef {{records: number, damaged: number, latest: string, projects: string[], hosts: string[], paused: boolean}} Log
 * @typedef {{input_tokens: number, output_tokens: number, cache_read_tokens: number, cache_write_tokens: number}} Tokens
 * @typedef {Tokens & {stage: string, model: string, unanswered: number, latency: Latency}} Stage
 * @typedef {{cause: string, asked: number, denied: number, approved: number, example: string}} Cause
 * @typedef {{start: string, seconds: number, buckets: Counts[]}} Activity
 * @typedef {{counts: Counts, shadowed: number, runs: number, steps: Record<string, Counts>, activity: Activity,
 *   causes: Cause[], risky: Paged<Row>, stages: Stage[], in_code: Latency, with_model: Latency}} Overview
 * @typedef {{streak: number, max_streak: number, total: number, max_total: number, trips: number, paused: boolean,
 *   stopped: boolean}} Breaker
 * @typedef {{host: string, run: string, project: string, first: string, last: string, counts: Counts, risky: number,
 *   breaker: Breaker}} Run
 * @typedef {{id: string, time: string, host: string, run: string, project: string, tool: string, summary: string,
 *   verdict: Verdict, step: string, rule?: string, shadow?: boolean, stop?: boolean, outcome?: string, word?: Word}} Row
 * @typedef {{by: string, quote?: string, source?: string}} Word
 * @typedef {{act: string, operation?: string, targets?: {kind: string, name: string, place?: string}[], aggravations?: string[],
 *   facts?: {name: string, count?: number, example?: string}[], via?: string[]}} Effect
 * @typedef {{rule: string, criterion: string, effect: Effect, consent?: string, quote?: string, source?: string,
 *   limit?: string}} Concern
 * @typedef {Tokens & {stage: string, model?: string, answer: string, ms: number}} Usage
 * @typedef {Row & {reason: string, agent?: string, us: number, passage?: string, effects?: Effect[],
 *   passages?: string[], concerns?: Concern[], stages?: Usage[], full?: string, undo?: Saved, can_trust: boolean}} Decision
 * @typedef {{files?: number, refs?: string[], turn_files?: number, skipped?: string[], error?: string}} Saved
 * @typedef {{id: string, kind: string, source: string, quote: string, on: string[]}} Limit
 * @typedef {{project: string, host: string, run: string, limits: Limit[], error?: string}} ProjectLimits
 * @typedef {{id: string, reason: "turn" | "call" | "restore", time: string, project: string, call?: string}} Save
 * @typedef {{path: string, folder?: boolean, missing: boolean, files: number, after?: {id: string, call: string}}} Item
 * @typedef {{name: string, remote?: string, tip: string, message?: string}} Ref
 * @typedef {{save: Save, items: Item[] | null, refs?: Ref[], unsaved?: {path: string, why: string}[], more: number}} Loss
 * @typedef {{project: string, losses: Loss[], older: number, error?: string}} ProjectLosses
 */

/**
 * @template T
 * @typedef {{items: T[], total: number, page: number, pages: number}} Paged
 */

/** The server is well, and says what is wrong with the request. */
export class Refusal extends Error {}

/**
 * @template T
 * @param {string} path
 * @returns {Promise<T>}
 */
async function get(path) {
  const response = await fetch(`api/${path}`).catch(() => {
    throw new Error("gardefou ui has stopped. Start it again and open the address that it prints.");
  });
  if (response.status === 401) {
    followToken();
    throw new Error("gardefou ui has started again. Open the new address that it printed, and this tab will follow.");
  }
  if (!response.ok) throw new (response.status < 500 ? Refusal : Error)((await response.text()).trim());
  return response.json();
}

/** @type {() => Promise<Log>} */
export const getLog = () => get("log");

/** @type {(query: string) => Promise<Overview>} */
export const getOverview = (query) => get(`overview?${query}`);

/** @type {(query: string) => Promise<Paged<Run>>} */
export const getRuns = (query) => get(`runs?${query}`);

/** @type {(query: string) => Promise<Paged<Row> & {newer: number}>} */
export const getDecisions = (query) => get(`decisions?${query}`);

/** @type {(id: string) => Promise<Decision>} */
export const getDecision = (id) => get(`decisions/${encodeURIComponent(id)}`);

/** @type {(query: string) => Promise<Paged<ProjectLimits>>} */
export const getLimits = (query) => get(`limits?${query}`);

/** @type {(query: string) => Promise<Paged<ProjectLosses>>} */
export const getLosses = (query) => get(`undo?${query}`);
