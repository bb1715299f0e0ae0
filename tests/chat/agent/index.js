// An agent on the AI SDK whose model and tools are the test's own server, at the address in DESK.
import { defineAgents, Outcome } from "a2a-edge/worker";
import { modelMessages, streamAnswer } from "a2a-edge/worker/ai-sdk";
import { isStepCount, streamText, tool } from "ai";
import { z } from "zod";

const post = (url, body, signal) => fetch(url, { method: "POST", body: JSON.stringify(body), signal });

async function* lines(body) {
  let rest = "";
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const whole = (rest + text).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

const modelAt = (desk, seen) => ({
  specificationVersion: "v4",
  provider: "test",
  modelId: "test",
  supportedUrls: {},
  async doStream({ prompt, abortSignal }) {
    const response = await post(`${desk}/model`, { prompt, ...seen }, abortSignal);
    if (!response.ok) throw new Error(await response.text());
    return { stream: ReadableStream.from(lines(response.body)) };
  },
});

function toolsOf(turn) {
  const remote = (name) => async (input, { toolCallId }) => {
    const response = await post(`${turn.env.DESK}/tool`, { name, input, toolCallId }, turn.signal);
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  const inputSchema = z.object({ order: z.string() });
  return {
    lookUp: tool({ inputSchema, execute: remote("lookUp") }),
    refund: tool({ inputSchema: z.object({ order: z.string().transform((order) => `#${order}`) }), execute: remote("refund") }),
    localTime: tool({ inputSchema: z.object({}) }),
    slow: tool({ inputSchema, execute: (input, call) => turn.progress("Asking the warehouse").then(() => remote("slow")(input, call)) }),
  };
}

const desk = {
  card: { name: "Desk", description: "Answers through the test's model", defaultInputModes: ["*/*"] },
  auth: [{ keys: { alice: "ALICE_KEY", bob: "BOB_KEY" } }, { anonymous: true }],
  resumable: true,
  reply: ({ text }) => (text === "ping" ? "pong" : undefined),

  async run(turn) {
    if (turn.text === "ask me") return turn.say("One thing first.").then(() => Outcome.ask("Which order?"));
    if (turn.text === "form") return Outcome.ask("How long?", { schema: { type: "object", properties: { nights: { type: "integer" } }, required: ["nights"] } });
    if (turn.text === "copy") return copyFiles(turn);
    if (turn.text === "chunks") return turn.artifact("bytes", { mediaType: "image/png" }).write(bytesInChunks());
    const result = streamText({
      model: modelAt(turn.env.DESK, { request: turn.requestMetadata, message: turn.message.metadata }),
      messages: await modelMessages(turn),
      tools: toolsOf(turn),
      toolApproval: { refund: ({ order }) => (order === "#0" ? { type: "denied", reason: "Too old" } : "user-approval") },
      stopWhen: isStepCount(8),
      abortSignal: turn.signal,
      maxRetries: 0,
      onError() {},
    });
    return streamAnswer(turn, result, turn.requestMetadata.discreet ? { reasoning: false, errorText: () => "Try later" } : {});
  },
};

async function copyFiles(turn) {
  for (const part of turn.message.parts.filter(({ text }) => text === undefined)) {
    await turn.say(await turn.storeFile(await turn.fileStream(part), { filename: part.filename, mediaType: part.mediaType }));
  }
}

/** No chunk but the last has a length that base64 can join as text. */
function* bytesInChunks() {
  for (const chunk of [[0], [1, 2], [3, 4, 5, 255], [7]]) yield Uint8Array.from(chunk);
}

const agent = defineAgents({
  "/": { ...desk, id: "desk" },
  "/bucket": { ...desk, id: "bucket", files: "FILES" },
  "/brief": { ...desk, id: "brief", files: "FILES", limits: { fileLinkMs: 2000 } },
});

export const { A2aTasks } = agent;
export default agent;
