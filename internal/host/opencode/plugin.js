// Written by `gardefou install opencode`. It forwards OpenCode's events to the gate, which decides everything.
import { spawn } from "node:child_process";

/** @type {{ command: string[], timeoutMs: number }} */
const hook = { "command": [], "timeoutMs": 0 };

/**
 * @typedef {{ run?: boolean, approve?: boolean, deny?: string, stop?: boolean, context?: string, notice?: string }} Answer
 * @typedef {{ tool: string, sessionID: string, callID: string }} Call
 * @typedef {{ output?: string, content?: { type: string, text: string }[] }} Result
 * @typedef {{ id: string, sessionID: string, permission: string, patterns: string[], tool?: { callID: string } }} Prompt
 * @typedef {{
 *   mcp?: Record<string, unknown>,
 *   command?: Record<string, { template?: string }>,
 *   permission?: Record<string, string | Record<string, string>>,
 * }} Config
 * @typedef {{
 *   session: {
 *     get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>,
 *     abort(request: { path: { id: string } }): Promise<unknown>,
 *   },
 *   tui: { showToast(request: { body: { message: string, variant: string } }): Promise<unknown> },
 *   _client: { post(request: { url: string, body: unknown }): Promise<unknown> },
 * }} Client
 */

/**
 * Runs the hook on one event. Anything but a clean exit with JSON is an error.
 * @param {object} event
 * @returns {Promise<Answer>}
 */
async function callHook(event) {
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
 * Reports whether the user asked to be prompted for this in particular, as with `"git push *": "ask"`.
 * @param {Config} config
 * @param {Prompt} prompt
 * @returns {boolean}
 */
function wantsPrompt(config, prompt) {
  return Object.entries(config.permission?.[prompt.permission] ?? {}).some(([rule, verdict]) => {
    const source = rule.replace(/[^\w *?]/g, "\\$&").replace(/ \*$/, "( *)?").replaceAll("*", ".*").replace(/(?<!\))\?/g, ".");
    return verdict === "ask" && rule !== "*" && prompt.patterns.some((text) => new RegExp(`^${source}$`, "s").test(text));
  });
}

/** @param {{ client: Client, directory: string }} context */
export const Gardefou = async ({ client, directory }) => {
  /** @type {Config} */
  let config = {};
  /** @type {Map<string, string>} Each session's topmost ancestor, which is the one that a human talks to. */
  const runs = new Map();
  /** @type {Map<string, object>} The slash command that each session's next message comes from. */
  const commands = new Map();
  /** @type {Set<string>} The calls in progress that the gate allowed. */
  const approved = new Set();

  /** @type {(id: string) => Promise<string>} */
  const runOf = async (id) => {
    let run = runs.get(id);
    if (run === undefined) {
      const { data } = await client.session.get({ path: { id } });
      if (!data) throw new Error(`session ${id} is unknown`);
      runs.set(id, (run = data.parentID ? await runOf(data.parentID) : id));
    }
    return run;
  };

  /** @type {(event: string, input: { sessionID: string }, rest?: object) => Promise<Answer>} */
  const ask = async (event, input, rest) => {
    try {
      const run = await runOf(input.sessionID);
      const answer = await callHook({ event, run, directory, input, servers: Object.keys(config.mcp ?? {}), ...rest });
      if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "warning" } }).catch(() => {});
      if (answer.stop) client.session.abort({ path: { id: run } }).catch(() => {});
      return answer;
    } catch (error) {
      return { deny: `gardefou failed (${error}), so this call is blocked. This is a fault and not a verdict: tell the user.` };
    }
  };

  return {
    /** @param {Config} loaded */
    config: async (loaded) => {
      config = loaded;
    },

    /** @type {(input: { sessionID: string }, output: { text: string }) => Promise<void>} */
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      // The gate keeps these words, since the answer to them may come in another process, by `opencode run --continue`.
      await ask("experimental.text.complete", { sessionID }, { said: text });
    },

    /** @param {{ sessionID: string, command: string, arguments: string }} input */
    "command.execute.before": async (input) => {
      const command = { name: input.command, arguments: input.arguments, template: config.command?.[input.command]?.template };
      commands.set(input.sessionID, command);
    },

    /** @type {(input: { sessionID: string }, output: { parts: { type: string }[] }) => Promise<void>} */
    "chat.message": async (input, output) => {
      const command = commands.get(input.sessionID);
      commands.delete(input.sessionID);
      await ask("chat.message", input, { command, first: !runs.has(input.sessionID), output: { parts: output.parts.filter((part) => part.type === "text") } });
    },

    /** @type {(input: Call, output: { args: unknown }) => Promise<void>} */
    "tool.execute.before": async (input, output) => {
      approved.delete(input.sessionID + input.callID);
      const answer = await ask("tool.execute.before", input, { output });
      if (answer.run !== true) throw new Error(answer.deny ?? "gardefou gave no verdict, so this call is blocked.");
      if (answer.approve) approved.add(input.sessionID + input.callID);
    },

    /** @type {(input: Call, output?: Result) => Promise<void>} */
    "tool.execute.after": async (input, output) => {
      approved.delete(input.sessionID + input.callID);
      const { context } = await ask("tool.execute.after", input, { output: { ...output, attachments: undefined } });
      if (!context || !output) return;
      if (output.content) output.content.push({ type: "text", text: context });
      else output.output += `\n\n${context}`;
    },

    /** @param {{ event: { type: string, properties: Prompt } }} input */
    event: async ({ event: { type, properties } }) => {
      // `opencode run` rejects a prompt at once, so the reply cannot wait for another run of the hook.
      if (type === "permission.asked" && approved.has(properties.sessionID + properties.tool?.callID) && !wantsPrompt(config, properties)) {
        await client._client.post({ url: `/permission/${properties.id}/reply`, body: { reply: "once" } });
      }
    },
  };
};
