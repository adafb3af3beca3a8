import type { DesktopContent, DesktopFault, DesktopOutcome } from "./protocol.js";
/** What all results have in common. */
export interface Reply extends DesktopContent {
    data: unknown;
    outcome?: DesktopOutcome;
    isError: boolean;
}
export interface McpResult {
    content: ({
        type: "text";
        text: string;
    } | {
        type: "image";
        data: string;
        mimeType: string;
    })[];
    isError?: boolean;
}
/** Throws if the content is not the host's. */
export declare function fromMcp({ content, isError }: McpResult): Reply;
export declare function toMcp({ outcome, text, outline, image }: Reply): McpResult["content"];
/** An action that was handed on, and of which nothing more is known. */
export declare function unknown(code: DesktopFault["code"], message: string): Reply;
/** A call of which nothing was sent. */
export declare function rejected({ code, message, hint }: DesktopFault, isAction: boolean): Reply;
