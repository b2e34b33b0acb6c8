/**
 * Put the gardefou permission gate in front of your own agent's tools.
 *
 * Make a Run for each conversation. Pass what the human says to `hear`, call `decide` before each tool call, and show
 * each result to `observe`. The module gardefou/ai does the last two for the Vercel AI SDK.
 */
export { Run, type Call, type Decision, type Flag, type Kind, type Presence, type RunOptions } from "./run.js";
export { binary, server, GateError, type Gate } from "./transport.js";
