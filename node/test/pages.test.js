// The trace page and the live view, in Chromium. Screenshots go to target/tmp/pages.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";

import { chromium } from "playwright-core";

import { ROOT, until } from "./stage.js";
import { LOGIN, User } from "./user.js";

const MARKUP = '</script><img src=x onerror="document.title=1">';

/** A page that fails the test on any error, and on any request but those to `allowed`. */
async function open(t, allowed) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const faults = [];
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(allowed) || request.url().startsWith("data:") || faults.push(request.url()));
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  page.save = (name) => page.screenshot({ path: join(ROOT, "target/tmp/pages", `${name}.png`) });
  await page.goto(allowed);
  return page;
}

async function withApp(t, ...options) {
  const user = new User(t);
  await user.tool(["headless", "start", "check", "--size", "800x600", ...options]);
  user.env.DESKTOP_TOOLS_DESKTOP = "check";
  await user.tool(["do", "launch", "--", ...LOGIN]);
  user.act = (tool, flags, status = 0) => user.tool(["do", tool, "--on", "Login", ...flags], { status });
  return user;
}

test("the trace page shows failures first, marks targets, keeps text as text, and works by keyboard", async (t) => {
  const user = await withApp(t, "--trace", "trace");
  await user.act("type", ["--element", "Name", "--text", MARKUP]);
  const button = JSON.parse(await user.act("inspect", ["--json"])).ui_elements.find((it) => it.label === "Sign in").bounds;
  const { bounds } = JSON.parse(await user.tool(["do", "windows", "--json"])).windows[0].target;
  await user.act("click", ["--element", "Sign in"]);
  await user.act("click", ["--element", "Remove"], 3);
  await user.act("wait", ["--until", "text_contains", "--text", "Never", "--timeout-ms", "100"], 5);
  await user.shell("desktop-tools headless stop check; desktop-tools trace html trace");

  const page = await open(t, `file://${user.folder}/trace.html`);
  const [heading, step] = [page.locator("#step h2"), page.locator("#step")];
  assert.match(await page.locator("#summary").innerText(), /^7 steps, 2 failures/);
  assert.match(await step.innerText(), /click Remove[^]*refused[^]*ELEMENT_AMBIGUOUS/);
  await page.save("failure");
  await page.keyboard.press("f");
  assert.match(await heading.innerText(), /wait text_contains/);
  for (let count = 0; count < 2; count++) await page.keyboard.press("ArrowUp");
  assert.match(await page.getByRole("option", { selected: true }).innerText(), /click Sign in/);
  const shown = await step.innerText();
  assert(shown.includes("evidence: app acknowledged") && shown.includes(`signed in with  ${MARKUP}`), shown);
  assert.match(shown, /− elem_\d+ staticText "Signed out"[^]*\+ elem_\d+ staticText "Welcome, <\/script>/);
  assert.deepEqual([await page.title(), await page.locator("img").count()], ["Desktop Tools trace", 2]);
  const [picture, mark] = [await page.locator("img").first().boundingBox(), await page.locator(".mark").boundingBox()];
  assert(Math.abs((mark.y - picture.y) / picture.height - (button[1] - bounds.y) / bounds.height) < 0.01);
  const background = () => page.locator("body").evaluate((body) => globalThis.getComputedStyle(body).backgroundColor);
  const light = await background();
  await page.save("light");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.save("dark");

  const events = join(user.folder, "trace/events.jsonl");
  const [header, ...lines] = readFileSync(events, "utf8").trimEnd().split("\n");
  writeFileSync(events, [header, ...Array(150).fill(lines).flat(), ""].join("\n"));
  await user.tool(["trace", "html", "trace"]);
  await page.reload();
  assert.match(await page.locator("#summary").innerText(), /^1050 steps, 300 failures/);
  await page.keyboard.press("End");
  assert.match(await heading.innerText(), /^1050\. wait/);
  await page.save("long");
});

async function watch(user) {
  const watching = user.start("desktop-tools", ["watch"]);
  return { watching, address: await watching.waitFor("its address", (lines) => lines[0]) };
}

test("the live view shows calls, and while the person has taken over the agent has nothing", async (t) => {
  const user = await withApp(t, "--trace", "trace");
  const { watching, address } = await watch(user);
  const page = await open(t, address);
  await page.getByText("The agent is in control.").waitFor();
  const screen = page.locator("#screen");
  const pixels = () => screen.evaluate((canvas) => (canvas.width === 800 ? canvas.toDataURL() : undefined));
  const first = await until("the screen shows", pixels);
  await user.act("click", ["--element", "Remove", "--within", "Apples"]);
  await page.getByRole("option", { name: /click Remove within Apples/ }).waitFor();
  await until("the screen has changed", async () => (await pixels()) !== first);
  const controls = JSON.parse(await user.act("inspect", ["--json"])).ui_elements;
  await page.save("live");

  const click = async (label) => {
    const [[x, y, width, height], box] = [controls.find((it) => it.label === label).bounds, await screen.boundingBox()];
    await screen.click({ position: { x: ((x + width / 2) * box.width) / 800, y: ((y + height / 2) * box.height) / 600 } });
  };
  await click("Sign in");
  const peeking = user.act("wait", ["--until", "text_contains", "--text", "Welcome"], 1);
  await page.getByRole("option", { name: /wait text_contains/ }).waitFor();
  await page.getByRole("button", { name: "Take over" }).click();
  await page.getByText("The agent is paused").waitFor();
  await click("Name");
  await page.keyboard.type("Zoë X!");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Tab");
  await page.keyboard.insertText("Pä55 wörd€");
  await click("Sign in");
  await until("the app has the login", () => user.logged("signed_in").length);
  assert.deepEqual([user.logged("signed_in"), user.logged("password")], [["Zoë X"], ["Pä55 wörd€"]]);
  await page.save("taken");
  for (const words of [["windows"], ["screen"], ["clipboard_read"], ["read", "--output"], ["inspect", "--on", "Login"]]) {
    assert.match(await user.tool(["do", ...words], { status: 1 }), /^\{"error":\{"code":"PAUSED"[^\n]*$/);
  }
  await user.act("click", ["--element", "Remove"], 3);
  assert.doesNotMatch(await peeking, /Zoë/);

  await page.reload();
  await page.getByText("The agent is paused").waitFor();
  await user.tool(["do", "windows"], { status: 1 });
  await page.keyboard.press("Shift+Escape");
  await page.keyboard.press("Enter");
  await page.getByText("The agent is in control.").waitFor();
  assert.match(await user.act("inspect", []), /Welcome, Zoë X/);
  assert.doesNotMatch(await user.act("read", ["--output"]), /wörd/);
  assert.deepEqual(user.logged("removed"), ["Apples"]);

  await user.tool(["headless", "stop", "check"]);
  const recorded = readFileSync(join(user.folder, "trace/events.jsonl"), "utf8");
  assert(!recorded.includes("wörd") && recorded.includes("A person took over"));
  await watching.ended;
  await page.getByText("The connection has ended.").waitFor();
});

test("a request without the token or from elsewhere gets nothing, and without a viewer nothing runs", async (t) => {
  const user = await withApp(t);
  const { watching, address } = await watch(user);
  const { port, search, origin } = new URL(address);
  const ask = async (path, headers = {}, host = "127.0.0.1") => {
    const request = get({ host, port, path, headers, agent: false });
    const [answer, socket] = await Promise.race([once(request, "response"), once(request, "upgrade")]);
    (socket ?? answer).destroy();
    return answer.statusCode === 403 ? `403 ${answer.headers["content-length"]}` : answer.statusCode;
  };
  const upgrade = { Connection: "Upgrade", Upgrade: "websocket", "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==" };
  assert.deepEqual([await ask(`/${search}`), await ask(`/live${search}`, { ...upgrade, Origin: origin })], [200, 101]);
  for (const [path, headers] of [
    ["/"],
    ["/?token="],
    [`/${search.slice(0, -1)}`],
    [`/${search}`, { Origin: "http://other.example" }],
    [`/${search}`, { Host: `other.example:${port}` }],
    ["/live", { ...upgrade, Origin: origin }],
    [`/live${search}`, upgrade],
    [`/live${search}`, { ...upgrade, Origin: "http://127.0.0.1:1" }],
    [`/live${search}`, { ...upgrade, Origin: "null" }],
  ]) {
    assert.equal(await ask(path, headers), "403 0", `${path} ${JSON.stringify(headers)}`);
  }
  await assert.rejects(ask(`/${search}`, {}, "127.0.0.2"), { code: "ECONNREFUSED" });

  const threads = () => readdirSync(`/proc/${watching.child.pid}/task`);
  await until("only the threads that wait are left", () => threads().length === 4);
  const states = () => threads().map((id) => readFileSync(`/proc/${watching.child.pid}/task/${id}/status`, "utf8").match(/^(State|voluntary).*/gm));
  const before = await until("all of them sleep", () => states().every(([state]) => state.includes("sleeping")) && states());
  await user.act("click", ["--element", "Sign in"]);
  assert.deepEqual(states(), before);
  watching.child.kill("SIGINT");
  await watching.ended;
  await assert.rejects(ask(`/${search}`), { code: "ECONNREFUSED" });
});
