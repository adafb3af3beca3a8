// Every op once on a real desktop. Each request and result must also fit its declared type.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { DESKTOP_OPS, isDesktopAction } from "desktop-tools";

import { assertOutcome, ROOT, Scratch, Stage, until } from "./stage.js";
import { assertCompiles } from "./types.js";

const TRAY = `<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array"><value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>`;

const calls = [];

/** Gives the stage, and a function that records a call and asserts its outcome. */
async function open(t) {
  const stage = await Stage.open(t);
  async function call(op, given = {}, outcome = "completed") {
    const request = { op, ...given };
    const result = await stage.desktop(request);
    calls.push({ request, result });
    if (isDesktopAction(request)) assertOutcome(result, outcome);
    else assert.deepEqual([result.isError, result.outcome], [false, undefined], result.text);
    return result.data;
  }
  return { stage, app: stage.app, call };
}

test("looking, the pointer and text", async (t) => {
  const { stage, app, call } = await open(t);
  const { pid, window } = await stage.look();
  const on = async (label, op, given, outcome) => call(op, { ...(await stage.look()).aim(label), ...given }, outcome);
  const within = async (op, given) => call(op, { snapshot: (await stage.look()).snapshot, ...given });
  const state = () => app.command("state");

  assert((await call("apps")).apps.some((row) => row.pid === pid));
  assert.equal((await call("windows", { pid })).windows[0].target.window_id, window);
  assert.equal((await call("screen")).display.pixel_width, 1366);
  assert((await call("inspect", { pid, window })).ui_elements.some(({ label }) => label === "Count"));
  assert.match((await call("read", { pid, window })).text, /Row 100/);
  await on("Count", "click", { expect: { until: "text_contains", text: "Count: 1" } });
  assert.deepEqual(await app.clicks(), ["count"]);
  const appears = { until: "element_appears", pid, window, element: { role: "staticText", title: "Count: 1" } };
  assert.equal((await call("wait", appears)).status, "matched");

  const steps = [{ tool: "type", element: "Name", text: "Bea" }, { tool: "wait", until: "text_equals", element: "Name", text: "Bea" }];
  assert.deepEqual((await call("steps", { on: String(window), steps })).steps.map(({ outcome }) => outcome), ["completed", "completed"]);
  assert.equal((await state()).name, "Bea");

  await on("Name", "type", { text: "Ada" });
  await on("Name", "select", { text: "da" });
  await within("insert", { text: "nna" });
  await within("key", { key: "backspace" });
  await on("Express", "set-value", { value: true });
  await on("List", "scroll", { direction: "down", amount: 2 });
  await app.waitFor("scrolled");
  // Filling one takes a person's click, so only the refusal is seen here.
  assert.equal((await on("Name", "fill-password", { text: "secret" }, "refused")).action.error.code, "FILL_REFUSED");
  assert.deepEqual([(await state()).name, (await state()).express], ["Ann", true]);

  await on("Canvas", "press", { duration_ms: 50, button: "right" });
  await within("drag", { from: { x: 0.6, y: 0.6 }, to: { x: 0.9, y: 0.9 }, duration_ms: 50 });
  assert.deepEqual((await app.events("release")).map(({ button }) => button), [3, 1]);
  const motions = (await app.events("motion")).length;
  await on("Canvas", "hover");
  assert((await app.events("motion")).length > motions);

  await call("clipboard-write", { text: "copied" });
  assert.equal((await call("clipboard-read")).text, "copied");
  await app.command("focus", { control: "notes" });
  await app.command("paste_now");
  await until("the app has pasted", async () => (await state()).notes === "copied");
});

test("menus, dialogs and tables", async (t) => {
  const { stage, app, call } = await open(t);
  await app.command("form", { rows: 3 });
  const look = () => stage.look(stage.desktop, "Form");
  await call("element-action", { ...(await look()).aim("Volume"), action: "AXIncrement" });
  assert.equal((await app.command("form_state")).volume, 1);

  const { pid, window, snapshot, id, aim } = await look();
  const { rows } = await call("read", { pid, window, table: true, scope: aim("Orders") });
  await call("set-cell", { snapshot, pid, window, table: id("Orders"), row: rows[1].element, column: 2, value: true });
  await app.waitFor("cell", { row: 1, column: 2, value: true });

  const target = await stage.window("Form");
  assert((await call("menus", { target })).menus.some(({ path }) => path.join() === "View,Rename…"));
  await call("menu", { target, path: ["View", "Rename…"] });
  await call("wait", { until: "dialog_appears", pid, timeout_ms: 45_000 });
  assert.equal((await call("dialog", { target })).text_fields[0].value, "old");
  await call("dialog-answer", { target, button: "OK" });
  await app.waitFor("answered", { value: "old" });
});

test("a block of a sheet", async (t) => {
  const { stage, call } = await open(t);
  const calc = await stage.fixture("calc.py");
  const { snapshot, pid, window } = await stage.look(stage.desktop, (await call("windows", { pid: calc.pid })).windows[0].title);
  await call("set-cells", { snapshot, at: "A1", rows: [["Apples", 3, true], [null, "=B1*2"]] });
  assert.equal((await calc.command("state", { cell: "B2" })).text, "6");
  assert.deepEqual((await call("read", { pid, window, range: "A2:B2" })).formulas, [{ cell: "B2", formula: "=B1*2" }]);
});

test("windows, workspaces and apps", async (t) => {
  const { stage, app, call } = await open(t);
  const { pid, process_start_identity_decimal, window_id } = await stage.window();
  const onApp = (op) => call(op, { target: { pid, process_start_identity_decimal } });
  const onWindow = async (op, given) => call(op, { target: await stage.window(), ...given });
  const shown = async () => (await stage.run("xwininfo", ["-id", String(window_id), "-stats", "-wm"])).output;
  const root = async (name) => Number(/(\w+)$/.exec((await stage.run("xprop", ["-root", name])).output)[1]);

  await onWindow("move", { position: { x: 40, y: 70 } });
  await onWindow("resize", { size: { width: 700, height: 500 } });
  assert.match(await shown(), /X: +40\n.*Y: +70\n[^]*Width: 700\n *Height: 500\n/);
  await onWindow("maximize");
  assert.match(await shown(), /Maximized Horz/);
  await onWindow("fullscreen", { enabled: true });
  assert.match(await shown(), /Fullscreen/);
  await onWindow("fullscreen", { enabled: false });
  for (const [away, back] of [[() => onWindow("minimize"), () => onWindow("restore")], [() => onApp("hide"), () => onApp("unhide")]]) {
    await away();
    assert.match(await shown(), /IsUnMapped/);
    await back();
    assert.match(await shown(), /IsViewable/);
  }

  const { displays } = await call("spaces");
  const title = (await call("dock")).items.find(({ is_running }) => is_running).title;
  for (const bringBack of [() => onApp("activate"), () => onWindow("focus"), () => call("dock", { title })]) {
    await call("switch-space", { space_id: displays[0].spaces[1].space_id });
    assert.equal(await root("_NET_CURRENT_DESKTOP"), 1);
    await bringBack();
    assert.equal(await root("_NET_ACTIVE_WINDOW"), window_id);
  }
  await call("system-key", { key: "f7" }, "unknown");
  await app.waitFor("key_down", { key: "f7" });

  await stage.run("setxkbmap", ["us,de"]);
  assert.deepEqual((await call("input-source")).sources.map(({ id }) => id), ["us", "de"]);
  assert.equal((await call("input-source", { select: "de" })).action.current, "de");

  const [path, opened] = [join(stage.folder, "viewer"), join(stage.folder, "opened")];
  writeFileSync(path, `#!/bin/sh\necho "$$ $1" >"${opened}"\nexec xterm -e sleep 600\n`, { mode: 0o700 });
  const viewer = () => readFileSync(opened, "utf8").trim().split(" ");
  const launched = await call("launch", { application: { path } });
  await call("quit", { target: launched.action.application.target });
  await until("it has ended", () => !existsSync(`/proc/${viewer()[0]}/exe`));
  await call("open", { item: { path: opened }, application: { path } });
  assert.equal(viewer()[1], opened);

  await onWindow("close");
  await app.ended;
});

test("the tray and notifications", async (t) => {
  const { stage, call } = await open(t);
  const settings = join(stage.folder, ".config/xfce4/xfconf/xfce-perchannel-xml");
  mkdirSync(settings, { recursive: true });
  writeFileSync(join(settings, "xfce4-panel.xml"), TRAY);
  // Its handler for SIGTERM can deadlock.
  stage.start("xfce4-panel", ["--sm-client-disable"], { endSignal: "SIGKILL" });
  await until("there is a tray", async () => !(await stage.desktop({ op: "menubar-items" })).isError);
  const backup = await stage.fixture("status_item.py");
  const item = await until("its item is shown", async () => (await call("menubar-items")).items.find(({ pid }) => pid === backup.pid));
  await call("menubar-click", { target: item.target, menu_path: ["Back Up Now"] });
  await backup.waitFor("menu", { item: "Back Up Now" });

  // The bus might start another one that is installed.
  const service = readFileSync("/usr/share/dbus-1/services/org.xfce.xfce4-notifyd.Notifications.service", "utf8");
  stage.start(/^Exec=(.*)/m.exec(service)[1], []);
  await stage.start("gdbus", ["wait", "--session", "org.freedesktop.Notifications"]).ended;
  const sender = stage.start("notify-send", ["--expire-time=0", "--action=later=Later", "Lunch?"]);
  const { id } = await until("it is shown", async () => (await call("notifications")).notifications[0]);
  await call("notification-action", { id, action: "Later" });
  await sender.waitFor("the sender is told", (lines) => lines.includes("later"));
});

test("that was all 50, and they fit their types", async (t) => {
  assert.equal(DESKTOP_OPS.length, 50);
  assert.deepEqual(DESKTOP_OPS.filter((op) => !calls.some(({ request }) => request.op === op)), []);
  const scratch = new Scratch(t);
  mkdirSync(join(scratch.folder, "node_modules"));
  symlinkSync(ROOT, join(scratch.folder, "node_modules/desktop-tools"));
  const lines = calls.flatMap(({ request, result: { image, ...result } }) => [
    `(${JSON.stringify(request)}) satisfies DesktopRequest;`,
    `(${JSON.stringify({ ...result, text: "", image: image && { ...image, data: "" } })}) satisfies DesktopResult<"${request.op}">;`,
  ]);
  await assertCompiles(scratch, ['import type { DesktopRequest, DesktopResult } from "desktop-tools/protocol";', ...lines].join("\n"));
});
