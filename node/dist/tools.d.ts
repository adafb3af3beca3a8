import { type DesktopOp, type DesktopRequest } from "./protocol.js";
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
/** The same definitions as the MCP server's. The caller may change them. */
export declare function desktopTools({ place, app }?: DesktopToolOptions): DesktopTool[];
/** What a model is told once, for the system prompt. It describes the `outline` rendering. */
export declare function desktopToolRules(app?: string): string;
/** The request for a model's tool call, whose arguments may be JSON text. The host checks them. */
export declare function desktopRequest(tool: string, given?: unknown): DesktopRequest;
