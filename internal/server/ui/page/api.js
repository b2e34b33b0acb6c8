// The server's answers, and how to get them.

/**
 * @typedef {"allow" | "ask" | "deny" | "warn"} Verdict
 * @typedef {Record<Verdict, number>} Counts
 * @typedef {{count: number, median: number, p95: number}} Latency in microseconds
 * @typedef {{records: number, damaged: number, latest: string, projects: string[], hosts: string[]}} Log
 * @typedef {{input_tokens: number, output_tokens: number, cache_read_tokens: number, cache_write_tokens: number}} Tokens
 * @typedef {Tokens & {stage: string, model: string, unanswered: number, latency: Latency}} Stage
 * @typedef {{rule: string, step: string, count: number, example: string}} Denial
 * @typedef {{start: string, seconds: number, buckets: Counts[]}} Activity
 * @typedef {{counts: Counts, shadowed: number, runs: number, steps: Record<string, Counts>, activity: Activity,
 *   denials: Denial[], stages: Stage[], in_code: Latency, with_model: Latency}} Overview
 * @typedef {{streak?: number, total?: number, trips?: number, paused?: boolean, stopped?: boolean}} Breaker
 * @typedef {{host: string, run: string, project: string, first: string, last: string, counts: Counts, breaker: Breaker}} Run
 * @typedef {{id: string, time: string, host: string, run: string, project: string, tool: string, summary: string,
 *   verdict: Verdict, step: string, rule?: string, shadow?: boolean, stop?: boolean}} Row
 * @typedef {{act: string, targets?: {kind: string, name: string, place?: string}[], aggravations?: string[],
 *   facts?: {name: string, count?: number, example?: string}[], via?: string[]}} Effect
 * @typedef {{rule: string, criterion: string, effect: Effect, consent?: string, quote?: string}} Concern
 * @typedef {Tokens & {stage: string, model?: string, answer: string, ms: number}} Usage
 * @typedef {Row & {reason: string, agent?: string, us: number, passage?: string, effects?: Effect[],
 *   concerns?: Concern[], stages?: Usage[]}} Decision
 */

/**
 * @template T
 * @typedef {{items: T[], total: number, page: number, pages: number}} Paged
 */

/**
 * @template T
 * @param {string} path
 * @returns {Promise<T>}
 */
async function get(path) {
  const response = await fetch(`api/${path}`).catch(() => {
    throw new Error("gardefou ui has stopped. Start it again and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {() => Promise<Log>} */
export const getLog = () => get("log");

/** @type {(query: string) => Promise<Overview>} */
export const getOverview = (query) => get(`overview?${query}`);

/** @type {(query: string) => Promise<Paged<Run>>} */
export const getRuns = (query) => get(`runs?${query}`);

/** @type {(query: string) => Promise<Paged<Row>>} */
export const getDecisions = (query) => get(`decisions?${query}`);

/** @type {(id: string) => Promise<Decision>} */
export const getDecision = (id) => get(`decisions/${encodeURIComponent(id)}`);
