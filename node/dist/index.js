export { createDesktop } from "./client.js";
export { DesktopError } from "./error.js";
export * from "./protocol.js";
