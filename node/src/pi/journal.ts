// Durable intent. The records are entries of pi's own session, so they go wherever it goes.

import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { dirname } from "node:path";

import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";

import { desktopOp, isDesktopAction } from "../protocol.js";

type Session = ExtensionContext["sessionManager"];

/** An action that is about to be sent. Its tool result, later in the session, settles it. */
export interface Intent {
  version: 1;
  call: string;
  tool: string;
  /** Of the arguments, since some models use a call's id again. */
  digest: string;
}

export interface Interruption extends Intent {
  /** The person and the model have been told. */
  isReported: boolean;
  /** The model has seen the desktop since. */
  hasLooked: boolean;
}

const INTENT = "desktop-tools-intent";
export const REPORT = "desktop-tools-unknown";

export function intentOf(call: string, tool: string, given: unknown): Intent {
  return { version: 1, call, tool, digest: createHash("sha256").update(JSON.stringify(given)).digest("hex") };
}

/** Returns once the intent is on disk. A session without a file cannot be reopened, and needs none. */
export async function record(pi: ExtensionAPI, session: Session, intent: Intent): Promise<void> {
  pi.appendEntry(INTENT, intent);
  const file = session.getSessionFile();
  for (const path of file ? [file, dirname(file)] : []) {
    const handle = await open(path);
    await handle.sync().finally(() => handle.close());
  }
}

/** The intents that never got a result, on any branch: going back in a session undoes no input. */
export function interruptions(session: Session): Interruption[] {
  const found: Interruption[] = [];
  let running: Interruption | undefined;
  let readAfter = 0;
  for (const entry of session.getEntries()) {
    if (entry.type === "custom" && entry.customType === INTENT) {
      running = { ...(entry.data as Intent), isReported: false, hasLooked: false };
      found.push(running);
    } else if (entry.type === "custom_message" && entry.customType === REPORT) {
      for (const earlier of found) earlier.isReported = true;
    } else if (entry.type === "message" && entry.message.role === "toolResult") {
      const { toolCallId, toolName, isError } = entry.message;
      // Actions run one at a time, so only the last intent can be open.
      if (running?.call === toolCallId) found.pop();
      running = undefined;
      if (!isError && isRead(toolName)) readAfter = found.length;
    } else if (entry.type === "message" && entry.message.role === "assistant") {
      running = undefined;
      // A read counts from the model's next turn on, which is when it has seen the result.
      for (const earlier of found.slice(0, readAfter)) earlier.hasLooked = true;
    }
  }
  return found;
}

/** Other extensions have tools too, and pi has a `read` of its own. */
export function isOurs(tool: string): boolean {
  return tool.startsWith("desktop_") && desktopOp(tool) !== undefined;
}

function isRead(tool: string): boolean {
  return isOurs(tool) && !isDesktopAction(tool);
}
