#!/usr/bin/env node
// For npx: hands standard input and output to the installed MCP server.
// The host knows this file by its name, and so asks for consent in the name of the agent above it.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { findProgram, HOW_TO_INSTALL } from "./locate.js";
function fail(message, status = 1) {
    console.error(`desktop-tools-mcp: ${message}`);
    process.exit(status);
}
/** Takes `--client PROGRAM` out of the arguments, which are otherwise the server's. */
function takeClient(words) {
    const at = words.findIndex((word) => word === "--client" || word.startsWith("--client="));
    if (at < 0)
        return undefined;
    const client = words[at] === "--client" ? words.splice(at, 2)[1] : words.splice(at, 1)[0]?.slice("--client=".length);
    return client || fail("--client needs the path of a program.", 2);
}
const words = process.argv.slice(2);
const program = takeClient(words) ??
    findProgram() ??
    fail(`This package only starts the server of Desktop Tools, which is not installed. ${HOW_TO_INSTALL}`);
// The binary takes its role from this name, whatever its file is called.
const server = spawn(program, words, { argv0: "desktop-tools-mcp", stdio: "inherit" });
server.on("error", (cause) => fail(`${program} cannot be run: ${cause.message}. ${HOW_TO_INSTALL}`));
server.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : status));
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => server.kill(signal));
