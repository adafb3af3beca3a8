export declare const INSTRUCTIONS: string;
export declare const MODIFIER_SPELLINGS: Record<string, string>;
export declare const TABLE: Record<import("../protocol.js").DesktopOp, {
    description: string;
    schema: import("../tools.js").DesktopSchema;
}>;
