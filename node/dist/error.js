/** A call that got no result. It always means that no input was sent. */
export class DesktopError extends Error {
    name = "DesktopError";
    code;
    hint;
    constructor({ code, message, hint }) {
        super(message);
        this.code = code;
        this.hint = hint;
    }
}
export function invalid(message) {
    return new DesktopError({ code: "INVALID_ARGUMENTS", message, hint: "Correct it and call again." });
}
