// A private desktop with the GTK 3 fixture, whose own log judges every action.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { createDesktop } from "desktop-tools";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BINARY = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/desktop-tools");
export const BUN = join(ROOT, "node_modules/.bin/bun");
export const TITLE = "GTK 3 fixture";
const PATIENCE_MS = 60_000;

/** Waits until `probe` gives a value. Only a failing test waits long. */
export async function until(what, probe) {
  const end = Date.now() + PATIENCE_MS;
  for (;;) {
    const value = await probe();
    if (value) return value;
    assert(Date.now() < end, `gave up waiting until ${what}`);
    await pause(10);
  }
}

/** A scratch folder, and programs that inherit only `PATH`. All end with the test. */
export class Scratch {
  #children = [];
  #desktops = [];

  constructor(t) {
    // Not under TMPDIR, which may be too long for a socket.
    this.folder = mkdtempSync("/tmp/desk-node-");
    this.env = { PATH: process.env.PATH, HOME: this.folder, LANG: "C.UTF-8", PYTHONDONTWRITEBYTECODE: "1", DO_NOT_TRACK: "1" };
    t.after(async () => {
      await Promise.all(this.#desktops.map((desktop) => desktop.close()));
      for (const { child, ended, endSignal } of this.#children.reverse()) {
        child.kill(endSignal);
        await ended.catch(() => {});
      }
      rmSync(this.folder, { recursive: true, force: true });
    });
  }

  start(program, words, { env, cwd = this.folder, endSignal = "SIGTERM" } = {}) {
    const child = spawn(program, words, { cwd, env: { ...this.env, ...env } });
    const running = { child, endSignal, lines: [], errors: "", ended: once(child, "exit") };
    createInterface(child.stdout).on("line", (line) => running.lines.push(line));
    child.stderr.on("data", (text) => (running.errors += text));
    running.waitFor = (what, probe) =>
      until(what, () => {
        const value = probe(running.lines);
        assert(value || !child.stdout.readableEnded, `${program} ended before ${what}: ${running.errors}`);
        return value;
      });
    this.#children.push(running);
    return running;
  }

  /** Runs a program to its end, which must be with `status`. */
  async run(program, words, { status = 0, patience = PATIENCE_MS, ...options } = {}) {
    const running = this.start(program, words, options);
    running.child.stdin.end();
    const [found] = await once(running.child, "close", { signal: AbortSignal.timeout(patience) });
    const output = running.lines.join("\n");
    assert.equal(found, status, `${program} ${words.join(" ")}\n${output}\n${running.errors}`);
    return { output, errors: running.errors };
  }

  connect(config) {
    const desktop = createDesktop({ client: BINARY, socket: this.socket ?? join(this.folder, "none.sock"), ...config });
    this.#desktops.push(desktop);
    return desktop;
  }
}

export class Stage extends Scratch {
  static async open(t, prepare = () => {}) {
    const stage = new Stage(t);
    prepare(stage);
    const headless = stage.start(BINARY, ["headless"]);
    await headless.waitFor("the desktop is ready", (lines) => lines.some((line) => line.includes("GSETTINGS_BACKEND")));
    const exported = headless.lines.map((line) => /^export (\w+)=(.*)$/.exec(line)).filter(Boolean);
    Object.assign(stage.env, Object.fromEntries(exported.map(([, name, value]) => [name, value])));
    stage.socket = join(stage.env.DESKTOP_TOOLS_STATE, "desktop.sock");
    stage.desktop = stage.connect();
    stage.app = await stage.fixture("gtk3.py");
    return stage;
  }

  async fixture(script) {
    const app = new App(this.start("/usr/bin/python3", [join(ROOT, "crates/testkit/fixtures", script)]));
    app.pid = (await app.waitFor("ready")).pid;
    return app;
  }

  /** Another host on this desktop, with a state folder of its own. */
  async host(state) {
    const env = { DESKTOP_TOOLS_STATE: state };
    const host = this.start(BINARY, ["host", "--allow-all"], { env });
    await until("the host answers", async () => (await this.start(BINARY, ["status"], { env }).ended)[0] === 0);
    return host;
  }

  async window(title = TITLE, desktop = this.desktop) {
    return until(`${title} is shown`, async () => {
      const { data } = await desktop({ op: "windows" });
      return data.windows.find((window) => window.title === title)?.target;
    });
  }

  /** A fresh snapshot, and `aim(label)` for the arguments that name one of its controls. */
  async look(desktop = this.desktop, title = TITLE) {
    const { pid, window_id: window } = await this.window(title, desktop);
    const seen = await desktop({ op: "inspect", pid, window });
    assert.equal(seen.isError, false, seen.text);
    const snapshot = seen.data.snapshot_id;
    const id = (label) => seen.data.ui_elements.find((element) => element.label === label).id;
    return { ...seen, pid, window, snapshot, id, aim: (label) => ({ snapshot, element: id(label) }) };
  }

  /** The running `--serve` programs that this process started for the stage's socket. */
  clientPids() {
    return readdirSync("/proc").filter((pid) => {
      try {
        const words = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
        const isOurs = readFileSync(`/proc/${pid}/status`, "utf8").includes(`\nPPid:\t${process.pid}\n`);
        return isOurs && words[1] === this.socket && words[2] === "--serve";
      } catch {
        return false;
      }
    }).map(Number);
  }

  /** The entries of the host's activity log. */
  async log() {
    const { output } = await this.run(BINARY, ["log"]);
    return output.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  }
}

/** The protocol is that of `crates/testkit/fixtures/common.py`. */
class App {
  #running;
  #commands = 0;

  constructor(running) {
    this.#running = running;
  }

  get ended() {
    return this.#running.ended;
  }

  async command(name, fields = {}) {
    const index = this.#commands++;
    this.#running.child.stdin.write(`${JSON.stringify({ do: name, ...fields })}\n`);
    const answer = await this.#running.waitFor(`it has done ${name}`, () => this.#said().filter((line) => line.ack)[index]);
    assert.equal(answer.error, undefined);
    return answer;
  }

  waitFor(event, fields = {}) {
    const matches = (line) => Object.entries({ event, ...fields }).every(([name, value]) => line[name] === value);
    return this.#running.waitFor(`it logs ${event}`, () => this.#said().find(matches));
  }

  /** All of that name, once the app has emptied its queue. */
  async events(event) {
    await this.command("sync");
    return this.#said().filter((line) => line.event === event);
  }

  async clicks() {
    return (await this.events("clicked")).map(({ control }) => control);
  }

  #said() {
    return this.#running.lines.map((line) => JSON.parse(line));
  }
}

export function assertOutcome(result, outcome, code) {
  assert.deepEqual([result.outcome, result.data.action?.outcome, result.isError], [outcome, outcome, outcome !== "completed"], result.text);
  if (code) assert.equal(result.data.action.error.code, code, result.text);
  return result;
}
