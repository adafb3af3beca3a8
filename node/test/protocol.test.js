import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

import * as protocol from "desktop-tools/protocol";
import { desktopRequest, desktopToolRules, desktopTools } from "desktop-tools/tools";

import { BINARY, ROOT, Scratch } from "./stage.js";

test("/protocol runs with nothing but the language", () => {
  const source = readFileSync(join(ROOT, "node/dist/protocol.js"), "utf8").replace(/^export (const|function) /gm, "$1 ");
  assert.equal(runInNewContext(`${source}; [DESKTOP_OPS.length, isDesktopAction({ op: "click" }), isDesktopKey("f5")].join()`), "50,true,true");
});

test("requests are told apart as the host does", () => {
  const kind = (request) => [protocol.isDesktopAction(request), protocol.isDesktopManagement(request)];
  for (const read of [{ op: "apps" }, "clipboard-read", { op: "dock" }, { op: "input-source", select: null }, { op: "clack" }]) {
    assert.deepEqual(kind(read), [false, false]);
  }
  for (const input of [{ op: "click" }, "desktop_set_value"]) assert.deepEqual(kind(input), [true, false]);
  for (const other of [{ op: "Quit" }, "dock", { op: "dock", title: "Files" }]) assert.deepEqual(kind(other), [true, true]);
});

test("keys are known in the spellings that the host takes", () => {
  const keys = ["a", " ", "é", "🙂", "Return", "Page Down", "F20", "keypad0", "volume_up", "esc"];
  assert.deepEqual([...keys, "", "ab", "f21", "\0", "\ud83d", 5].filter(protocol.isDesktopKey), keys);
  assert(protocol.DESKTOP_SYSTEM_KEYS.includes("play_pause") && !protocol.DESKTOP_KEYS.includes("mute"));
});

test("/tools has the definitions and rules that an MCP client gets", async (t) => {
  const { tools, instructions } = JSON.parse((await new Scratch(t).run(BINARY, ["mcp", "--contract"])).output);
  assert.deepEqual(
    desktopTools().map(({ name, description, parameters, readOnly }) => [name, description, parameters, readOnly]),
    tools.map(({ name, description, inputSchema, annotations }) => [name, description, inputSchema, annotations?.readOnlyHint ?? false]),
  );
  assert.equal(desktopToolRules(), instructions);
  assert.match(desktopToolRules("Notes"), /in Notes\.$/);
  assert.match(desktopTools({ place: "the test machine", app: "Notes" })[0].description, /on the test machine\. Notes provides/);
});

test("a model's call becomes a request, and cannot name another op", () => {
  assert.deepEqual(desktopRequest("desktop_set_value", '\ufeff{"value": 1}\r\n'), { op: "set-value", value: 1 });
  for (const nothing of [undefined, null, "", {}]) assert.deepEqual(desktopRequest("apps", nothing), { op: "apps" });
  for (const given of [{ op: "quit" }, "{", [], 7]) assert.throws(() => desktopRequest("desktop_apps", given), { code: "INVALID_ARGUMENTS" });
  assert.throws(() => desktopRequest("bash", {}), { code: "UNKNOWN_TOOL" });
});
