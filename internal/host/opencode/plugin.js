// Written by `gardefou install opencode`. It forwards OpenCode's events to the gate, which decides everything.
import { callHook, fault } from "../plugin/call.js";

/**
 * @typedef {{ tool: string, sessionID: string, callID: string }} Call
 * @typedef {{ output?: string, content?: { type: string, text: string }[] }} Result
 * @typedef {{ message: { agent?: string, model?: object }, parts: { type: string, synthetic?: boolean }[] }} Message
 * @typedef {{ id: string, sessionID: string, permission: string, patterns: string[], tool?: { callID: string } }} Prompt
 * @typedef {{ type: "permission.asked", properties: Prompt }
 *   | { type: "session.idle", properties: { sessionID: string } }
 *   | { type: "message.part.updated", properties: { part: { sessionID: string, messageID: string, callID?: string } } }} BusEvent
 * @typedef {string | Record<string, string | Record<string, string>>} Permissions
 * @typedef {{
 *   mcp?: Record<string, unknown>,
 *   command?: Record<string, { template?: string }>,
 *   instructions?: string[],
 *   permission?: Permissions,
 *   agent?: Record<string, { permission?: Permissions } | undefined>,
 * }} Config
 * @typedef {{ permission: string, pattern: string, action: string }} Rule
 * @typedef {{ parentID?: string, slug: string, time: { created: number }, permission?: Rule[] }} Session
 * @typedef {{
 *   session: {
 *     get(request: { path: { id: string } }): Promise<{ data?: Session }>,
 *     abort(request: { path: { id: string } }): Promise<unknown>,
 *     promptAsync(request: { path: { id: string }, body: object }): Promise<unknown>,
 *   },
 *   tui: { showToast(request: { body: { message: string, variant: string } }): Promise<unknown> },
 *   _client: { post(request: { url: string, body: unknown }): Promise<unknown> },
 * }} Client
 */

/**
 * Lists the user's rules that ask for a prompt: for all agents, for any one of them, and for the session.
 * @param {Config} config
 * @param {Session} [session]
 * @returns {Rule[]}
 */
function askRules(config, session) {
  /** @type {<T>(value: string | Record<string, T>) => [string, string | T][]} */
  const entries = (value) => (typeof value === "string" ? [["*", value]] : Object.entries(value));
  return [config, ...Object.values(config.agent ?? {})]
    .flatMap((owner) => entries(owner?.permission ?? {}))
    .flatMap(([permission, rules]) => entries(rules).map(([pattern, action]) => ({ permission, pattern, action })))
    .concat(session?.permission ?? [])
    .filter((rule) => rule.action === "ask");
}

/**
 * Reports whether a rule asks for this prompt in particular, as `"git push *": "ask"` does.
 * @param {Rule} rule
 * @param {Prompt} prompt
 * @returns {boolean}
 */
function singlesOut({ permission, pattern }, prompt) {
  const source = pattern.replace(/[^\w *?]/g, "\\$&").replace(/ \*$/, "( *)?").replaceAll("*", ".*").replace(/(?<!\))\?/g, ".");
  const covers = (/** @type {string} */ text) => new RegExp(`^${source}$`, "s").test(text);
  return [prompt.permission, "*"].includes(permission) && pattern !== "*" && prompt.patterns.some(covers);
}

/** @param {{ client: Client, directory: string, worktree: string }} context */
export const Gardefou = async ({ client, directory, worktree }) => {
  /** @type {Config} */
  let config = {};
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /** @type {Map<string, object>} The slash command that each session's next message comes from. */
  const commands = new Map();
  /** @type {Set<string>} The calls in progress that the gate allowed. */
  const approved = new Set();
  /** @type {Map<string, { id: string, calls: Set<string> }>} Each session's latest message with calls. */
  const batches = new Map();
  /** @type {Map<string, { agent?: string, model?: object, again?: boolean }>} How each session's turn was started. */
  const turns = new Map();

  /** @type {(id: string) => Promise<string>} A session's topmost ancestor, which is the one that a human talks to. */
  const runOf = async (id) => {
    const session = sessions.get(id) ?? (await client.session.get({ path: { id } })).data;
    if (!session) throw new Error(`session ${id} is unknown`);
    sessions.set(id, session);
    return session.parentID ? runOf(session.parentID) : id;
  };

  /** @type {(event: string, input: { sessionID: string }, rest?: object) => ReturnType<typeof callHook>} */
  const ask = async (event, input, rest) => {
    try {
      const run = await runOf(input.sessionID);
      const session = sessions.get(input.sessionID);
      const answer = await callHook({
        event,
        run,
        directory,
        input,
        servers: Object.keys(config.mcp ?? {}),
        instructions: config.instructions,
        plan: `${worktree}/.opencode/plans/${session?.time.created}-${session?.slug}.md`,
        defaultPrompts: askRules(config, session).length === 0,
        ...rest,
      });
      if (answer.notice) client.tui.showToast({ body: { message: answer.notice, variant: "warning" } }).catch(() => {});
      if (answer.stop) client.session.abort({ path: { id: run } }).catch(() => {});
      return answer;
    } catch (error) {
      return fault(error);
    }
  };

  /** @type {(sessionID: string) => Promise<void>} */
  const endTurn = async (sessionID) => {
    const { again, ...turn } = turns.get(sessionID) ?? {};
    const { context } = await ask("session.idle", { sessionID }, { again });
    if (!context) return;
    turns.set(sessionID, { ...turn, again: true });
    const parts = [{ type: "text", text: context, synthetic: true }];
    await client.session.promptAsync({ path: { id: sessionID }, body: { ...turn, parts } });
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

    /** @type {(input: { sessionID: string }, output: Message) => Promise<void>} */
    "chat.message": async (input, { message, parts }) => {
      if (parts.some((part) => !part.synthetic)) turns.set(input.sessionID, { agent: message.agent, model: message.model });
      const command = commands.get(input.sessionID);
      commands.delete(input.sessionID);
      const output = { parts: parts.filter((part) => part.type === "text") };
      await ask("chat.message", input, { command, first: !sessions.has(input.sessionID), output });
    },

    /** @type {(input: Call, output: { args: unknown }) => Promise<void>} */
    "tool.execute.before": async (input, output) => {
      approved.delete(input.sessionID + input.callID);
      const batch = batches.get(input.sessionID);
      const answer = await ask("tool.execute.before", input, { output, batch: batch?.calls.has(input.callID) ? batch.id : undefined });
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

    /** @param {{ event: BusEvent }} input */
    event: async ({ event: { type, properties } }) => {
      if (type === "session.idle") {
        await endTurn(properties.sessionID);
      } else if (type === "message.part.updated" && properties.part.callID) {
        const { sessionID, messageID, callID } = properties.part;
        if (batches.get(sessionID)?.id !== messageID) batches.set(sessionID, { id: messageID, calls: new Set() });
        batches.get(sessionID)?.calls.add(callID);
      } else if (type === "permission.asked" && approved.has(properties.sessionID + properties.tool?.callID)) {
        // `opencode run` rejects a prompt at once, so the reply cannot wait for another run of the hook.
        const rules = askRules(config, sessions.get(properties.sessionID));
        if (properties.permission === "doom_loop" || rules.some((rule) => singlesOut(rule, properties))) return;
        await client._client.post({ url: `/permission/${properties.id}/reply`, body: { reply: "once" } });
      }
    },
  };
};
