// pi checks arguments against the schema before the host sees them. It rejects the spellings that
// the host takes, and makes 0, "" or false of a null, so both are put right first.

import { MODIFIER_SPELLINGS } from "../generated/table.js";
import { foldName } from "../protocol.js";
import { isRecord } from "../request.js";
import type { DesktopSchema } from "../tools.js";

/** Leaves what it does not understand as it is, for pi or the host to name. */
export function tightened(given: unknown, schema: DesktopSchema | undefined): unknown {
  if (!schema) return given;
  const value = typeof given === "string" ? unquoted(given, schema) : given;
  if (schema.type === "array" && (Array.isArray(value) || typeof value === "string" || isRecord(value))) {
    return [value].flat().map((item) => tightened(item, schema.items));
  }
  if (!isRecord(value)) return value;
  const present = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(present.map(([name, field]) => [name, tightened(field, schema.properties?.[name])]));
}

function unquoted(text: string, schema: DesktopSchema): unknown {
  const folded = foldName(text);
  if (schema.enum) {
    return schema.enum.find((choice) => foldName(choice) === folded || choice === MODIFIER_SPELLINGS[folded]) ?? text;
  }
  if (schema.type === "boolean" && (folded === "true" || folded === "false")) return folded === "true";
  if (["object", "array"].includes(schema.type) && /^\s*[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
  // As in `keys: ["a", "tab"]`.
  return schema.required?.join() === "key" ? { key: text } : text;
}
