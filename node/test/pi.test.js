// The real pi program, with a model on loopback that says what the test tells it to.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { desktopTools } from "desktop-tools/tools";

import { example } from "./page.js";
import { BINARY, ROOT, Stage, until } from "./stage.js";

const PI = join(ROOT, "node_modules/.bin/pi");

/** Speaks OpenAI's chat completions, so the test sees exactly what a model would be sent. */
class Model {
  #requests = [];

  static async serve(t, stage) {
    const model = new Model();
    const server = createServer(async (request, response) => model.#requests.push({ body: await json(request), response }));
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close().closeAllConnections());
    const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
    const local = { baseUrl, api: "openai-completions", apiKey: "none", models: [{ id: "script", input: ["text", "image"] }] };
    mkdirSync(join(stage.folder, ".pi/agent"), { recursive: true });
    writeFileSync(join(stage.folder, ".pi/agent/models.json"), JSON.stringify({ providers: { local } }));
    Object.assign(stage.env, { PI_OFFLINE: "1", PI_TELEMETRY: "0" });
    return model;
  }

  /** Waits until pi asks. `result(id)` is then what the model is told of that call. */
  async turn(worker) {
    const { body, response } = await worker.waitFor("pi asks the model", () => this.#requests.shift());
    const say = (delta, reason) => {
      const chunk = { id: "reply", choices: [{ index: 0, delta, finish_reason: reason }] };
      response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
    };
    const asCall = ([id, op, given], index) => ({ index, id, type: "function", function: { name: `desktop_${op}`, arguments: JSON.stringify(given) } });
    return {
      ...body,
      result: (id) => body.messages.findLast((message) => message.tool_call_id === id).content,
      call: (...calls) => say({ tool_calls: calls.map(asCall) }, "tool_calls"),
      end: async () => {
        say({ content: "Done." }, "stop");
        assert.deepEqual(await worker.ended, [0, null], worker.errors);
      },
    };
  }
}

async function openStage(t) {
  const stage = await Stage.open(t);
  const model = await Model.serve(t, stage);
  const session = join(stage.folder, "session.jsonl");
  const common = ["--model", "local/script", "--session", session];
  const start = (words = ["--extension", ROOT]) => {
    const worker = stage.start(PI, [...common, ...words, "--print", "Go on."]);
    worker.child.stdin.end();
    return worker;
  };
  const startForCommands = () => stage.start(PI, [...common, "--extension", ROOT, "--mode", "rpc"]);
  const entries = () => readFileSync(session, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  return { stage, model, start, startForCommands, session, entries };
}

/** Has the model inspect the fixture, and gives the turn after that. */
async function look(stage, model, worker, turn) {
  const { pid, window_id: window } = await stage.window();
  turn.call(["look", "inspect", { pid, window }]);
  const next = await model.turn(worker);
  const snapshot = /"snapshot_id":"([^"]+)"/.exec(next.result("look"))[1];
  const aim = (label) => ({ snapshot, element: new RegExp(`(elem_\\d+) \\w+ "${label}"`).exec(next.result("look"))[1] });
  return { ...next, aim };
}

async function kill(worker) {
  worker.child.kill("SIGKILL");
  await worker.ended;
}

test("a worker killed in the middle of a click is reopened in another: unknown, and one effect", async (t) => {
  const { stage, model, start, entries } = await openStage(t);
  const first = start();
  const seen = await look(stage, model, first, await model.turn(first));
  await stage.app.command("hold");
  seen.call(["click", "click", seen.aim("Count")]);
  await stage.app.waitFor("held");
  assert.deepEqual([entries().at(-1).customType, entries().at(-1).data.call], ["desktop-tools-intent", "click"]);
  await kill(first);
  await stage.app.command("release");

  const second = start();
  const reopened = await model.turn(second);
  assert.match(reopened.result("click"), /^Outcome: unknown\.\n.*"retry_safety":"unsafe"/);
  assert.match(JSON.stringify(reopened.messages), /An earlier run ended during desktop_click/);
  assert.deepEqual(await stage.app.clicks(), ["count"]);

  const again = await look(stage, model, second, reopened);
  assert.match(again.result("look"), /Count: 1/);
  again.call(["other", "click", again.aim("Other")]);
  const last = await model.turn(second);
  assert.match(last.result("other"), /^Outcome: completed\./);
  await last.end();

  const third = start();
  const later = await model.turn(third);
  assert.match(later.result("click"), /^Outcome: unknown\./);
  await later.end();
  assert.equal(entries().filter(({ type }) => type === "custom_message").length, 1);
  assert.deepEqual(await stage.app.clicks(), ["count", "other"]);
});

test("an interrupted action that no snapshot guards is never sent again", async (t) => {
  const { stage, model, start } = await openStage(t);
  // It shows no window, so the launch goes on waiting for one.
  const [path, runs] = [join(stage.folder, "job"), join(stage.folder, "runs")];
  writeFileSync(runs, "");
  writeFileSync(path, `#!/bin/sh\necho run >>"${runs}"\nexec sleep 600\n`, { mode: 0o700 });
  const launch = { application: { path } };

  // pi writes nothing until it has saved the model's first message, which another extension can delay.
  const slow = 'export default (pi) => pi.on("message_end", () => new Promise((done) => setTimeout(done, 500)));';
  writeFileSync(join(stage.folder, "slow.js"), slow);
  const first = start(["--extension", ROOT, "--extension", "slow.js"]);
  (await model.turn(first)).call(["job", "launch", launch]);
  await until("the job has run", () => readFileSync(runs, "utf8"));
  await kill(first);

  const second = start();
  let turn = await model.turn(second);
  assert.match(turn.result("job"), /^Outcome: unknown\./);
  turn.call(["job", "launch", launch], ["list", "windows", {}], ["retry", "launch", launch]);
  turn = await model.turn(second);
  assert.match(turn.result("job"), /^Outcome: unknown\./);
  assert.match(turn.result("retry"), /^Outcome: refused\.\n.*EARLIER_ACTION_UNKNOWN/);
  turn.call(["job", "launch", launch]);
  turn = await model.turn(second);
  assert.match(turn.result("job"), /^Outcome: unknown\./);
  await turn.end();
  assert.equal(readFileSync(runs, "utf8"), "run\n");
});

test("a run of steps that was interrupted is unknown, and no step of it is sent again", async (t) => {
  const { stage, model, start } = await openStage(t);
  const steps = ["Other", "Count", "Other"].map((element) => ({ tool: "click", element }));
  const run = { on: String((await stage.window()).window_id), steps };
  const first = start();
  await stage.app.command("hold");
  (await model.turn(first)).call(["run", "steps", run]);
  await stage.app.waitFor("held");
  await kill(first);
  await stage.app.command("release");

  const second = start();
  let turn = await model.turn(second);
  assert.match(turn.result("run"), /^Outcome: unknown\./);
  turn.call(["run", "steps", run], ["retry", "steps", run]);
  turn = await model.turn(second);
  assert.match(turn.result("run"), /^Outcome: unknown\./);
  assert.match(turn.result("retry"), /^Outcome: refused\.\n.*EARLIER_ACTION_UNKNOWN/);
  await turn.end();
  assert.deepEqual(await stage.app.clicks(), ["other", "count"]);
});

test("an action that cannot be recorded is refused", async (t) => {
  const { stage, model, start, session } = await openStage(t);
  const worker = start();
  const seen = await look(stage, model, worker, await model.turn(worker));
  await until("pi has saved the look", () => readFileSync(session, "utf8").includes('"toolResult"'));
  rmSync(session);
  symlinkSync("/dev/full", session);
  seen.call(["click", "click", seen.aim("Count")]);
  const last = await model.turn(worker);
  assert.match(last.result("click"), /^Outcome: refused\.\n.*STATE_UNAVAILABLE.*ENOSPC/);
  assert.deepEqual(await stage.app.clicks(), []);
});

test("a turn that the person aborts leaves its action unknown, and the next unsent", async (t) => {
  const { stage, model, startForCommands, entries } = await openStage(t);
  const worker = startForCommands();
  worker.child.stdin.write(`${JSON.stringify({ type: "prompt", message: "Go on." })}\n`);
  const seen = await look(stage, model, worker, await model.turn(worker));
  seen.call(["press", "press", { ...seen.aim("Canvas"), duration_ms: 10_000 }], ["copy", "clipboard_write", { text: "a" }]);
  await stage.app.waitFor("press");
  worker.child.stdin.write(`${JSON.stringify({ type: "abort" })}\n`);
  await worker.waitFor("the turn has ended", (lines) => lines.some((line) => line.includes('"agent_end"')));
  await stage.app.waitFor("release");
  const results = entries().map(({ message }) => message).filter((message) => message?.role === "toolResult");
  assert.deepEqual(results.map(({ details, isError }) => [details.outcome, isError]), [[undefined, false], ["unknown", true], ["refused", true]]);
  assert.equal((await stage.desktop({ op: "clipboard-read" })).data.present, false);
});

test("the page's extension gives the model the tools, the rules, pictures and loose arguments", async (t) => {
  const { stage, model, start } = await openStage(t);
  mkdirSync(join(stage.folder, "node_modules"));
  symlinkSync(ROOT, join(stage.folder, "node_modules/desktop-tools"));
  writeFileSync(join(stage.folder, "desktop.ts"), example("desktopExtension"));
  const worker = start(["--no-session", "--extension", "desktop.ts"]);
  const opening = await model.turn(worker);
  const offered = opening.tools.map((tool) => tool.function).filter(({ name }) => name.startsWith("desktop_"));
  assert.deepEqual(offered.map(({ name, parameters }) => [name, parameters]), desktopTools().map(({ name, parameters }) => [name, parameters]));
  assert.equal(opening.messages[0].content.match(/Each action reports one outcome/g).length, 1);

  const seen = await look(stage, model, worker, opening);
  assert.match(JSON.stringify(seen.messages.at(-1)), /data:image\/jpeg;base64,/);
  seen.call(["click", "click", { ...seen.aim("Canvas"), point: null, kind: "Single", modifiers: "Ctrl", screenshot: "False", menu_path: "[]" }]);
  const last = await model.turn(worker);
  assert.match(last.result("click"), /^Outcome: completed\./);
  await last.end();
  assert.deepEqual((await stage.app.events("press")).map(({ mods }) => mods), [["control"]]);
});

test("the page's command installs the extension, and without a host an action is refused", async (t) => {
  const { stage, model, start } = await openStage(t);
  const env = { PATH: `${join(ROOT, "node_modules/.bin")}:${stage.env.PATH}` };
  await stage.run("sh", ["-ec", example("pi install").replace("/path/to/desktop-tools", '"$0"'), ROOT], { env });
  symlinkSync(BINARY, join(stage.folder, "desktop-tools"));
  Object.assign(stage.env, { DESKTOP_TOOLS_STATE: join(stage.folder, "state"), PATH: `${stage.folder}:${stage.env.PATH}` });
  const worker = start([]);
  (await model.turn(worker)).call(["copy", "clipboard_write", { text: "a" }]);
  const last = await model.turn(worker);
  assert.match(last.result("copy"), /^Outcome: refused\.\n.*HOST_NOT_RUNNING/);
  await last.end();
});
