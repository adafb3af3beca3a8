export { createDesktop, type Desktop, type DesktopConfig } from "./client.js";
export { DesktopError } from "./error.js";
export * from "./protocol.js";
