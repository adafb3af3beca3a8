import type { ContextEvent } from "@mariozechner/pi-coding-agent";
import { type Reply } from "../reply.js";
import { type Intent, type Interruption } from "./journal.js";
type Message = ContextEvent["messages"][number];
export declare function report(interrupted: Intent[]): string;
/** The reply to an action that must not be sent, if this is one. */
export declare function withheld(intent: Intent, earlier: Interruption[]): Reply | undefined;
/**
 * Answers each action that has no result with `unknown`, where pi would say "No result provided".
 * That an intent is missing proves nothing, since a fork or an export may have left it behind.
 */
export declare function withLostResults(messages: Message[]): Message[];
export {};
