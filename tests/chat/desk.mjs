// Runs agent/index.js on workerd, and plays its model and its tools.
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { build } from "esbuild";
import { withBucket } from "../support/r2.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";

const block = (kind, deltas, providerMetadata) => [
  { type: `${kind}-start`, id: kind },
  ...deltas.map((delta) => ({ type: `${kind}-delta`, id: kind, delta })),
  { type: `${kind}-end`, id: kind, providerMetadata },
];

export const says = (...deltas) => block("text", deltas);
export const thinks = (...deltas) => block("reasoning", deltas, { test: { signature: "signed" } });
export const calls = (toolName, toolCallId, input = {}) => ({ type: "tool-call", toolCallId, toolName, input: JSON.stringify(input) });
export const finishes = (unified) => ({ type: "finish", finishReason: { unified }, usage: { inputTokens: {}, outputTokens: {} } });

/** Holds up a model's reply or a tool's until `open` is called. */
export function gate() {
  const { promise, resolve } = Promise.withResolvers();
  return Object.assign(promise, { open: resolve });
}

/** A model's prompt in short: a line for each message. */
export function outline(prompt) {
  const short = (part) => {
    if (part.type === "tool-call") return `${part.toolName}(${Object.values(part.input)})`;
    if (part.type === "tool-result") return `${part.toolName}=${part.output.type === "json" ? JSON.stringify(part.output.value) : part.output.value}`;
    if (part.type === "file") return `[${part.filename} ${part.mediaType}]`;
    return part.type === "reasoning" ? `(${part.text})` : part.text;
  };
  return prompt.map(({ role, content }) => `${role}: ${content.map(short).join(" ")}`);
}

export async function startDesk() {
  const desk = {
    /** Sets the model's next replies, each a list of stream parts and gates, or an error's text. Tools wait at `gates`. */
    play(replies, gates = {}) {
      Object.assign(desk, { replies, gates, asked: [], ran: [], ids: [] });
    },
    prompts: () => desk.asked.map(({ prompt }) => outline(prompt)),
  };
  const routes = {
    async "/model"(request, response) {
      const reply = desk.replies[desk.asked.push(request) - 1] ?? "The test has no more replies";
      if (typeof reply === "string") return response.writeHead(500).end(reply);
      const parts = reply.flat();
      if (parts.at(-1).type !== "finish") parts.push(finishes(parts.some(({ type }) => type === "tool-call") ? "tool-calls" : "stop"));
      for (const part of parts) await (part.then ? part : response.write(`${JSON.stringify(part)}\n`));
      response.end();
    },
    async "/tool"({ name, input, toolCallId }, response) {
      desk.ids.push(toolCallId);
      desk.ran.push(`${name} ${input.order}`);
      await desk.gates[name];
      if (input.order === "missing") response.writeHead(404).end("No such order");
      else response.end(JSON.stringify({ done: input.order }));
    },
  };
  const site = createServer(async (request, response) => routes[request.url](await json(request), response));
  await once(site.listen(0, "127.0.0.1"), "listening");

  mkdirSync(join(root, "build"), { recursive: true });
  const outdir = mkdtempSync(join(root, "build/desk-"));
  const bundling = { bundle: true, format: "esm", conditions: ["workerd"], external: ["cloudflare:*"], loader: { ".wasm": "copy" }, assetNames: "[name]" };
  await build({ entryPoints: [join(import.meta.dirname, "agent/index.js")], outdir, ...bundling });
  const binding = `(name = "DESK", text = "http://127.0.0.1:${site.address().port}"),`;
  const edit = (config) => withBucket(config.replaceAll("build/scripted-ts", `build/${basename(outdir)}`).replace("bindings = [", `$& ${binding}`));
  desk.server = await startWorkerd("scripted-ts", { edit });
  desk.stop = async () => {
    await desk.server.stop();
    site.close().closeAllConnections();
    rmSync(outdir, { recursive: true });
  };
  return desk;
}

const source = { type: "source", sourceType: "url", id: "s", url: "https://shop.example/returns", title: "Returns" };
export const lookingUp = (held = []) => [[thinks("Look ", "it up"), says("One ", "moment."), calls("lookUp", "c1", { order: "7" })], [says("It has "), source, held, says("shipped.")]];
export const LOOKED_UP = ["reasoning: Look it up", "text: One moment.", "lookUp output-available", "text: It has shipped.", `source: ${source.url}`];
