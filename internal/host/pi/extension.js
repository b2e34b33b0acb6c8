// Written by `gardefou install pi`. It forwards Pi's events to the gate, which decides everything.
import process from "node:process";
import { parseArgs } from "@earendil-works/pi-coding-agent";
import { callHook, fault } from "../plugin/call.js";

/**
 * @typedef {import("@earendil-works/pi-coding-agent").ExtensionAPI} Pi
 * @typedef {import("@earendil-works/pi-coding-agent").ExtensionContext} Context
 * @typedef {{ run: string, project: string, pid: number }} Run
 */

// Pi's subagents are further Pi processes. This variable tells them for whom they work.
const parentVariable = "GARDEFOU_PI_PARENT";
const entryType = "gardefou";

/**
 * Returns the run that started this process, unless a person is at its terminal.
 * @param {Context} context
 * @returns {Run | undefined}
 */
function parentOf(context) {
  const parent = JSON.parse(process.env[parentVariable] ?? "null");
  return parent && parent.pid !== process.pid && context.mode !== "tui" ? parent : undefined;
}

/**
 * Returns the run noted in a session. A fork has a new id, but copies the note, and so keeps what the user said.
 * @param {Context} context
 * @returns {string | undefined}
 */
function notedRun(context) {
  for (const entry of context.sessionManager.getEntries()) {
    if (entry.type === "custom" && entry.customType === entryType) return String(entry.data);
  }
  return undefined;
}

/**
 * Returns what was typed. Pi puts piped input and attached files in front of the message on its command line.
 * @param {string} text
 * @returns {string}
 */
function typedIn(text) {
  const [message] = parseArgs(process.argv.slice(2)).messages;
  return message && text.endsWith(message) ? message : text;
}

/** @param {Pi} pi */
export default function (pi) {
  /** Pi has had no message since its process started. */
  let first = false;
  /** The gate has sent the agent back since the last message. */
  let again = false;
  /** The model's latest message. */
  let latest = { id: "", text: "" };

  /** @type {(event: string, context: Context, rest?: object) => ReturnType<typeof callHook>} */
  const tell = async (event, context, rest) => {
    try {
      const parent = parentOf(context);
      const session = context.sessionManager.getSessionId();
      const run = parent ?? { run: notedRun(context) ?? session, project: context.cwd, pid: process.pid };
      process.env[parentVariable] = JSON.stringify(run);
      const place = { agent: parent && session, cwd: context.cwd, terminal: context.mode === "tui" };
      const answer = await callHook({ event, ...run, ...place, ...rest });
      if (answer.notice && context.hasUI) context.ui.notify(answer.notice, "warning");
      else if (answer.notice) process.stderr.write(`${answer.notice}\n`);
      return answer;
    } catch (error) {
      return fault(error);
    }
  };

  pi.on("session_start", async ({ reason }, context) => {
    first = reason === "startup";
    await tell("session_start", context);
  });

  pi.on("input", async ({ text, source }, context) => {
    if (!notedRun(context)) pi.appendEntry(entryType, context.sessionManager.getSessionId());
    const typed = first ? typedIn(text) : text;
    const command = pi.getCommands().find(({ name }) => `/${name}` === text.split(/\s/, 1)[0]);
    first = again = false;
    await tell("input", context, { source, text: typed, commandFile: command?.sourceInfo.path });
  });

  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant") return;
    const text = message.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
    latest = { id: String(message.timestamp), text };
  });

  pi.on("tool_call", async ({ toolName, toolCallId, input }, context) => {
    const answer = await tell("tool_call", context, { toolName, toolCallId, input, batch: latest.id });
    if (answer.run === true) return undefined;
    if (answer.ask) {
      const approved = await context.ui.confirm("gardefou: allow this call?", answer.ask);
      return approved ? undefined : { block: true, reason: `The user declined this call. Do not work around that. ${answer.ask}` };
    }
    return { block: true, reason: answer.deny ?? "gardefou gave no verdict, so this call is blocked.", terminate: answer.stop };
  });

  pi.on("tool_result", async ({ toolName, toolCallId, input, content, structuredContent, isError }, context) => {
    const text = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
    const answer = await tell("tool_result", context, { toolName, toolCallId, input, isError, text });
    return answer.context ? { content: [...content, { type: "text", text: answer.context }], structuredContent } : undefined;
  });

  pi.on("agent_before_settle", async ({ entries }, context) => {
    const answer = await tell("agent_before_settle", context, { again, text: latest.text });
    if (!answer.context) return undefined;
    again = true;
    return {
      entries: [...entries, { type: "custom_message", customType: entryType, content: answer.context, display: true }],
      continue: true,
    };
  });
}
