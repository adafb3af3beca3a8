// The tools as a model is shown them, for an agent that has its own loop.

import { invalid } from "./error.js";
import { INSTRUCTIONS, TABLE } from "./generated/table.js";
import { DESKTOP_OPS, type DesktopOp, type DesktopRequest, isDesktopAction } from "./protocol.js";
import { isRecord, requireOp, toolName } from "./request.js";

/** A JSON Schema. */
export interface DesktopSchema {
  type: string;
  properties?: Record<string, DesktopSchema>;
  required?: string[];
  items?: DesktopSchema;
  enum?: string[];
  [keyword: string]: unknown;
}

export interface DesktopTool {
  /** Such as `desktop_set_value`. */
  name: string;
  op: DesktopOp;
  description: string;
  parameters: DesktopSchema;
  /** No call of it changes anything. False for a read that can write a file. */
  readOnly: boolean;
}

export interface DesktopToolOptions {
  /** Where the desktop is, such as "the person's laptop". */
  place?: string;
  /** The app that embeds the host. */
  app?: string;
}

/** A model begins with one of these, so the others need not say whose desktop it is. */
const FIRST_CALLS: DesktopOp[] = ["apps", "windows", "screen"];

/** The same definitions as the MCP server's. The caller may change them. */
export function desktopTools({ place, app }: DesktopToolOptions = {}): DesktopTool[] {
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
export function desktopToolRules(app?: string): string {
  return INSTRUCTIONS + (app ? `\nThe person approves and pauses these tools in ${app}.` : "");
}

/** The request for a model's tool call, whose arguments may be JSON text. The host checks them. */
export function desktopRequest(tool: string, given?: unknown): DesktopRequest {
  const op = requireOp(tool);
  const fields = (typeof given === "string" ? parsed(given) : given) ?? {};
  if (!isRecord(fields)) throw invalid("The arguments must be an object.");
  if ("op" in fields) throw invalid("`op` is not a known argument.");
  return { ...fields, op } as DesktopRequest;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch {
    // The parser's own message quotes the text, which may hold a password.
    throw invalid("The arguments are not well-formed JSON.");
  }
}
