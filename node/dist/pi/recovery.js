// What a model and the person are told of an action whose worker ended before its result came.
import { isDesktopAction } from "../protocol.js";
import { rejected, toMcp, unknown } from "../reply.js";
import { isOurs } from "./journal.js";
function lostResult() {
    return unknown("CLIENT_LOST", "The agent's process ended before this action's result was saved.");
}
export function report(interrupted) {
    const tools = interrupted.map(({ tool }) => tool).join(", ");
    return `An earlier run ended during ${tools}. Its outcome is unknown: it may have landed, and it was not sent again.`;
}
/** The reply to an action that must not be sent, if this is one. */
export function withheld(intent, earlier) {
    if (earlier.some(({ call, tool, digest }) => call === intent.call && tool === intent.tool && digest === intent.digest)) {
        return lostResult();
    }
    // A spent snapshot stops a repeated click, but nothing would stop a repeated menu command.
    const unseen = earlier.filter(({ hasLooked }) => !hasLooked);
    if (unseen.length === 0)
        return undefined;
    const hint = "Call desktop_inspect or desktop_windows to see what landed, then decide.";
    return rejected({ code: "EARLIER_ACTION_UNKNOWN", message: report(unseen), hint }, true);
}
/**
 * Answers each action that has no result with `unknown`, where pi would say "No result provided".
 * That an intent is missing proves nothing, since a fork or an export may have left it behind.
 */
export function withLostResults(messages) {
    const mended = [];
    let owed = [];
    for (const message of messages) {
        if (message.role === "toolResult") {
            owed = owed.filter(({ toolCallId }) => toolCallId !== message.toolCallId);
        }
        else {
            mended.push(...owed);
            owed = lostResults(message);
        }
        mended.push(message);
    }
    return [...mended, ...owed];
}
function lostResults(message) {
    // pi drops a message that was cut short, and runs none of its calls.
    if (message.role !== "assistant" || message.stopReason === "error" || message.stopReason === "aborted")
        return [];
    const calls = message.content.filter((block) => block.type === "toolCall");
    const lost = { role: "toolResult", isError: true, timestamp: message.timestamp };
    return calls
        .filter(({ name }) => isOurs(name) && isDesktopAction(name))
        .map(({ id, name }) => ({ ...lost, toolCallId: id, toolName: name, content: toMcp(lostResult()) }));
}
