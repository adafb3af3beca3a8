// From MCP content to a result, and results for calls that the host never answered.

import type { DesktopContent, DesktopFault, DesktopOutcome } from "./protocol.js";

/** What all results have in common. */
export interface Reply extends DesktopContent {
  data: unknown;
  outcome?: DesktopOutcome;
  isError: boolean;
}

export interface McpResult {
  content: ({ type: "text"; text: string } | { type: "image"; data: string; mimeType: string })[];
  isError?: boolean;
}

const HEADLINE = /^Outcome: (completed|refused|unknown)\.$/;

/** Throws if the content is not the host's. */
export function fromMcp({ content, isError = false }: McpResult): Reply {
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  const outcome = HEADLINE.exec(texts[0] ?? "")?.[1] as DesktopOutcome | undefined;
  const [text = "", outline] = texts.slice(outcome ? 1 : 0);
  const image = content.find((block) => block.type === "image");
  return {
    text,
    data: JSON.parse(text),
    ...(outcome && { outcome }),
    ...(outline !== undefined && { outline }),
    ...(image && { image: { data: image.data, mimeType: image.mimeType } }),
    isError,
  };
}

export function toMcp({ outcome, text, outline, image }: Reply): McpResult["content"] {
  const texts = [outcome && `Outcome: ${outcome}.`, text, outline].filter((block) => block !== undefined);
  return [...texts.map((text) => ({ type: "text" as const, text })), ...(image ? [{ type: "image" as const, ...image }] : [])];
}

/** An action that was handed on, and of which nothing more is known. */
export function unknown(code: DesktopFault["code"], message: string): Reply {
  const error = { code, message, hint: "Do not repeat it. Call desktop_inspect to see what landed." };
  return failure({ action: { outcome: "unknown", evidence: "none", error, retry_safety: "unsafe" } }, "unknown");
}

/** A call of which nothing was sent. */
export function rejected({ code, message, hint }: DesktopFault, isAction: boolean): Reply {
  const error = { code, message, hint };
  return isAction ? failure({ action: { outcome: "refused", evidence: "none", error } }, "refused") : failure({ error });
}

function failure(data: object, outcome?: DesktopOutcome): Reply {
  return { text: JSON.stringify(data), data, ...(outcome && { outcome }), isError: true };
}
