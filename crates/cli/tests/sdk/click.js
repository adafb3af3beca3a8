// Lists the tools and clicks Count through the official TypeScript SDK, and prints what it saw.
// Usage: click.js 1|2 PID WINDOW SERVER, where 1 and 2 are the SDK's major versions.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Transport1 } from "@modelcontextprotocol/sdk/client/stdio.js";

const [sdk, pid, window, command] = process.argv.slice(2);
const us = { name: "sdk-test", version: "1" };
// The SDK passes on only a few variables, and none that leads to a desktop.
const server = { command, args: ["mcp", "--json"] };
const [client, transport] =
  sdk === "1"
    ? [new Client1(us), new Transport1(server)]
    : [
        new Client(us, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
        new StdioClientTransport(server),
      ];
await client.connect(transport);

const { tools } = await client.listTools();
const seen = await client.callTool({
  name: "desktop_inspect",
  arguments: { pid: Number(pid), window: Number(window) },
});
const { snapshot_id, ui_elements } = JSON.parse(seen.content[0].text);
const element = ui_elements.find(({ label }) => label === "Count").id;
const clicked = await client.callTool({
  name: "desktop_click",
  arguments: { snapshot: snapshot_id, element },
});
await client.close();

console.log(
  JSON.stringify({
    tools: tools.map(({ name }) => name),
    blocks: clicked.content.map(({ type }) => type),
    headline: clicked.content[0].text,
  }),
);
