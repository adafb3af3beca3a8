import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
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
export declare const REPORT = "desktop-tools-unknown";
export declare function intentOf(call: string, tool: string, given: unknown): Intent;
/** Returns once the intent is on disk. A session without a file cannot be reopened, and needs none. */
export declare function record(pi: ExtensionAPI, session: Session, intent: Intent): Promise<void>;
/** The intents that never got a result, on any branch: going back in a session undoes no input. */
export declare function interruptions(session: Session): Interruption[];
/** Other extensions have tools too, and pi has a `read` of its own. */
export declare function isOurs(tool: string): boolean;
export {};
