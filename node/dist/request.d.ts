import { type DesktopOp } from "./protocol.js";
export declare function isRecord(value: unknown): value is Record<string, unknown>;
export declare function requireOp(name: unknown): DesktopOp;
export declare function toolName(op: DesktopOp): string;
/** Throws for a value that JSON cannot carry. NaN, for one, would arrive as an absent argument. */
export declare function checkJson(value: unknown, path?: string[]): void;
