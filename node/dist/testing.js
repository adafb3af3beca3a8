// For tests of an app: a private desktop, and windows whose methods throw unless the step is completed.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { resolve as absolute } from "node:path";
import { createInterface } from "node:readline";
import { text as textOf } from "node:stream/consumers";
import { createDesktop } from "./client.js";
import { DesktopError, invalid } from "./error.js";
import { findProgram, HOW_TO_INSTALL } from "./locate.js";
/** A build may take as long as the test runner allows. */
const LONGEST_LAUNCH_MS = 86_400_000;
/** A step that was refused, whose outcome is unknown, or whose check was not met. */
export class StepError extends Error {
    code;
    result;
    name = "StepError";
    constructor(
    /** That of the step's error, such as `ELEMENT_NOT_FOUND` or `CONDITION_NOT_MET`. */
    code, message, result) {
        super(message);
        this.code = code;
        this.result = result;
    }
}
/** Starts a private desktop. It ends with `stop`, or at the latest with this process. */
export async function startDesktop({ size, trace, program = findProgram() ?? "desktop-tools" } = {}) {
    const words = ["headless", "start", "--attached", `node-${randomUUID().slice(0, 8)}`];
    if (size !== undefined)
        words.push(`--size=${size}`);
    if (trace !== undefined)
        words.push(`--trace=${trace}`);
    // The binary takes its role from this name, whatever its file is called.
    const owner = spawn(program, words, { argv0: "desktop-tools", stdio: "pipe" });
    await once(owner, "spawn").catch((cause) => {
        throw new DesktopError({ code: "CLIENT_NOT_STARTED", message: `${program} cannot be run: ${cause.message}.`, hint: HOW_TO_INSTALL });
    });
    const [complaint, ended] = [textOf(owner.stderr), once(owner, "exit")];
    for await (const line of createInterface(owner.stdout))
        return new TestDesktop(owner, ended, program, JSON.parse(line));
    throw new DesktopError({ code: "HEADLESS_FAILED", message: (await complaint).trim(), hint: "Run `desktop-tools doctor`." });
}
export class TestDesktop {
    /** What `desktop-tools watch --desktop` takes. */
    name;
    /** Calls any tool, as the function from `createDesktop` does. */
    call;
    #outlined;
    #owner;
    #ended;
    /** Use `startDesktop`. */
    constructor(owner, ended, client, { name, socket }) {
        this.name = name;
        this.call = createDesktop({ client, socket });
        this.#outlined = createDesktop({ client, socket, rendering: "outline" });
        this.#owner = owner;
        this.#ended = ended;
    }
    /** Runs a program with its arguments, through no shell, and gives its first window. */
    async launch(command, { env, cwd = ".", timeout_ms = LONGEST_LAUNCH_MS } = {}) {
        const [program, ...args] = typeof command === "string" ? [] : command;
        if (!program)
            throw invalid('The command is a list of words, as in ["npm", "start"].');
        const application = program.includes("/") ? { path: absolute(cwd, program) } : { name: program };
        const variables = { PATH: process.env.PATH ?? "", ...env };
        const result = await this.call({ op: "launch", application, args, env: variables, cwd: absolute(cwd), timeout_ms });
        const { next, action, app_exit } = result.data;
        if (next && !action.error)
            return this.window(String(next.window_id));
        const fault = action.error ?? { code: "WINDOW_NOT_FOUND", message: "Its window has closed.", hint: "" };
        throw new StepError(fault.code, explain(`launch ${command.join(" ")}`, fault, app_exit), result);
    }
    /** The window with that title or id, or that app's. Each step waits briefly for it. */
    window(on) {
        return new TestWindow(this, on);
    }
    /** Runs steps in order. It throws at the first that fails, and if an app fails meanwhile. */
    async steps(...steps) {
        const result = await this.call({ op: "steps", steps });
        const { action, app_exit, steps: reports, stopped_at = steps.length - 1, window_id } = result.data;
        const step = steps[stopped_at];
        const crash = app_exit && isFailure(app_exit, steps) ? { code: "APP_NOT_FOUND", message: "The app has failed.", hint: "" } : undefined;
        const fault = reports?.[stopped_at]?.error ?? action.error ?? crash;
        if (!fault)
            return result;
        const seen = window_id ? await this.#outlined({ op: "inspect", on: String(window_id), screenshot: false }) : undefined;
        const what = step?.tool.startsWith("fill") ? "fill_password" : JSON.stringify(step);
        throw new StepError(fault.code, explain(what, fault, app_exit, seen?.outline), result);
    }
    /** What the latest launched program has printed, or the one with that window or name. */
    async output(on) {
        const result = await this.call({ op: "read", output: true, ...(on !== undefined && { on }) });
        if (result.isError)
            throw new DesktopError(result.data.error);
        return result.data.output ?? "";
    }
    /** Ends the desktop with all that runs on it. */
    async stop() {
        await Promise.all([this.call.close(), this.#outlined.close()]);
        this.#owner.stdin.destroy();
        await this.#ended;
    }
}
export class TestWindow {
    desktop;
    on;
    constructor(desktop, on) {
        this.desktop = desktop;
        this.on = on;
    }
    /** Runs any tool as a step in this window. */
    async step(step) {
        return await this.desktop.steps({ on: this.on, ...step });
    }
    async click(element, options) {
        await this.step({ tool: "click", element, ...options });
    }
    /** Replaces a field's text. */
    async type(element, text, options) {
        await this.step({ tool: "type", element, text, ...options });
    }
    async setValue(element, value, options) {
        await this.step({ tool: "set_value", element, value, ...options });
    }
    /** Presses a key or a shortcut, such as `ctrl+s`. */
    async key(key) {
        await this.step({ tool: "key", key });
    }
    async menu(...path) {
        await this.step({ tool: "menu", path });
    }
    /** Answers this dialog, or the one that this window has open. */
    async answer(options) {
        await this.step({ tool: "dialog_answer", ...options });
    }
    /** Waits until the condition holds, and throws if it does not in time. */
    async expect(condition) {
        await this.step({ tool: "wait", ...condition });
    }
    /** The window shows this text somewhere. */
    async expectText(text, options) {
        await this.expect({ until: "text_contains", text, ...options });
    }
    /** The control holds exactly this text. */
    async expectValue(element, text, options) {
        await this.expect({ until: "text_equals", element, text, ...options });
    }
}
/** An exit status is meant where a step waits for the app to quit, and SIGKILL or SIGTERM where one quits it. */
function isFailure({ signal, status }, steps) {
    if (signal)
        return !([9, 15].includes(signal) && steps.some((step) => step.tool === "quit"));
    return Boolean(status) && !steps.some((step) => step.tool === "wait" && step.until === "app_quit");
}
function explain(what, fault, exit, outline) {
    return [`${what} failed. ${fault.code}: ${fault.message}`, exit?.message, exit?.output, outline].filter(Boolean).join("\n");
}
