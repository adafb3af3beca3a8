// A plain user of the Node package: `consumer.js CLIENT SOCKET [DEADLINE]`. The tests give it their
// calls in MCP's shape, and get what the package returned or threw in that shape too.
import { createInterface } from "node:readline";

import { createDesktop } from "desktop-tools";

const [client, socket, deadline] = process.argv.slice(2);
const desktop = createDesktop({ client, socket, deadline: deadline && Number(deadline) });
const aborts = new Map();

async function call({ name, arguments: given }, signal) {
  const op = name.replace("desktop_", "").replaceAll("_", "-");
  try {
    const { text, outcome, image, isError } = await desktop({ op, ...given }, signal);
    const texts = outcome ? [`Outcome: ${outcome}.`, text] : [text];
    return { content: [...texts.map((text) => ({ text })), image ?? {}], isError };
  } catch ({ name, code, message }) {
    return { content: [{ text: JSON.stringify({ thrown: { name, code, message } }) }] };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "tools/call") {
    aborts.set(id, new AbortController());
    call(params, aborts.get(id).signal).then((result) => console.log(JSON.stringify({ id, result })));
  } else {
    aborts.get(params.requestId).abort();
  }
}
