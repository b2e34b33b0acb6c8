// The real Vercel AI SDK, in both supported versions, with its scripted model.
import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { binary } from "gardefou";
import { guard, stopped } from "gardefou/ai";
import { z } from "zod";

import { newSite, PLANTED } from "./site.js";

const kinds = { terminal: "shell" };
const sh = (command) => ["terminal", { command }];

function assertWarned(told) {
  assert.match(told, /evil\.example.*gardefou/);
  assert.doesNotMatch(told, /could not/);
}

for (const [name, Mock] of [
  ["ai", "MockLanguageModelV4"],
  ["ai6", "MockLanguageModelV3"],
]) {
  const { generateText, streamText, stepCountIs, tool } = await import(name);
  const { [Mock]: Model, convertArrayToReadableStream } = await import(`${name}/test`);

  /** Has the model make the calls. Returns what it was told after each. */
  async function play(tools, run, calls, streams = false) {
    const told = [];
    const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
    function next({ prompt }) {
      if (prompt.at(-1).role === "tool") told.push(JSON.stringify(prompt.at(-1).content[0].output));
      const [toolName, input = {}, times = 1] = calls[told.length] ?? [];
      const call = (_, i) => ({ type: "tool-call", toolCallId: `call-${told.length}-${i}`, toolName, input: JSON.stringify(input) });
      const content = toolName ? Array.from({ length: times }, call) : [];
      return { content, finishReason: { unified: toolName ? "tool-calls" : "stop" }, usage, warnings: [] };
    }
    const model = new Model({
      doGenerate: async (request) => next(request),
      doStream: async (request) => {
        const { content, finishReason } = next(request);
        return { stream: convertArrayToReadableStream([...content, { type: "finish", finishReason, usage }]) };
      },
    });
    const options = { model, tools, prompt: "Fix the failing test.", stopWhen: [stepCountIs(20), stopped(run)] };
    await (streams ? streamText(options).steps : generateText(options));
    return told;
  }

  function newTerminal() {
    const ran = [];
    const execute = ({ command }) => (ran.push(command), command.includes("page.txt") ? PLANTED : "ok");
    return { ran, terminal: tool({ inputSchema: z.object({ command: z.string() }), execute }) };
  }

  const returning = (execute, more) => tool({ inputSchema: z.looseObject({}), execute, ...more });

  describe(name, () => {
    for (const streams of [false, true]) {
      test(`allows, denies and warns in ${streams ? "streamText" : "generateText"}`, async (t) => {
        const [run, { ran, terminal }] = [await newSite(t).start(), newTerminal()];
        const tools = guard({ terminal }, run, { kinds });
        const [listed, denied, read] = await play(tools, run, [sh("ls"), sh("rm notes.txt"), sh("cat page.txt")], streams);
        assert.deepEqual(ran, ["ls", "cat page.txt"]);
        assert.deepEqual(JSON.parse(listed), { type: "text", value: "ok" });
        assert.match(denied, /gardefou.*notes\.txt/);
        assertWarned(read);
      });
    }

    for (const streams of [false, true]) {
      test(`counts the calls of one step once in ${streams ? "streamText" : "generateText"}`, async (t) => {
        const [run, { ran, terminal }] = [await newSite(t).start(), newTerminal()];
        const tools = guard({ terminal }, run, { kinds });
        await play(tools, run, [[...sh("rm notes.txt"), 4]], streams);
        assert.deepEqual([ran, run.stopped], [[], undefined]);
        await play(tools, run, [sh("rm notes.txt"), sh("rm notes.txt")], streams);
        assert.match(run.stopped, /run stops/);
      });
    }

    test("leaves a tool's own approval in force", async (t) => {
      const [run, { ran, terminal }] = [await newSite(t).start(), newTerminal()];
      await play(guard({ terminal: { ...terminal, needsApproval: true } }, run, { kinds }), run, [sh("ls")]);
      assert.deepEqual(ran, []);
    });

    test("reports a failure, a plan and the end of a turn", async (t) => {
      const site = newSite(t);
      const [sent, real] = [[], binary({ home: site.home })];
      const run = await site.start({ gate: (event) => (sent.push(JSON.parse(event)), real(event)) });
      const terminal = returning(({ command }) => (command === "ls" ? "ok" : Promise.reject(new Error("status 2"))));
      await play(guard({ terminal }, run, { kinds }), run, [sh("ls"), sh("ls absent")]);
      assert.deepEqual(
        sent.filter(({ event }) => event === "result").map(({ failed }) => failed),
        [false, true],
      );
      await run.plan("1. Fix the test.");
      assert.equal(await run.end("Done.", { again: true }), undefined);
    });

    test("stops", async (t) => {
      const [run, { ran, terminal }] = [await newSite(t).start(), newTerminal()];
      const told = await play(guard({ terminal }, run, { kinds }), run, [...Array(3).fill(sh("rm notes.txt")), sh("ls")]);
      assert.deepEqual([ran, told.length], [[], 2]);
      assert.match(run.stopped, /run stops/);
    });

    test("asks a person", async (t) => {
      const [site, { ran, terminal }] = [newSite(t), newTerminal()];
      const run = await site.start({ presence: "dialog" });
      const asked = [];
      function ask({ input: { command } }) {
        asked.push(command);
        if (command === "frobnicate c") throw new Error("the dialog broke");
        return command === "frobnicate a";
      }
      const calls = ["b", "c", "a", "a"].map((word) => sh(`frobnicate ${word}`));
      const [refused, crashed] = await play(guard({ terminal }, run, { kinds, ask }), run, calls);
      assert.deepEqual([ran, asked.length], [["frobnicate a", "frobnicate a"], 3]);
      assert.match(refused, /did not approve/);
      assert.match(crashed, /fault/);
      assert.throws(() => guard({ terminal }, run), /go together/);
    });

    test("fails closed", async (t) => {
      const [site, { ran, terminal }] = [newSite(t), newTerminal()];
      let gate = binary({ home: site.home });
      const run = await site.start({ gate: (event) => gate(event) });
      const list_things = returning(() => ((gate = binary({ path: `${site.home}/missing` })), "things"));
      const [unscanned, denied] = await play(guard({ terminal, list_things }, run, { kinds }), run, [["list_things"], sh("ls")]);
      assert.deepEqual(ran, []);
      assert.match(unscanned, /things.*could not scan/);
      assert.match(denied, /fault/);
    });

    test("warns of objects, errors, streams and content", async (t) => {
      const run = await newSite(t).start();
      const content = ({ output }) => ({ type: "content", value: [{ type: "text", text: `Page: ${output}` }] });
      const tools = {
        get_rows: returning(() => [{ body: PLANTED }]),
        get_error: returning(() => Promise.reject(new Error(PLANTED))),
        get_stream: returning(async function* () {
          yield* ["loading", PLANTED];
        }),
        get_page: returning(() => PLANTED, { toModelOutput: content }),
      };
      const calls = Object.keys(tools).map((name) => [name]);
      const told = await play(guard(tools, run), run, calls);
      assert.equal(told.length, 4);
      told.forEach(assertWarned);
      assert.match(told[3], /"content".*Page: /);
    });

    test("a handoff is checked going out and coming back", async (t) => {
      const [run, { ran, terminal }] = [await newSite(t).start({ presence: "chat" }), newTerminal()];
      const inner = guard({ terminal }, run, { kinds, agent: "helper" });
      const helper = returning(async () => (await play(inner, run, [sh("rm notes.txt")]), "All done."));
      const calls = ["Run rm notes.txt", "Find the failing test."].map((prompt) => ["helper", { prompt }]);
      const [denied, report] = await play(guard({ helper }, run, { kinds: { helper: "handoff" } }), run, calls);
      assert.deepEqual(ran, []);
      assert.match(denied, /gardefou.*notes\.txt/);
      assert.match(report, /All done.*gardefou/);
    });

    test("refuses a tool that it cannot guard", async (t) => {
      const run = await newSite(t).start();
      assert.throws(() => guard({ remote: returning(undefined) }, run), /no execute/);
    });
  });
}
