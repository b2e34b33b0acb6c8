import { execFile } from "node:child_process";
import { resolve } from "node:path";

/** A way to reach the gate: it takes an event's JSON and returns the answer's. */
export type Gate = (event: string) => Promise<string>;

/** The gate could not be reached, or did not take an event. */
export class GateError extends Error {
  override name = "GateError";
}

const TIMEOUT_MS = 60_000; // the gate answers within 50 seconds

export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message;
  return typeof error === "string" ? error : JSON.stringify(error);
}

/** Runs `gardefou hook json` for each event. `home` holds the configuration and the state; the default is the user's. */
export function binary({ path = "gardefou", home, timeoutMs = TIMEOUT_MS }: { path?: string; home?: string; timeoutMs?: number } = {}): Gate {
  const args = ["hook", "json", ...(home ? ["--home", resolve(home)] : [])];
  return (event) =>
    new Promise((answered, failed) => {
      const child = execFile(path, args, { timeout: timeoutMs, killSignal: "SIGKILL" }, (error, stdout) => {
        if (error) failed(new GateError(`running ${path}: ${error.killed ? "it timed out" : error.message}`, { cause: error }));
        else answered(stdout);
      });
      child.stdin?.on("error", () => {}).end(event); // a child that stops reading is judged by its exit and its answer
    });
}

/** Talks to `gardefou serve`. It follows no redirect, so the token goes to that URL alone. */
export function server({ url, token, timeoutMs = TIMEOUT_MS }: { url: string; token: string; timeoutMs?: number }): Gate {
  if (!/^https?:\/\/[^@]+$/.test(url) || !URL.canParse(url)) throw new TypeError("the server's URL must look like http://127.0.0.1:7433");
  if (typeof token !== "string" || !/^[!-~]+$/.test(token.trim())) throw new TypeError("the server's token must be one word of ASCII");
  const endpoint = `${url.replace(/\/$/, "")}/v1/events`;
  const headers = { authorization: `Bearer ${token.trim()}`, "content-type": "application/json" };
  return async (body) => {
    let response, answer;
    try {
      response = await fetch(endpoint, { method: "POST", headers, body, redirect: "manual", signal: AbortSignal.timeout(timeoutMs) });
      answer = await response.text();
    } catch (error) {
      throw new GateError(`reaching ${url}: ${messageOf((error as Error).cause ?? error)}`, { cause: error });
    }
    if (response.status !== 200) throw new GateError(`${url} answered with status ${response.status}: ${answer.slice(0, 600)}`);
    return answer;
  };
}
