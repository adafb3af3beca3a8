// The tools as a model is shown them, for an agent that has its own loop.
import { invalid } from "./error.js";
import { INSTRUCTIONS, TABLE } from "./generated/table.js";
import { DESKTOP_OPS, isDesktopAction } from "./protocol.js";
import { isRecord, requireOp, toolName } from "./request.js";
/** A model begins with one of these, so the others need not say whose desktop it is. */
const FIRST_CALLS = ["apps", "windows", "screen"];
/** The same definitions as the MCP server's. The caller may change them. */
export function desktopTools({ place, app } = {}) {
    const whose = (place ? ` The desktop is on ${place}.` : "") + (app ? ` ${app} provides the access.` : "");
    return DESKTOP_OPS.map((op) => ({
        name: toolName(op),
        op,
        description: TABLE[op].description + (FIRST_CALLS.includes(op) ? whose : ""),
        parameters: structuredClone(TABLE[op].schema),
        readOnly: !isDesktopAction(op) && !TABLE[op].schema.properties?.save_path,
    }));
}
/** What a model is told once, for the system prompt. It describes the `outline` rendering. */
export function desktopToolRules(app) {
    return INSTRUCTIONS + (app ? `\nThe person approves and pauses these tools in ${app}.` : "");
}
/** The request for a model's tool call, whose arguments may be JSON text. The host checks them. */
export function desktopRequest(tool, given) {
    const op = requireOp(tool);
    const fields = (typeof given === "string" ? parsed(given) : given) ?? {};
    if (!isRecord(fields))
        throw invalid("The arguments must be an object.");
    if ("op" in fields)
        throw invalid("`op` is not a known argument.");
    return { ...fields, op };
}
function parsed(text) {
    try {
        return JSON.parse(text.trim() || "{}");
    }
    catch {
        // The parser's own message quotes the text, which may hold a password.
        throw invalid("The arguments are not well-formed JSON.");
    }
}
