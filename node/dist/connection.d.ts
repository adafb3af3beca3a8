import type { DesktopFault } from "./protocol.js";
import { type Reply } from "./reply.js";
/** `lost` says why a call that may have reached the host has no reply. */
export type Answer = {
    reply: Reply;
} | {
    notSent: DesktopFault;
} | {
    lost: string;
};
export declare class Connection {
    #private;
    constructor(client: string, socket: string, label: string | undefined);
    /** One that is closed stays so. */
    get isOpen(): boolean;
    /** Gives a function that cancels the call, after which `onAnswer` is not called. */
    send(call: object, onAnswer: (answer: Answer) => void): () => void;
    /** The end of its input makes the program cancel its calls and exit. */
    close(): Promise<void>;
}
