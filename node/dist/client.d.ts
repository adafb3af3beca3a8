import { type DesktopOp, type DesktopRequest, type DesktopResult } from "./protocol.js";
export interface DesktopConfig {
    /** The program that the host admits. By default the running host's own, or `desktop-tools` on `PATH`. */
    client?: string;
    /** By default the standalone host's. */
    socket?: string;
    /** Milliseconds after which a call is cancelled. The host's own deadline holds too. */
    deadline?: number;
    /** A label for the tray and the log. It grants nothing. */
    agent?: string;
    /** The label, if there is no `agent`. */
    name?: string;
    /** With `outline`, results are made for a model: `outline` takes the place of `data.ui_elements`. */
    rendering?: "json" | "outline";
    /** Accepted for callers of githubnext/desktop-tools. It changes nothing. */
    verbose?: boolean;
    /** Accepted for callers of githubnext/desktop-tools. It changes nothing. */
    wire?: number;
}
export interface Desktop {
    /**
     * Makes one call, and never repeats it. Every outcome resolves. It rejects with a `DesktopError`
     * only if no input was sent, and with `signal.reason` on an abort, when input may have been.
     */
    <Op extends DesktopOp>(request: {
        op: Op;
    } & DesktopRequest<Op>, signal?: AbortSignal): Promise<DesktopResult<Op>>;
    /** Cancels the open calls and ends the client program. A later call starts it again. */
    close(): Promise<void>;
}
/** Starts nothing until the first call, and then keeps one client program for all calls. */
export declare function createDesktop(config?: DesktopConfig): Desktop;
