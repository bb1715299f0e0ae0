// A Mastra agent on the server that `mastra dev` runs. Prints the address of its card.
import { serve } from "@hono/node-server";
import { Agent } from "@mastra/core/agent";
import { Mastra } from "@mastra/core/mastra";
import { InMemoryStore } from "@mastra/core/storage";
import { createTool } from "@mastra/core/tools";
import { createHonoServer } from "@mastra/deployer/server";
import { z } from "zod";
import script from "../script.json" with { type: "json" };

function* wordsFor(last) {
  if (last.type === "file") return yield* [`Got ${last.mediaType} `, Buffer.from(last.data, "base64").toString("base64")];
  if (last.type === "tool-result") return yield* ["Booked ", `${last.output.value}.`];
  if (last.text !== "fail") return yield* script.words;
  yield* script.words.slice(0, 2);
  throw new Error(script.reason);
}

/** The model's output, in the parts of a whole reply. A word is a part. */
function* contentFor(prompt) {
  const last = prompt.at(-1).content.at(-1);
  if (last.text === "ask") return yield { type: "tool-call", toolCallId: "call", toolName: "ask", input: "{}" };
  yield { type: "reasoning", text: script.thought };
  for (const text of wordsFor(last)) yield { type: "text", text };
  if (last.text === "draw") yield { type: "file", mediaType: "image/png", data: script.picture };
}

const finish = (content) => ({
  finishReason: content.at(-1).type === "tool-call" ? "tool-calls" : "stop",
  usage: { inputTokens: 1, outputTokens: 1, totalTokens: 2 },
});

function* streamFor(prompt) {
  const content = [];
  for (const part of contentFor(prompt)) {
    const id = String(content.push(part));
    const { type, text } = part;
    if (text) yield* [{ type: `${type}-start`, id }, { type: `${type}-delta`, id, delta: text }, { type: `${type}-end`, id }];
    else yield part;
  }
  yield { type: "finish", ...finish(content) };
}

const model = {
  specificationVersion: "v2",
  provider: "scripted",
  modelId: "scripted",
  supportedUrls: {},
  doStream: async ({ prompt }) => ({ stream: ReadableStream.from(streamFor(prompt)) }),
  async doGenerate({ prompt }) {
    const content = [...contentFor(prompt)];
    return { content, warnings: [], ...finish(content) };
  },
};

const ask = createTool({
  id: "ask",
  description: "Asks the user for a day",
  inputSchema: z.object({}),
  suspendSchema: z.object({ message: z.string() }),
  resumeSchema: z.string(),
  execute: async (_, { agent }) => agent.resumeData ?? agent.suspend({ message: script.question }),
});

const guide = new Agent({ id: "guide", name: "Guide", instructions: "Follow the script.", model, tools: { ask } });
const mastra = new Mastra({ agents: { guide }, storage: new InMemoryStore(), logger: false });
const app = await createHonoServer(mastra);
serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 }, ({ port }) => {
  console.log(`http://127.0.0.1:${port}/api/.well-known/guide/agent-card.json`);
});
process.stdin.on("end", () => process.exit()).resume();
