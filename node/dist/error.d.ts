import type { DesktopFault } from "./protocol.js";
/** A call that got no result. It always means that no input was sent. */
export declare class DesktopError extends Error implements DesktopFault {
    readonly name = "DesktopError";
    readonly code: DesktopFault["code"];
    readonly hint: string;
    constructor({ code, message, hint }: DesktopFault);
}
export declare function invalid(message: string): DesktopError;
