// The examples of docs/guides/test-your-app.md and of `desktop-tools guide`, as a new user runs them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { example } from "./page.js";
import { repository } from "./repository.js";
import { ROOT } from "./stage.js";
import { assertCompiles } from "./types.js";
import { LOGIN, User } from "./user.js";

const block = (words) => example(words, "test-your-app.md");
const TOOLS = join(ROOT, "target/tools/python/bin");

test("the guide for agents runs, and ends with a replay that passes", async (t) => {
  const user = new User(t);
  const blocks = [...(await user.tool(["guide"])).matchAll(/^```sh\n(.*?)^```$/gms)].map(([, code]) => code);
  const printed = await user.shell(blocks.join(""));
  assert.match(printed, /"output":"greeted Ada\\n"/);
  assert.match(printed, /text="Hello, Ada"\n\d+ passed, 0 skipped.$/);
});

test("four commands check an app, whose run becomes a test that CI can run", async (t) => {
  const user = new User(t);
  assert.equal(block("headless start").trim().split("\n").length, 4);
  await user.shell(block("headless start"));
  const named = `import { createDesktop } from "${ROOT}/node/dist/index.js"; console.log((await createDesktop()({ op: "windows" })).text)`;
  const list = (name, status) => user.run("node", ["--input-type=module", "-e", named], { env: { DESKTOP_TOOLS_DESKTOP: name }, status });
  assert.match((await list("Dev", 0)).output, /Greeter/);
  assert.match((await list("other", 1)).errors, /HOST_NOT_RUNNING/);
  assert.match(await user.tool(["do", "read", "--output", "--desktop", "dev"]), /greeted/);
  await user.shell(block("headless stop"));
  assert.match(readFileSync(join(user.folder, "results.xml"), "utf8"), /failures="0"/);

  const [run, makePage] = [...block("runs-on").matchAll(/run: (desktop-tools .*)/g)].map(([, command]) => command);
  writeFileSync(join(user.folder, "steps.json"), block("Without a check"));
  await user.shell(run);
  writeFileSync(join(user.folder, "steps.json"), block("Without a check").replace('"Hello, Ada"', '"Bye", "timeout_ms": 100'));
  await user.shell(run, { status: 5 });
  await user.shell(makePage);
  assert.match(readFileSync(join(user.folder, "trace.html"), "utf8"), /"ending":"unmet"/);
});

test("the Node library installs from a git URL, passes its example, and throws for what fails", async (t) => {
  const user = new User(t);
  await user.shell((await repository(user))(example("npm install git+")));
  writeFileSync(join(user.folder, "app.test.mjs"), block("startDesktop()"));
  writeFileSync(
    join(user.folder, "fails.mjs"),
    `import assert from "node:assert/strict";
     import { startDesktop } from "desktop-tools/testing";
     await assert.rejects(startDesktop({ size: "huge" }), /1280x800/);
     const desktop = await startDesktop();
     const app = await desktop.launch(${JSON.stringify(LOGIN)});
     await assert.rejects(app.click("Remove"), { code: "ELEMENT_AMBIGUOUS", message: /button "Sign in"/ });
     await assert.rejects(app.expectText("Never", { timeout_ms: 100 }), { code: "CONDITION_NOT_MET" });
     await app.click("Remove", { within: "Pears" });
     await assert.rejects(app.click("Crash"), /SIGSEGV[^]*about to crash/);
     await desktop.stop();`,
  );
  assert.match((await user.run("node", ["--test", "--test-reporter=tap", "app.test.mjs"])).output, /# pass 1/);
  await user.run("node", ["fails.mjs"]);
  assert.deepEqual([user.logged("removed"), await user.tool(["headless", "list"])], [["Pears"], ""]);
  await assertCompiles(
    user,
    `import { startDesktop } from "desktop-tools/testing";
     const app = await (await startDesktop()).launch(["a"], { env: { A: "b" } });
     await app.click("Save", { kind: "double" });
     // @ts-expect-error
     await app.step({ tool: "clack" });`,
  );
});

test("the Python package installs from a git URL, and its tests pass side by side", async (t) => {
  const user = new User(t);
  const here = await repository(user);
  // With the build tool at hand, no registry is needed.
  const offline = { PIP_NO_INDEX: "1", PIP_NO_BUILD_ISOLATION: "0", PIP_TARGET: "site", PIP_ROOT_USER_ACTION: "ignore" };
  await user.shell(`PATH=${TOOLS}:$PATH; ${here(block("pip install"))}`, { env: offline });
  const env = { PYTHONPATH: join(user.folder, "site") };
  writeFileSync(join(user.folder, "test_app.py"), block("def test_"));
  const words = ["-n", "2", "--rootdir=.", "--desktop-traces=traces", "test_app.py", "source/python/tests"];
  assert.match((await user.run(join(TOOLS, "pytest"), words, { env, patience: 180_000 })).output, /5 passed/);
  assert.equal(readdirSync(join(user.folder, "traces")).length, 3);

  const typed = `from desktop_tools import Desktop
desktop = Desktop()
title: str = desktop.tools.windows()["windows"][0]["title"]
desktop.window("A").step({"tool": "scroll", "element": "List", "direction": "down", "amount": 2})
desktop.tools.click(snapshot="s", kind="quadruple")  # type: ignore[arg-type]
`;
  await user.run(join(TOOLS, "mypy"), ["--strict", "-c", typed], { env });
});
