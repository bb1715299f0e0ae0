// Mastra's A2AAgent, which speaks 0.3 unless it is told otherwise.
import { A2AAgent } from "@mastra/core/a2a";
import { converse } from "./conversing.mjs";

/** Mastra's own result has only text. For the rest, it hands over the task. */
function seenIn({ text, task }, live) {
  const said = task.status.message?.parts[0].text;
  const files = (task.artifacts ?? []).flatMap(({ parts }) => parts.filter(({ kind }) => kind === "file"));
  return {
    live,
    text,
    files: files.map(({ file }) => ({ mediaType: file.mimeType, raw: file.bytes })),
    question: task.status.state === "input-required" ? said : undefined,
    failure: task.status.state === "failed" ? said : undefined,
  };
}

const promptFor = (message) =>
  message.raw ? [{ role: "user", content: [{ type: "file", data: message.raw, mediaType: message.mediaType }] }] : message;

await converse(async function* ({ url, mode, messages }) {
  const agent = new A2AAgent({ url, protocolVersion: mode.includes("1.0") ? "1.0" : undefined });
  let paused;
  for (const message of messages) {
    let result;
    const live = [];
    if (mode.includes("blocking")) {
      result = await (paused ? agent.resumeGenerate(message, paused) : agent.generate(promptFor(message)));
    } else {
      const stream = await (paused ? agent.resumeStream(message, paused) : agent.stream(promptFor(message)));
      for await (const { type, payload } of stream.fullStream) if (type === "text-delta") live.push(payload.text);
      result = await stream.getResult();
    }
    paused = result.suspendPayload && { runId: result.runId };
    yield seenIn(result, live);
  }
});
