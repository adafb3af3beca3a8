export declare const HOW_TO_INSTALL: string;
export declare function usualSocket(): string;
/** The running host's own client, since it admits no other. Without a host, the installed program. */
export declare function findProgram(): string | undefined;
