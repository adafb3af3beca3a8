import type { ExtensionFactory } from "@mariozechner/pi-coding-agent";
import { type DesktopConfig } from "../client.js";
import { type DesktopOutcome } from "../protocol.js";
import { type DesktopToolOptions } from "../tools.js";
export type DesktopExtensionOptions = DesktopConfig & DesktopToolOptions;
/** The `details` of a tool result. */
export interface DesktopDetails {
    outcome?: DesktopOutcome;
    isError: boolean;
}
export declare function desktopExtension({ place, app, ...config }?: DesktopExtensionOptions): ExtensionFactory;
declare const withUsualHost: ExtensionFactory;
export default withUsualHost;
