// The client on a real desktop. `bun.test.js` runs this file on Bun too.

import assert from "node:assert/strict";
import { copyFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { createDesktop, DesktopError } from "desktop-tools";

import { assertOutcome, BINARY, ROOT, Scratch, Stage, until } from "./stage.js";

/** Clicks Count, and returns while the app is stuck in the button's handler. */
async function clickAndHang(stage, desktop, signal) {
  const seen = await stage.look();
  const click = { op: "click", ...seen.aim("Count") };
  await stage.app.command("hold");
  const result = desktop(click, signal);
  await stage.app.waitFor("held");
  return { click, result };
}

async function assertOneEffect(stage, click) {
  await stage.app.command("release");
  assertOutcome(await stage.desktop(click), "refused", "SNAPSHOT_SPENT");
  assert.deepEqual(await stage.app.clicks(), ["count"]);
}

test("one inspect and one click have one effect, over one client program", async (t) => {
  const stage = await Stage.open(t);
  const seen = await stage.look();
  const pids = stage.clientPids();
  assert.equal(seen.outcome, undefined);
  assert.equal(seen.image.mimeType, "image/jpeg");
  assert.equal(Buffer.from(seen.image.data, "base64").toString("hex", 0, 2), "ffd8");

  const clicked = assertOutcome(await stage.desktop({ op: "click", ...seen.aim("Count") }), "completed");
  assert.deepEqual(clicked.data, JSON.parse(clicked.text));
  assertOutcome(await stage.desktop({ op: "click", ...seen.aim("Count") }), "refused", "SNAPSHOT_SPENT");
  assert.deepEqual(await stage.app.clicks(), ["count"]);
  assert.equal(pids.length, 1);
  assert.deepEqual(stage.clientPids(), pids);

  await stage.desktop.close();
  assert.deepEqual(stage.clientPids(), []);
  assert.equal((await stage.desktop({ op: "apps" })).isError, false);
});

test("overlapping calls get their own results, and a failed read resolves", async (t) => {
  const stage = await Stage.open(t);
  const { pid, window } = await stage.look();
  const waiting = stage.desktop({ op: "wait", until: "text_contains", text: "Count: 1", pid, window, timeout_ms: 45_000 });
  const queries = Array.from({ length: 30 }, (_, index) => `app ${index}`);
  const listed = await Promise.all(queries.map((query) => stage.desktop({ op: "apps", query })));
  assert.deepEqual(listed.map(({ data }) => data.filter.query), queries);
  assertOutcome(await stage.desktop({ op: "click", ...(await stage.look()).aim("Count") }), "completed");
  assert.equal((await waiting).data.status, "matched");

  const failed = await stage.desktop({ op: "apps", colour: "red" });
  assert.deepEqual([failed.isError, failed.outcome, failed.data.error.code], [true, undefined, "INVALID_ARGUMENTS"]);
});

test("text arrives exactly, both ways, whatever the op's spelling", async (t) => {
  const stage = await Stage.open(t);
  const text = `"é\\世界🙂\u2028$(x)\n`.repeat(400);
  assertOutcome(await stage.desktop({ op: " Desktop_Type", ...(await stage.look()).aim("Notes"), text }), "completed");
  assert.equal((await stage.app.command("state")).notes, text);
  assertOutcome(await stage.desktop({ op: "clipboard_write", text, format: undefined }), "completed");
  assert.equal((await stage.desktop({ op: "clipboard-read" })).data.text, text);
});

test("the outline, the label and a client program of another name", async (t) => {
  const stage = await Stage.open(t);
  const client = join(stage.folder, "my client");
  symlinkSync(BINARY, client);
  const { pid, window } = await stage.look();
  const seen = await stage.connect({ client, agent: "--Clerk", rendering: "Outline" })({ op: "inspect", pid, window });
  assert.match(seen.outline, /elem_\d+ button "Count"/);
  assert.equal(seen.data.ui_elements, undefined);
  assert.equal((await stage.log()).at(-1).label, "--Clerk");
});

test("a client program that the host does not admit throws, and sends nothing", async (t) => {
  const stage = await Stage.open(t);
  const client = join(stage.folder, "desktop-tools-client");
  copyFileSync(BINARY, client);
  const click = { op: "click", ...(await stage.look()).aim("Count") };
  await assert.rejects(stage.connect({ client })(click), { name: "DesktopError", code: /^(CLIENT_NOT_ADMITTED|HOST_UNTRUSTED)$/ });
  assert.deepEqual(await stage.app.clicks(), []);
});

test("an abort after dispatch rejects with its reason", async (t) => {
  const stage = await Stage.open(t);
  const control = new AbortController();
  const { click, result } = await clickAndHang(stage, stage.desktop, control.signal);
  control.abort();
  await assert.rejects(result, (error) => error === control.signal.reason && error.name === "AbortError");
  await assertOneEffect(stage, click);
});

test("an abort stops a gesture, and one beforehand sends nothing", async (t) => {
  const stage = await Stage.open(t);
  const seen = await stage.look();
  await assert.rejects(stage.desktop({ op: "click", ...seen.aim("Count") }, AbortSignal.abort()), { name: "AbortError" });

  const control = new AbortController();
  const pressing = stage.desktop({ op: "press", ...seen.aim("Canvas"), duration_ms: 10_000 }, control.signal);
  await stage.app.waitFor("press");
  control.abort();
  await assert.rejects(pressing, { name: "AbortError" });
  await stage.app.waitFor("release");
  const ended = await until("the press is logged", async () => (await stage.log()).find(({ code }) => code));
  assert.deepEqual([ended.outcome, ended.code], ["unknown", "CANCELLED"]);
  assert.deepEqual(await stage.app.clicks(), []);
});

test("a deadline after dispatch is unknown for an action, and an error for a read", async (t) => {
  const stage = await Stage.open(t);
  const desktop = stage.connect({ deadline: "4000" });
  const seen = await stage.look();
  const waiting = assert.rejects(desktop({ op: "wait", until: "app_quit", pid: seen.pid, timeout_ms: 45_000 }), { code: "TIMEOUT" });
  const press = { op: "press", ...seen.aim("Canvas"), duration_ms: 10_000 };
  const result = assertOutcome(await desktop(press), "unknown", "TIMEOUT");
  assert.equal(result.data.action.retry_safety, "unsafe");
  await waiting;
  await stage.app.waitFor("release");
  assertOutcome(await stage.desktop(press), "refused", "SNAPSHOT_SPENT");
  assert.equal((await stage.app.events("press")).length, 1);
});

test("no deadline, however short, gives refused", async (t) => {
  const stage = await Stage.open(t);
  for (const deadline of [1, 2, 4, 8, 16, 32, 64, 128]) {
    const [desktop, before] = [stage.connect({ deadline }), (await stage.app.clicks()).length];
    const { outcome } = await desktop({ op: "click", ...(await stage.look()).aim("Count") });
    await desktop.close();
    const effects = (await stage.app.clicks()).length - before;
    assert(outcome === "completed" ? effects === 1 : outcome === "unknown" && effects <= 1, `${outcome} with ${effects} effects`);
  }
});

test("a client program that dies leaves its action unknown, and is started again", async (t) => {
  const stage = await Stage.open(t);
  const { click, result } = await clickAndHang(stage, stage.desktop);
  const waiting = stage.desktop({ op: "wait", until: "app_quit", pid: stage.app.pid, timeout_ms: 45_000 });
  const [pid] = stage.clientPids();
  process.kill(pid, "SIGKILL");
  await assert.rejects(waiting, { name: "DesktopError", code: "CLIENT_LOST", message: /SIGKILL/ });
  assertOutcome(await result, "unknown", "CLIENT_LOST");
  await assertOneEffect(stage, click);
  assert.notDeepEqual(stage.clientPids(), [pid]);
});

test("a host that dies leaves the action unknown, and its successor is reached", async (t) => {
  const stage = await Stage.open(t);
  const state = join(stage.folder, "state");
  const desktop = stage.connect({ socket: join(state, "desktop.sock") });
  const host = await stage.host(state);
  const click = { op: "click", ...(await stage.look(desktop)).aim("Count") };
  await stage.app.command("hold");
  const result = desktop(click);
  await stage.app.waitFor("held");
  host.child.kill("SIGKILL");
  assertOutcome(await result, "unknown");
  await host.ended;
  await stage.app.command("release");
  await assert.rejects(desktop(click), { code: "HOST_NOT_RUNNING" });
  await stage.host(state);
  assertOutcome(await desktop(click), "refused", "SNAPSHOT_UNKNOWN");
  assert.deepEqual(await stage.app.clicks(), ["count"]);
});

test("a program ends by itself after its last call, and not before", async (t) => {
  const stage = await Stage.open(t);
  const script = join(stage.folder, "idle.mjs");
  writeFileSync(
    script,
    `import { createDesktop } from ${JSON.stringify(join(ROOT, "node/dist/index.js"))};
     const desktop = createDesktop({ deadline: 600_000 });
     await desktop({ op: "apps" });
     desktop({ op: "wait", until: "app_quit", pid: ${stage.app.pid}, timeout_ms: 300 }).then(({ data }) => console.log(data.status));`,
  );
  assert.equal((await stage.run(process.execPath, [script])).output, "timed_out");
});

test("without a host or a client program, calls throw and say why", async (t) => {
  const scratch = new Scratch(t);
  const click = { op: "click", snapshot: "s", element: "e" };
  const desktop = scratch.connect();
  for (const round of [1, 2]) {
    const calls = [desktop(click), desktop({ op: "apps" })];
    await Promise.all(calls.map((call) => assert.rejects(call, { code: "HOST_NOT_RUNNING", hint: /desktop-tools host/ }, `round ${round}`)));
  }
  for (const client of [join(scratch.folder, "missing"), "no-such-program", scratch.folder, join(ROOT, "LICENSE")]) {
    await assert.rejects(scratch.connect({ client })(click), { code: "CLIENT_NOT_STARTED", hint: /Install/ });
  }
});

test("a client program that answers nonsense leaves an action unknown", async (t) => {
  const scratch = new Scratch(t);
  const client = join(scratch.folder, "client");
  for (const [answer, said] of [
    ["echo usage >&2; exit 2", /status 2.*usage/],
    ["echo hello; cat >/dev/null", /hello/],
    [`echo '{"id":1,"result":{"content":[]}}'; cat >/dev/null`, /content/],
    [`echo '{"id":null,"error":{"code":"MALFORMED_REQUEST"}}'; exit 1`, /MALFORMED/],
  ]) {
    writeFileSync(client, `#!/bin/sh\nread -r line\n${answer}\n`, { mode: 0o700 });
    const result = await scratch.connect({ client })({ op: "click", snapshot: "s", element: "e" });
    assert.match(assertOutcome(result, "unknown", "CLIENT_LOST").data.action.error.message, said);
  }
});

test("what JSON would change is named, and nothing is sent", async (t) => {
  const stage = await Stage.open(t);
  const seen = await stage.look();
  const type = { op: "type", ...seen.aim("Name") };
  const cycle = {};
  cycle.cycle = cycle;
  for (const [request, code, message] of [
    [undefined, "UNKNOWN_TOOL", /names no op/],
    [{ op: "clack" }, "UNKNOWN_TOOL", /clack/],
    [{ op: "click", snapshot: seen.snapshot, point: { x: NaN, y: 0 } }, "INVALID_ARGUMENTS", /`point.x` must be a finite/],
    [{ op: "windows", pid: 1n }, "INVALID_ARGUMENTS", /`pid`/],
    [{ ...type, text: "🙂".slice(1) }, "INVALID_ARGUMENTS", /`text` holds half/],
    [{ ...type, text: cycle }, "INVALID_ARGUMENTS", /nested/],
    [{ ...type, text: "é".repeat(9_000_000) }, "REQUEST_TOO_LARGE", /16 MiB/],
  ]) {
    await assert.rejects(stage.desktop(request), (error) => error instanceof DesktopError && error.code === code && message.test(error.message));
  }
  await assert.rejects(stage.desktop({ ...type, text: "a" }, new AbortController()), { message: /AbortSignal/ });
  assert.deepEqual(await stage.app.events("edited"), []);
  assertOutcome(await stage.desktop({ ...type, text: "Ada" }), "completed");
});

test("a wrong option is named at once", () => {
  for (const config of [{ deadline: 0 }, { deadline: "soon" }, { deadline: Date.now() }, { socket: "" }, { client: 7 }, { timeout: 1 }, { rendering: "xml" }]) {
    assert.throws(() => createDesktop(config), { code: "INVALID_ARGUMENTS", message: new RegExp(Object.keys(config)[0]) });
  }
});
