import type { DesktopFault } from "./protocol.js";

/** A call that got no result. It always means that no input was sent. */
export class DesktopError extends Error implements DesktopFault {
  override readonly name = "DesktopError";
  readonly code: DesktopFault["code"];
  readonly hint: string;

  constructor({ code, message, hint }: DesktopFault) {
    super(message);
    this.code = code;
    this.hint = hint;
  }
}

export function invalid(message: string): DesktopError {
  return new DesktopError({ code: "INVALID_ARGUMENTS", message, hint: "Correct it and call again." });
}
