import { randomUUID } from "node:crypto";
import { resolve } from "node:path";

import { binary, GateError, messageOf, type Gate } from "./transport.js";

const VERSION = 1;

export type Kind = "shell" | "read" | "write" | "edit" | "fetch" | "handoff" | "inert" | "custom" | "claude";
export type Presence = "unattended" | "chat" | "dialog";

/** A tool call that the agent wants to make. */
export interface Call {
  /** Unique within the run. A recent call that is decided again gets the same decision and counts once. */
  id: string;
  tool: string;
  /** An object of arguments. */
  input: unknown;
  /** How to read the input; not needed for common names such as Bash, nor for custom tools. */
  kind?: Kind;
  /** Where relative paths start, if not in the project. */
  dir?: string;
  /** The subagent that makes the call. */
  agent?: string;
  /** Shared by calls that were proposed together, whose denials then count once. */
  batch?: string;
}

/** A verdict with its grounds. */
export interface Decision {
  verdict: "allow" | "ask" | "deny";
  /** On deny, the tool's result for the agent; on ask, the question for the person. */
  reason: string;
  /** The part of the gate that answered; "fault" means that none could. */
  step: string;
  rule?: string;
  /** Of its record in the log. */
  id?: string;
  /** End the run: it was denied too often and nobody is present. */
  stop?: boolean;
  /** The gate is in shadow mode. */
  shadow?: boolean;
  /** The gate has no objection, but your own permission check, if you have one, is still to decide. */
  silent?: boolean;
}

/** What the gate found wrong with a turn's edits. */
export interface Flag {
  /** Show it to the person. */
  person: string;
  /** If it is not empty, send the agent back to work with it, and not through `hear`. */
  agent: string;
}

export interface RunOptions {
  /** Give the id of an earlier run to resume it. */
  id?: string;
  presence?: Presence;
  /** The default is `binary()`. */
  gate?: Gate;
}

interface Answer {
  version: number;
  decision?: Decision;
  warning?: Flag;
  error?: string;
}

export function fault(cause: unknown): Decision {
  return { verdict: "deny", step: "fault", reason: `gardefou could not judge this, which is a fault and not a verdict: ${messageOf(cause)}` };
}

/** One conversation, subagents included. All methods but `decide` reject with a GateError if they fail. */
export class Run {
  readonly project: string;
  readonly id: string;
  readonly presence: Presence;
  /** Why the gate ended the run, until a human speaks again. */
  stopped: string | undefined;
  readonly #gate: Gate;

  constructor(project: string, { id = randomUUID(), presence = "unattended", gate = binary() }: RunOptions = {}) {
    this.project = resolve(project);
    this.id = id;
    this.presence = presence;
    this.#gate = gate;
  }

  /** Tells the gate what a human said; pass nobody else's words. Do not go on after an error: they may hold a prohibition. */
  async hear(text: string): Promise<void> {
    await this.#send("message", { text });
    this.stopped = undefined;
  }

  /** Tells the gate the agent's last words, so that a plain "yes" after them has a meaning. */
  async said(text: string): Promise<void> {
    await this.#send("said", { text });
  }

  /** Tells the gate of a plan that a person read and approved. */
  async plan(text: string): Promise<void> {
    await this.#send("plan", { text });
  }

  /** Ends the agent's turn, in place of `said`, and has its edits reviewed. `again` says that it was sent back already. */
  async end(text = "", { again = false } = {}): Promise<Flag | undefined> {
    return (await this.#send("end", { text, again })).warning;
  }

  /** Says whether a call may run. It never rejects: a failure is a denial. */
  async decide(call: Call): Promise<Decision> {
    try {
      const { decision } = await this.#send("decide", wire(call));
      if (!decision || !["allow", "ask", "deny"].includes(decision.verdict) || typeof decision.reason !== "string") {
        return fault("the answer holds no decision");
      }
      if (decision.stop) this.stopped = decision.reason;
      return decision;
    } catch (error) {
      return fault(error);
    }
  }

  /** Reports that a person approved a call that got ask. Then run it without asking again. */
  async approve({ id }: Call): Promise<void> {
    await this.#send("approve", { call: { id } });
  }

  /** Scans the result or the error of a call that ran. Add the warning, if there is one, to what the agent sees. */
  async observe(call: Call, output: unknown, { failed = false } = {}): Promise<string | undefined> {
    return (await this.#send("result", { ...wire(call), output: output ?? "", failed })).warning?.agent;
  }

  /** Reviews the calls and the report of a subagent that came back. The warning is as for `observe`. */
  async returned(agent: string, report: string): Promise<string | undefined> {
    return (await this.#send("return", { agent, text: report })).warning?.agent;
  }

  async #send(event: string, fields: object): Promise<Answer> {
    let answer;
    try {
      const whole = { version: VERSION, event, run: this.id, project: this.project, presence: this.presence, ...fields };
      answer = JSON.parse(await this.#gate(JSON.stringify(whole, legible))) as Answer | null;
    } catch (error) {
      throw error instanceof GateError ? error : new GateError(`the event or its answer is not JSON: ${messageOf(error)}`, { cause: error });
    }
    if (answer?.version !== VERSION) throw new GateError(`the answer is not version ${VERSION} of gardefou's protocol`);
    if (answer.error) throw new GateError(answer.error);
    return answer;
  }
}

function wire({ id, tool, input, kind, dir, agent, batch }: Call): object {
  return { agent, call: { id, tool, input, kind, dir, batch } };
}

/** A replacer that keeps the text of errors and bytes, which JSON would hide from the scan. */
export function legible(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key]; // a Buffer has been through toJSON by now
  if (original instanceof Uint8Array) return new TextDecoder().decode(original);
  if (value instanceof Error) return { ...value, message: value.message };
  return typeof value === "bigint" ? String(value) : value;
}
