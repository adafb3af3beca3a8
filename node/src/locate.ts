// Where the installed program and the standalone host are.

import { accessSync, constants, existsSync, lstatSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";

export const HOW_TO_INSTALL =
  (process.platform === "darwin"
    ? "Run `scripts/package-macos --install` in its source. "
    : "Install its .deb or tarball, or run `cargo install --path crates/cli` in its source. ") +
  "Or give the path of the program as the client.";

const IN_THE_APP = "Applications/Desktop Tools.app/Contents/MacOS";

export function usualSocket(): string {
  return join(stateFolder(), "desktop.sock");
}

/** The running host's own client, since it admits no other. Without a host, the installed program. */
export function findProgram(): string | undefined {
  const usual = [join(homedir(), IN_THE_APP), join("/", IN_THE_APP), join(homedir(), ".cargo/bin"), join(homedir(), ".local/bin")];
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...usual];
  // Not `desktop-tools-mcp`, which under npx is our own launcher.
  const installed = folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, "desktop-tools"));
  return [...hostsClient(), ...installed].find(isProgram);
}

/** That of the private desktop which `DESKTOP_TOOLS_DESKTOP` names. If that does not run, no host answers there. */
function stateFolder(): string {
  const usual = join(homedir(), ".local/state/desktop-tools");
  const desktop = process.env.DESKTOP_TOOLS_DESKTOP;
  if (!desktop || desktop.startsWith("${")) return resolve(process.env.DESKTOP_TOOLS_STATE || usual);
  const link = join(usual, "desktops", desktop.trim().toLowerCase().replace(/^\.|\/|^$/g, "?"), "running");
  // The link's own path may be too long for a socket.
  return join(existsSync(link) ? realpathSync(link) : link, "state");
}

function hostsClient(): string[] {
  const link = join(stateFolder(), "desktop-client");
  try {
    // Another user's link must not choose what we run.
    return lstatSync(link).uid === process.geteuid?.() ? [realpathSync(link)] : [];
  } catch {
    return [];
  }
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
