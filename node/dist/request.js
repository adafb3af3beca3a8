// Checks for what would be lost or changed on the way to the host. The host checks the rest.
import { DesktopError, invalid } from "./error.js";
import { DESKTOP_OPS, desktopOp } from "./protocol.js";
/** Deeper than any tool's arguments, and well within what the client program parses. */
const DEEPEST = 16;
export function isRecord(value) {
    return typeof value === "object" && value !== null && !Array.isArray(value);
}
export function requireOp(name) {
    const op = desktopOp(name);
    if (op)
        return op;
    const message = typeof name === "string" ? `There is no op ${JSON.stringify(name.slice(0, 60))}.` : "The request names no op.";
    throw new DesktopError({ code: "UNKNOWN_TOOL", message, hint: `The ops are ${DESKTOP_OPS.join(", ")}.` });
}
export function toolName(op) {
    return `desktop_${op.replaceAll("-", "_")}`;
}
/** Throws for a value that JSON cannot carry. NaN, for one, would arrive as an absent argument. */
export function checkJson(value, path = []) {
    const fault = (problem) => invalid(`\`${path.join(".")}\` ${problem}.`);
    if (path.length > DEEPEST)
        throw fault("is nested too deeply");
    if (typeof value === "number" && !Number.isFinite(value))
        throw fault(`must be a finite number, not ${value}`);
    if (["bigint", "function", "symbol"].includes(typeof value))
        throw fault(`cannot be a ${typeof value}`);
    if (typeof value === "string" && !value.isWellFormed())
        throw fault("holds half of a surrogate pair");
    if (typeof value !== "object" || value === null)
        return;
    for (const [name, field] of Object.entries(value)) {
        checkJson(name, path);
        checkJson(field, [...path, name]);
    }
}
