// An extension for the pi agent. It uses only pi's types, so it loads no copy of pi.

import type { ExtensionAPI, ExtensionContext, ExtensionFactory, ToolDefinition } from "@mariozechner/pi-coding-agent";

import { createDesktop, type Desktop, type DesktopConfig } from "../client.js";
import { DesktopError } from "../error.js";
import { type DesktopOutcome, isDesktopAction } from "../protocol.js";
import { rejected, type Reply, toMcp, unknown } from "../reply.js";
import { isRecord } from "../request.js";
import { desktopRequest, type DesktopTool, type DesktopToolOptions, desktopToolRules, desktopTools } from "../tools.js";
import { tightened } from "./arguments.js";
import { type Intent, intentOf, interruptions, isOurs, record, REPORT } from "./journal.js";
import { report, withheld, withLostResults } from "./recovery.js";

export type DesktopExtensionOptions = DesktopConfig & DesktopToolOptions;

/** The `details` of a tool result. */
export interface DesktopDetails {
  outcome?: DesktopOutcome;
  isError: boolean;
}

export function desktopExtension({ place, app, ...config }: DesktopExtensionOptions = {}): ExtensionFactory {
  return (pi) => {
    const desktop = createDesktop({ name: "pi", rendering: "outline", ...config });
    const rules = desktopToolRules(app).split("\n");
    // pi lists a guideline once, however many tools have it.
    for (const tool of desktopTools({ place, app })) pi.registerTool({ ...define(tool, pi, desktop), promptGuidelines: rules });

    // Only with a handler here does pi save the model's message and earlier results before a call.
    pi.on("tool_call", () => undefined);
    // A tool can mark its own result as an error only by throwing, which would lose the picture.
    pi.on("tool_result", ({ toolName, details }) =>
      isOurs(toolName) && isRecord(details) && details.isError === true ? { isError: true } : undefined,
    );
    pi.on("context", ({ messages }) => ({ messages: withLostResults(messages) }));
    pi.on("session_start", (_, { sessionManager }) => {
      const news = interruptions(sessionManager).filter(({ isReported }) => !isReported);
      if (news.length > 0) pi.sendMessage({ customType: REPORT, content: report(news), display: true });
    });
    pi.on("session_shutdown", () => desktop.close());
  };
}

const withUsualHost: ExtensionFactory = desktopExtension();
export default withUsualHost;

function define({ name, op, description, parameters }: DesktopTool, pi: ExtensionAPI, desktop: Desktop): ToolDefinition {
  return {
    name,
    label: name,
    description,
    parameters,
    executionMode: isDesktopAction(op) ? "sequential" : "parallel",
    prepareArguments: (given) => tightened(given ?? {}, parameters),
    async execute(call, given, signal, _onUpdate, context) {
      const request = desktopRequest(name, given);
      const isAction = isDesktopAction(request);
      const held = isAction ? await prepare(pi, context, intentOf(call, name, given), signal) : undefined;
      const reply: Reply = held ?? (await desktop(request, signal).catch((cause: unknown) => fromFailure(cause, isAction)));
      const details: DesktopDetails = { outcome: reply.outcome, isError: reply.isError };
      return { content: toMcp(reply), details };
    },
  };
}

/** Records the intent, or gives the reply for an action that must not be sent. */
async function prepare(
  pi: ExtensionAPI,
  { sessionManager }: ExtensionContext,
  intent: Intent,
  signal: AbortSignal | undefined,
): Promise<Reply | undefined> {
  const held = withheld(intent, interruptions(sessionManager));
  if (held) return held;
  try {
    await record(pi, sessionManager, intent);
  } catch (cause) {
    const message = `The action could not be recorded in pi's session: ${String(cause)}`;
    return rejected({ code: "STATE_UNAVAILABLE", message, hint: "Tell the person." }, true);
  }
  if (!signal?.aborted) return undefined;
  return rejected({ code: "CANCELLED", message: "The call was cancelled before it was sent.", hint: "Wait for the person." }, true);
}

function fromFailure(cause: unknown, isAction: boolean): Reply {
  if (cause instanceof DesktopError) return rejected(cause, isAction);
  if (isAction) return unknown("CANCELLED", "The call was cancelled after it had been handed to the host.");
  throw cause;
}
