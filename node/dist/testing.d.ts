import { type Desktop } from "./client.js";
import type { DesktopArguments, DesktopCondition, DesktopFault, DesktopResult, DesktopStep } from "./protocol.js";
export interface StartOptions {
    /** The screen's size, as in `1280x800`. */
    size?: string;
    /** The folder to record a trace in. */
    trace?: string;
    /** By default `desktop-tools` on `PATH`. */
    program?: string;
}
export type LaunchOptions = Pick<DesktopArguments["launch"], "env" | "cwd" | "timeout_ms">;
type Options<Op extends keyof DesktopArguments, Given extends string = never> = Omit<DesktopArguments[Op], "snapshot" | "on" | "target" | Given>;
/** A step that was refused, whose outcome is unknown, or whose check was not met. */
export declare class StepError extends Error {
    /** That of the step's error, such as `ELEMENT_NOT_FOUND` or `CONDITION_NOT_MET`. */
    readonly code: DesktopFault["code"];
    readonly result: DesktopResult<"steps" | "launch">;
    readonly name = "StepError";
    constructor(
    /** That of the step's error, such as `ELEMENT_NOT_FOUND` or `CONDITION_NOT_MET`. */
    code: DesktopFault["code"], message: string, result: DesktopResult<"steps" | "launch">);
}
/** Starts a private desktop. It ends with `stop`, or at the latest with this process. */
export declare function startDesktop({ size, trace, program }?: StartOptions): Promise<TestDesktop>;
interface Started {
    name: string;
    socket: string;
}
export declare class TestDesktop {
    #private;
    /** What `desktop-tools watch --desktop` takes. */
    readonly name: string;
    /** Calls any tool, as the function from `createDesktop` does. */
    readonly call: Desktop;
    /** Use `startDesktop`. */
    constructor(owner: unknown, ended: Promise<unknown>, client: string, { name, socket }: Started);
    /** Runs a program with its arguments, through no shell, and gives its first window. */
    launch(command: readonly string[], { env, cwd, timeout_ms }?: LaunchOptions): Promise<TestWindow>;
    /** The window with that title or id, or that app's. Each step waits briefly for it. */
    window(on: string): TestWindow;
    /** Runs steps in order. It throws at the first that fails, and if an app fails meanwhile. */
    steps(...steps: DesktopStep[]): Promise<DesktopResult<"steps">>;
    /** What the latest launched program has printed, or the one with that window or name. */
    output(on?: string): Promise<string>;
    /** Ends the desktop with all that runs on it. */
    stop(): Promise<void>;
}
export declare class TestWindow {
    readonly desktop: TestDesktop;
    readonly on: string;
    constructor(desktop: TestDesktop, on: string);
    /** Runs any tool as a step in this window. */
    step(step: DesktopStep): Promise<DesktopResult<"steps">>;
    click(element: string, options?: Options<"click", "element">): Promise<void>;
    /** Replaces a field's text. */
    type(element: string, text: string, options?: Options<"type", "element" | "text">): Promise<void>;
    setValue(element: string, value: string | number | boolean, options?: Options<"set-value", "element" | "value">): Promise<void>;
    /** Presses a key or a shortcut, such as `ctrl+s`. */
    key(key: string): Promise<void>;
    menu(...path: string[]): Promise<void>;
    /** Answers this dialog, or the one that this window has open. */
    answer(options: Options<"dialog-answer">): Promise<void>;
    /** Waits until the condition holds, and throws if it does not in time. */
    expect(condition: DesktopCondition): Promise<void>;
    /** The window shows this text somewhere. */
    expectText(text: string, options?: Pick<DesktopCondition, "timeout_ms">): Promise<void>;
    /** The control holds exactly this text. */
    expectValue(element: string, text: string, options?: Pick<DesktopCondition, "timeout_ms" | "within" | "nth">): Promise<void>;
}
export {};
