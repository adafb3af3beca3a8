// What the ops give back, around the data that is generated from the host's own types.
// An absent field is false, empty or not known.

import type { DesktopActionBase, DesktopActionData, DesktopAppExit, DesktopOutcome, DesktopReadData, DesktopWaited, DesktopWindowObservation } from "./generated/results.js";
import type { DesktopCode, DesktopOp } from "./protocol.js";

export type * from "./generated/results.js";

export type DesktopResult<Op extends DesktopOp = DesktopOp> =
  | (Op extends keyof DesktopReadData ? ReadResult<DesktopReadData[Op]> : never)
  | (Op extends keyof DesktopActionData ? ActionResult<DesktopActionData[Op]> : never);

export interface DesktopContent {
  /** `data` as minified JSON. */
  text: string;
  /** With `rendering: "outline"`, the lines that stand for `ui_elements`. */
  outline?: string;
  /** `data` is in base64. */
  image?: { data: string; mimeType: string };
}

/** What went wrong, and what to do next. */
export interface DesktopFault {
  /** One of the host's, or of this package's own. */
  code: DesktopCode | "CLIENT_NOT_STARTED" | "CLIENT_LOST" | "EARLIER_ACTION_UNKNOWN";
  message: string;
  hint: string;
}

/** What became of any action. */
export interface DesktopAction extends DesktopActionBase {
  /** Those of single tools. */
  [field: string]: unknown;
}

interface Failure {
  /** For a call that failed in the host, the id that it has in the host's logs. */
  call_id?: string;
}

interface Exit {
  /** How a launched app has ended, for the call that met its end. */
  app_exit?: DesktopAppExit;
}

interface Next {
  /** The window where work goes on, after one has opened or closed. */
  next?: DesktopWindowObservation;
}

type ReadResult<Data> = DesktopContent & { outcome?: undefined } & (
    | { isError: false; data: Data & Exit & { error?: undefined } }
    | { isError: true; data: Failure & Exit & { error: DesktopFault } & { [Field in keyof Data]?: undefined } }
  );

type ActionResult<Parts extends { own: object; rest: object }> = DesktopContent & {
  outcome: DesktopOutcome;
  /** True unless the outcome is `completed`. */
  isError: boolean;
  data: Failure & Exit & { action: DesktopAction & Partial<Parts["own"]>; expectation?: DesktopWaited } & Next & Partial<Parts["rest"]>;
};
