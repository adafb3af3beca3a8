import type { DesktopSchema } from "../tools.js";
/** Leaves what it does not understand as it is, for pi or the host to name. */
export declare function tightened(given: unknown, schema: DesktopSchema | undefined): unknown;
