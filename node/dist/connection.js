// One run of `desktop-tools-client SOCKET --serve`, and the calls that wait for it.
import { spawn } from "node:child_process";
import { DesktopError } from "./error.js";
import { HOW_TO_INSTALL } from "./locate.js";
import { fromMcp } from "./reply.js";
const LONGEST_LINE = 16 * 1024 * 1024;
const CLOSING_MS = 5000;
const KEPT_COMPLAINT = 500;
export class Connection {
    #child;
    #waiting = new Map();
    #ended;
    #lastId = 0;
    #isOpen = true;
    #hasSpoken = false;
    #neverConnected;
    #complaint = "";
    constructor(client, socket, label) {
        const env = label ? { ...process.env, DESKTOP_TOOLS_AGENT: label } : process.env;
        try {
            // The binary takes its role from this name, whatever its file is called.
            this.#child = spawn(client, [socket, "--serve"], { argv0: "desktop-tools-client", env });
        }
        catch (cause) {
            throw new DesktopError(notStarted(client, cause));
        }
        const child = this.#child;
        this.#ended = new Promise((resolve) => {
            const end = (answer) => {
                this.#isOpen = false;
                for (const id of [...this.#waiting.keys()])
                    this.#answer(id, answer);
                resolve();
            };
            child.on("error", (cause) => child.pid === undefined && end({ notSent: notStarted(client, cause) }));
            child.on("close", (status, signal) => end(this.#lastAnswer(status, signal)));
        });
        child.on("exit", () => (this.#isOpen = false));
        if (child.pid === undefined)
            this.#isOpen = false;
        else
            this.#listen();
    }
    /** One that is closed stays so. */
    get isOpen() {
        return this.#isOpen;
    }
    /** Gives a function that cancels the call, after which `onAnswer` is not called. */
    send(call, onAnswer) {
        const id = ++this.#lastId;
        this.#write({ id, ...call });
        this.#waiting.set(id, onAnswer);
        this.#holdEventLoop();
        return () => {
            if (this.#waiting.delete(id))
                this.#write({ cancel: id });
            this.#holdEventLoop();
        };
    }
    /** The end of its input makes the program cancel its calls and exit. */
    close() {
        if (this.#isOpen) {
            this.#isOpen = false;
            this.#child.stdin.end();
            const lastResort = setTimeout(() => this.#child.kill("SIGKILL"), CLOSING_MS);
            void this.#ended.then(() => clearTimeout(lastResort));
            this.#holdEventLoop();
        }
        return this.#ended;
    }
    #write(message) {
        const line = `${JSON.stringify(message)}\n`;
        if (Buffer.byteLength(line) > LONGEST_LINE) {
            throw new DesktopError({ code: "REQUEST_TOO_LARGE", message: "The request is over 16 MiB.", hint: "Send less at once." });
        }
        if (this.#isOpen)
            this.#child.stdin.write(line);
    }
    #listen() {
        const { stdin, stdout, stderr } = this.#child;
        // The program's end settles the calls that a broken pipe leaves open.
        stdin.on("error", () => void this.close());
        stderr.setEncoding("utf8").on("data", (text) => this.#note(text));
        // Not readline, which also ends a line at U+2028, and app text may hold that.
        let unfinished = "";
        stdout.setEncoding("utf8").on("data", (text) => {
            const lines = text.split("\n");
            lines[0] = unfinished + lines[0];
            unfinished = lines.pop() ?? "";
            for (const line of lines)
                this.#receive(line);
        });
        this.#holdEventLoop();
    }
    #receive(line) {
        const isFirst = !this.#hasSpoken;
        this.#hasSpoken = true;
        this.#neverConnected = undefined;
        try {
            const { id, result, error } = JSON.parse(line);
            if (typeof id === "number" && result)
                return this.#answer(id, { reply: fromMcp(result) });
            if (typeof id === "number" && error)
                return this.#answer(id, { notSent: error });
            if (isFirst && id === undefined)
                this.#neverConnected = error;
        }
        catch {
            // It is no answer, like any other line that gets here.
        }
        // The call that this line was meant for would wait for ever.
        this.#note(line);
        void this.close();
    }
    #answer(id, answer) {
        const onAnswer = this.#waiting.get(id);
        this.#waiting.delete(id);
        this.#holdEventLoop();
        onAnswer?.(answer);
    }
    #lastAnswer(status, signal) {
        if (this.#neverConnected && status === 1)
            return { notSent: this.#neverConnected };
        const said = this.#complaint.trim() && ` It said: ${this.#complaint.trim()}`;
        return { lost: `The client program ended with ${signal ?? `status ${status}`} before it answered.${said}` };
    }
    #note(text) {
        this.#complaint = (this.#complaint + text).slice(-KEPT_COMPLAINT).toWellFormed();
    }
    /** An idle client must not keep the caller's program from ending. */
    #holdEventLoop() {
        const child = this.#child;
        const method = this.#waiting.size > 0 || !this.#isOpen ? "ref" : "unref";
        for (const handle of [child, child.stdin, child.stdout, child.stderr]) {
            handle?.[method]?.();
        }
    }
}
function notStarted(client, cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    const message = `The client program of Desktop Tools, ${client}, cannot be run: ${reason}.`;
    return { code: "CLIENT_NOT_STARTED", message, hint: HOW_TO_INSTALL };
}
