// A scripted model on loopback, for Claude Code and Gemini CLI. It inspects a window, clicks Count
// in it as a step, and then says what the last tool answered.
// Usage: model.js PID WINDOW. It prints its address.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const [pid, window] = process.argv.slice(2).map(Number);

/** The next move, from the names of the tools on offer and the texts of their results so far. */
function move(tools, results) {
  const call = (tool, input) => {
    const name = tools.find((offered) => offered.endsWith(`desktop_${tool}`));
    return name ? { name, input } : { say: `No desktop_${tool} is among: ${tools}` };
  };
  if (results.length === 0) return call("inspect", { pid, window });
  const element = results[0].match(/elem_\d+ (button "Count")/)?.[1];
  if (results.length === 1 && element) return call("steps", { on: String(window), steps: [{ tool: "click", element }] });
  return { say: results.at(-1) };
}

function strings(value) {
  if (typeof value === "string") return value;
  return Object.values(value ?? {}).map(strings).join("\n");
}

function claude({ model, messages, tools = [] }) {
  const results = messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result");
  const { name, input, say } = move(tools.map(({ name }) => name), results.map(({ content }) => strings(content)));
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = `toolu_${results.length}`;
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
  const [content_block, delta] = name
    ? [{ type: "tool_use", id, name, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) }]
    : [{ type: "text", text: "" }, { type: "text_delta", text: say }];
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function gemini({ contents, tools = [] }) {
  const offered = tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations);
  const results = contents.flatMap(({ parts }) => parts).filter(({ functionResponse }) => functionResponse);
  const { name, input, say } = move(offered.map(({ name }) => name), results.map(strings));
  const part = name ? { functionCall: { name, args: input } } : { text: say };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

const server = createServer(async (request, response) => {
  const path = request.url.split("?")[0];
  const speak = path.endsWith("/v1/messages") ? claude : path.endsWith(":streamGenerateContent") && gemini;
  if (!speak) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of speak(JSON.parse(await text(request)))) {
    response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
