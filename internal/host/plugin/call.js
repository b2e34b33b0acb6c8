import { spawn } from "node:child_process";

/** @type {{ command: string[], timeoutMs: number }} */
const hook = { "command": [], "timeoutMs": 0 };

/**
 * @typedef {{ run?: boolean, approve?: boolean, ask?: string, deny?: string, stop?: boolean, context?: string, notice?: string }} Answer
 */

/**
 * Runs the hook on one event. Anything but a clean exit with JSON is an error.
 * @param {object} event
 * @returns {Promise<Answer>}
 */
export async function callHook(event) {
  const child = spawn(hook.command[0], hook.command.slice(1), {
    stdio: ["pipe", "pipe", "ignore"],
    timeout: hook.timeoutMs,
    killSignal: "SIGKILL",
  });
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
  await new Promise((resolve, reject) => {
    child.on("error", reject);
    child.on("close", (status, signal) => (status === 0 ? resolve(status) : reject(new Error(`ended by ${signal ?? status}`))));
    child.stdin.on("error", reject).end(JSON.stringify(event));
  });
  return JSON.parse(output);
}

/**
 * The answer to an event on which the hook failed.
 * @param {unknown} error
 * @returns {Answer}
 */
export function fault(error) {
  return { deny: `gardefou failed (${error}), so this call is blocked. This is a fault and not a verdict: tell the user.` };
}
