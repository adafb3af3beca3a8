import { resolve as absolute } from "node:path";

import { type Answer, Connection } from "./connection.js";
import { DesktopError, invalid } from "./error.js";
import { findProgram, usualSocket } from "./locate.js";
import { type DesktopOp, type DesktopRequest, type DesktopResult, foldName, isDesktopAction } from "./protocol.js";
import { type Reply, unknown } from "./reply.js";
import { checkJson, isRecord, requireOp, toolName } from "./request.js";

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
  <Op extends DesktopOp>(request: { op: Op } & DesktopRequest<Op>, signal?: AbortSignal): Promise<DesktopResult<Op>>;
  /** Cancels the open calls and ends the client program. A later call starts it again. */
  close(): Promise<void>;
}

const OPTIONS = ["client", "socket", "deadline", "agent", "name", "rendering", "verbose", "wire"];
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER = 2 ** 31 - 1;

/** Starts nothing until the first call, and then keeps one client program for all calls. */
export function createDesktop(config: DesktopConfig = {}): Desktop {
  const { client, socket, label, deadline, rendering } = checked(config);
  let connection: Connection | undefined;

  async function call(request: unknown, signal?: AbortSignal | null): Promise<Reply> {
    if (signal != null && typeof signal.addEventListener !== "function") throw invalid("`signal` must be an AbortSignal.");
    signal?.throwIfAborted();
    const { op: name, ...given } = isRecord(request) ? request : {};
    const op = requireOp(name);
    checkJson(given);
    const isAction = isDesktopAction({ ...given, op });
    if (!connection?.isOpen) connection = new Connection(client ?? findProgram() ?? "desktop-tools", socket, label);
    const answer = await exchange(connection, { tool: toolName(op), arguments: given, rendering }, deadline, signal);
    if (answer === "aborted") throw signal?.reason;
    if (answer !== "late" && "reply" in answer) return answer.reply;
    if (answer !== "late" && "notSent" in answer) throw new DesktopError(answer.notSent);
    const code = answer === "late" ? "TIMEOUT" : "CLIENT_LOST";
    const message = answer === "late" ? `The call reached its deadline of ${deadline} ms.` : answer.lost;
    if (isAction) return unknown(code, message);
    throw new DesktopError({ code, message, hint: "It only reads, so it is safe to call again." });
  }

  return Object.assign(call, { close: async () => await connection?.close() }) as Desktop;
}

function exchange(
  connection: Connection,
  call: object,
  deadline: number | undefined,
  signal?: AbortSignal | null,
): Promise<Answer | "late" | "aborted"> {
  return new Promise((resolve) => {
    const cancel = connection.send(call, settle);
    const timer = deadline === undefined ? undefined : setTimeout(() => settle("late"), deadline);
    const abort = (): void => settle("aborted");
    signal?.addEventListener("abort", abort);

    function settle(answer: Answer | "late" | "aborted"): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      cancel();
      resolve(answer);
    }
  });
}

interface Settings {
  client: string | undefined;
  socket: string;
  label: string | undefined;
  deadline: number | undefined;
  rendering: string;
}

function checked(config: unknown): Settings {
  if (!isRecord(config)) throw invalid("createDesktop takes an object of options.");
  const stray = Object.keys(config).find((name) => !OPTIONS.includes(name));
  if (stray !== undefined) throw invalid(`\`${stray}\` is not an option. The options are ${OPTIONS.join(", ")}.`);
  const text = (name: string): string | undefined => {
    const value = config[name] ?? undefined;
    if (value === undefined || (typeof value === "string" && value !== "" && !value.includes("\0"))) return value;
    throw invalid(`\`${name}\` must be a string that is not empty and has no NUL.`);
  };
  const rendering = foldName(text("rendering") ?? "json");
  if (rendering !== "json" && rendering !== "outline") throw invalid("`rendering` must be json or outline.");
  const client = text("client");
  return {
    // The caller may change its folder before the program is started, or started again.
    client: client?.includes("/") ? absolute(client) : client,
    socket: absolute(text("socket") ?? usualSocket()),
    label: text("agent") ?? text("name"),
    deadline: milliseconds(config.deadline ?? Infinity),
    rendering,
  };
}

function milliseconds(given: unknown): number | undefined {
  const count = typeof given === "string" ? Number(given) : given;
  if (count === Infinity) return undefined;
  if (typeof count === "number" && count > 0 && count <= LONGEST_TIMER) return count;
  throw invalid(`\`deadline\` must be how many milliseconds a call may take, from 1 to ${LONGEST_TIMER}.`);
}
