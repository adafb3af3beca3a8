// The package as its users get it, in a folder outside the checkout, by the commands of docs/guides/node.md.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { example } from "./page.js";
import { repository } from "./repository.js";
import { BINARY, BUN, ROOT, Scratch, Stage, TITLE, until } from "./stage.js";
import { assertCompiles } from "./types.js";

const LAUNCHER = join(ROOT, "node/dist/desktop-tools-mcp.js");

for (const [source, command] of [["a git URL", "npm install git+"], ["npm pack", "npm pack"]]) {
  test(`from ${source}: it installs alone, and clicks once on Node and once on Bun`, async (t) => {
    const stage = await Stage.open(t);
    const here = await repository(stage);
    await stage.run("sh", ["-ec", here(example(command))]);
    assert.deepEqual(readdirSync(join(stage.folder, "node_modules")).filter((name) => !name.startsWith(".")), ["desktop-tools"]);
    assert(!existsSync(join(stage.folder, "node_modules/desktop-tools/crates")));

    writeFileSync(join(stage.folder, "click.mjs"), example("process.argv"));
    assert.equal((await stage.run("node", ["click.mjs", TITLE, "Count"])).output, "completed");
    assert.deepEqual(await stage.app.clicks(), ["count"]);
    assert.equal((await stage.run(BUN, ["click.mjs", TITLE, "Other"])).output, "completed");
    assert.deepEqual(await stage.app.clicks(), ["count", "other"]);

    writeFileSync(join(stage.folder, "tools.mjs"), example("desktopRequest"));
    assert.match((await stage.run("node", ["tools.mjs"])).output, new RegExp(`"title":"${TITLE}"`));
  });
}

test("the installed types need no other package, and catch mistakes", async (t) => {
  const scratch = new Scratch(t);
  await scratch.run("sh", ["-ec", (await repository(scratch))(example("npm pack"))]);
  await assertCompiles(
    scratch,
    `import { createDesktop } from "desktop-tools";
     import type { DesktopOutcome, DesktopRequest, DesktopResult, DesktopWindowTarget } from "desktop-tools/protocol";
     import { desktopRequest } from "desktop-tools/tools";
     const desktop = createDesktop({ client: "c", socket: "s", deadline: 1 });
     const listed = await desktop({ op: "windows" }, AbortSignal.timeout(1));
     if (listed.isError) throw new Error(listed.data.error.hint);
     const target: DesktopWindowTarget = listed.data.windows[0].target;
     const outcome: DesktopOutcome = (await desktop({ op: "close", target })).outcome;
     const request: DesktopRequest = desktopRequest("desktop_apps", {});
     const result: DesktopResult = await desktop(request);
     console.log(outcome, result.outcome, result.text, result.image?.mimeType);
     // @ts-expect-error
     await desktop({ op: "clack" });
     // @ts-expect-error
     await desktop({ op: "click", element: "e" });
     // @ts-expect-error
     await desktop({ op: "click", snapshot: "s", kind: "quadruple" });
     // @ts-expect-error
     await desktop({ op: "apps", pid: 1 });
     // @ts-expect-error
     (await desktop({ op: "apps" })).data.windows;`,
  );
});

test("npx hands an MCP client to the running host's own program, in the agent's name", async (t) => {
  const stage = await Stage.open(t);
  const here = await repository(stage);
  const { command, args } = JSON.parse(here(example("mcpServers"))).mcpServers["desktop-tools"];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: stage.env, cwd: stage.folder }));
  try {
    assert.equal((await client.listTools()).tools.length, 50);
    // A snapshot belongs to its agent, so this click works only if the launcher does not count as one.
    const clicked = await client.callTool({ name: "desktop_click", arguments: (await stage.look()).aim("Count") });
    assert.equal(clicked.content[0].text, "Outcome: completed.");
  } finally {
    await client.close();
  }
  assert.deepEqual(await stage.app.clicks(), ["count"]);
});

for (const runtime of [process.execPath, BUN]) {
  test(`the launcher on ${basename(runtime)} finds the server, or says how to get one`, async (t) => {
    const scratch = new Scratch(t);
    const bin = join(scratch.folder, "bin");
    const launch = (words, status) => scratch.run(runtime, [LAUNCHER, ...words], { status, env: { PATH: bin } });
    const missing = await launch([], 1);
    assert.match(missing.errors, /not installed\. Install its \.deb/);
    assert.equal(missing.output, "");
    assert.match((await launch(["--client", bin], 1)).errors, /bin cannot be run/);
    assert.match((await launch(["--client"], 2)).errors, /needs the path/);
    assert.match((await launch(["--contract", `--client=${BINARY}`], 0)).output, /desktop_click/);

    // A link that leads nowhere is what an uninstalled host leaves.
    const state = join(scratch.folder, ".local/state/desktop-tools");
    for (const folder of [bin, state]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    symlinkSync(join(scratch.folder, "gone"), join(state, "desktop-client"));
    symlinkSync(BINARY, join(bin, "desktop-tools"));
    assert.match((await launch(["--contract"], 0)).output, /desktop_click/);
    assert.match((await launch(["--colour"], 2)).errors, /--colour/);
  });
}

test("the launcher finds the program inside an installed app", async (t) => {
  const scratch = new Scratch(t);
  const programs = join(scratch.folder, "Applications/Desktop Tools.app/Contents/MacOS");
  mkdirSync(programs, { recursive: true });
  writeFileSync(join(programs, "desktop-tools"), "#!/bin/sh\necho in the app\n", { mode: 0o755 });
  assert.match((await scratch.run(process.execPath, [LAUNCHER], { env: { PATH: "" } })).output, /in the app/);
});

test("the server ends with its launcher", async (t) => {
  const scratch = new Scratch(t);
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    const launcher = scratch.start(process.execPath, [LAUNCHER, "--client", BINARY]);
    const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
    launcher.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: hello })}\n`);
    await launcher.waitFor("the server answers", (lines) => lines.length);
    launcher.child.kill(signal);
    await until("nothing holds its output open", () => launcher.child.stdout.readableEnded);
  }
});
