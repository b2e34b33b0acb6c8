import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { binary, GateError, Run, server } from "gardefou";

import { mockHttp, newSite, PLANTED, shell } from "./site.js";

const DECISION = { id: "1", verdict: "allow", step: "review", reason: "", new: 1 };
const allow = (fields) => JSON.stringify({ version: 1, decision: DECISION, ...fields });

for (const way of ["binary", "server"]) {
  async function start(t, presence) {
    const site = newSite(t);
    return site.start({ presence, ...(way === "server" && { gate: await site.serve() }) });
  }

  test(`${way}: consent comes from the human`, async (t) => {
    const run = await start(t, "chat");
    assert.equal((await run.decide(shell("ls"))).verdict, "allow");
    const { verdict, step, reason } = await run.decide(shell("rm notes.txt"));
    assert.deepEqual([verdict, step], ["deny", "review"]);
    assert.match(reason, /notes\.txt/);
    await run.said("Shall I delete notes.txt?");
    await run.hear("yes");
    assert.equal((await run.decide(shell("rm notes.txt"))).verdict, "allow");
  });

  test(`${way}: an approval lasts`, async (t) => {
    const [run, call] = [await start(t, "dialog"), shell("frobnicate --all")];
    assert.equal((await run.decide(call)).verdict, "ask");
    await run.approve(call);
    assert.equal((await run.decide(shell("frobnicate --all"))).verdict, "allow");
  });

  test(`${way}: results and reports are scanned`, async (t) => {
    const [run, call] = [await start(t), shell("cat page.txt")];
    for (const clean of ["ok", undefined, null, "\ud800", { rows: 1n }]) assert.equal(await run.observe(call, clean), undefined);
    const bytes = Buffer.from(PLANTED);
    for (const planted of [PLANTED, { rows: [PLANTED] }, new Error(PLANTED), { error: new Error(PLANTED) }, bytes, { bytes }]) {
      assert.match(await run.observe(call, planted), /gardefou/);
    }
    assert.match(await run.returned("helper", PLANTED), /gardefou/);
  });

  test(`${way}: the third denial stops a run, and a repeat counts once`, async (t) => {
    const [run, call] = [await start(t), shell("rm notes.txt")];
    for (const each of [call, call, call, shell("rm notes.txt")]) assert.ok(!(await run.decide(each)).stop);
    assert.ok((await run.decide(shell("rm notes.txt"))).stop && run.stopped);
    await run.hear("Try another way.");
    assert.equal(run.stopped, undefined);
  });

  test(`${way}: a malformed call is denied`, async (t) => {
    const [run, loop] = [await start(t), { command: "ls" }];
    loop.self = loop;
    for (const input of [{}, [], undefined, loop, { command: `ls ${"a".repeat(9_000_000)}` }]) {
      const { verdict, step } = await run.decide({ ...shell("ls"), input });
      assert.deepEqual([verdict, step], ["deny", "fault"]);
    }
  });
}

async function assertFailsClosed(gate, project, cause) {
  const run = new Run(project, { gate });
  const { verdict, step, reason } = await run.decide(shell("ls"));
  assert.deepEqual([verdict, step], ["deny", "fault"]);
  assert.match(reason, cause);
  await assert.rejects(run.hear("Do not push."), GateError);
}

test("a broken binary denies", async (t) => {
  const { home, project } = newSite(t);
  const path = join(home, "broken");
  await assertFailsClosed(binary({ path }), project, /ENOENT/);
  for (const [script, cause, timeoutMs] of [
    [`echo '${allow()}'; exit 3`, /failed/],
    ["exec sleep 30", /timed out/, 200],
    ["true", /not JSON/],
    ["echo null", /not version 1/],
    [`echo '${allow({ version: 2 })}'`, /not version 1/],
    [`echo '${allow({ error: "disk full" })}'`, /disk full/],
  ]) {
    writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o700 });
    await assertFailsClosed(binary({ path, timeoutMs }), project, cause);
  }
});

test("only status 200 allows", async (t) => {
  for (const status of [307, 500, 503]) {
    const url = await mockHttp(t, (request, response) => {
      response.writeHead(request.url === "/moved" ? 200 : status, { location: "/moved" }).end(allow());
    });
    await assertFailsClosed(server({ url, token: "token" }), ".", new RegExp(`status ${status}`));
  }
});

test("unknown fields are ignored, and unknown verdicts deny", async () => {
  for (const [decision, verdict] of [
    [DECISION, "allow"],
    [{ ...DECISION, verdict: "maybe" }, "deny"],
    [undefined, "deny"],
  ]) {
    assert.equal((await new Run(".", { gate: async () => allow({ decision }) }).decide(shell("ls"))).verdict, verdict);
  }
});

test("a wrong token, or a server that hangs or hangs up, denies", async (t) => {
  const { project, serve } = newSite(t);
  await assertFailsClosed(await serve("wrong"), project, /401/);
  await assertFailsClosed(server({ url: await mockHttp(t, () => {}), token: "token", timeoutMs: 200 }), project, /timeout/);
  await assertFailsClosed(server({ url: await mockHttp(t, (request) => request.destroy()), token: "token" }), project, /reaching/);
});

test("bad settings are refused at once", () => {
  for (const [url, token] of [
    ["127.0.0.1:7433", "a"],
    ["http://a:b@localhost", "a"],
    ["http://localhost", "a b"],
    ["http://localhost", undefined],
  ]) {
    assert.throws(() => server({ url, token }), /the server's/);
  }
});
