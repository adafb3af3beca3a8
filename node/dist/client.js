import { resolve as absolute } from "node:path";
import { Connection } from "./connection.js";
import { DesktopError, invalid } from "./error.js";
import { findProgram, usualSocket } from "./locate.js";
import { foldName, isDesktopAction } from "./protocol.js";
import { unknown } from "./reply.js";
import { checkJson, isRecord, requireOp, toolName } from "./request.js";
const OPTIONS = ["client", "socket", "deadline", "agent", "name", "rendering", "verbose", "wire"];
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1;
/** Starts nothing until the first call, and then keeps one client program for all calls. */
export function createDesktop(config = {}) {
    const { client, socket, label, deadline, rendering } = checked(config);
    let connection;
    async function call(request, signal) {
        if (signal != null && typeof signal.addEventListener !== "function")
            throw invalid("`signal` must be an AbortSignal.");
        signal?.throwIfAborted();
        const { op: name, ...given } = isRecord(request) ? request : {};
        const op = requireOp(name);
        checkJson(given);
        const isAction = isDesktopAction({ ...given, op });
        if (!connection?.isOpen)
            connection = new Connection(client ?? findProgram() ?? "desktop-tools", socket, label);
        const answer = await exchange(connection, { tool: toolName(op), arguments: given, rendering }, deadline, signal);
        if (answer === "aborted")
            throw signal?.reason;
        if (answer !== "late" && "reply" in answer)
            return answer.reply;
        if (answer !== "late" && "notSent" in answer)
            throw new DesktopError(answer.notSent);
        const code = answer === "late" ? "TIMEOUT" : "CLIENT_LOST";
        const message = answer === "late" ? `The call reached its deadline of ${deadline} ms.` : answer.lost;
        if (isAction)
            return unknown(code, message);
        throw new DesktopError({ code, message, hint: "It only reads, so it is safe to call again." });
    }
    return Object.assign(call, { close: async () => await connection?.close() });
}
function exchange(connection, call, deadline, signal) {
    return new Promise((resolve) => {
        const cancel = connection.send(call, settle);
        const timer = deadline === undefined ? undefined : setTimeout(() => settle("late"), deadline);
        const abort = () => settle("aborted");
        signal?.addEventListener("abort", abort);
        function settle(answer) {
            clearTimeout(timer);
            signal?.removeEventListener("abort", abort);
            cancel();
            resolve(answer);
        }
    });
}
function checked(config) {
    if (!isRecord(config))
        throw invalid("createDesktop takes an object of options.");
    const stray = Object.keys(config).find((name) => !OPTIONS.includes(name));
    if (stray !== undefined)
        throw invalid(`\`${stray}\` is not an option. The options are ${OPTIONS.join(", ")}.`);
    const text = (name) => {
        const value = config[name] ?? undefined;
        if (value === undefined || (typeof value === "string" && value !== "" && !value.includes("\0")))
            return value;
        throw invalid(`\`${name}\` must be a string that is not empty and has no NUL.`);
    };
    const rendering = foldName(text("rendering") ?? "json");
    if (rendering !== "json" && rendering !== "outline")
        throw invalid("`rendering` must be json or outline.");
    const client = text("client");
    return {
        // The caller may change its folder before the program is started, or started again.
        client: client?.includes("/") ? absolute(client) : client,
        socket: absolute(text("socket") ?? usualSocket()),
        label: text("agent") ?? text("name"),
        deadline: milliseconds(config.deadline ?? Infinity),
        rendering,
    };
}
function milliseconds(given) {
    const count = typeof given === "string" ? Number(given) : given;
    if (count === Infinity)
        return undefined;
    if (typeof count === "number" && count > 0 && count <= LONGEST_TIMER)
        return count;
    throw invalid(`\`deadline\` must be how many milliseconds a call may take, from 1 to ${LONGEST_TIMER}.`);
}
