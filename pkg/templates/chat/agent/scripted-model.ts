// Stands in for a model until MODEL names one, so that the app can be tried with no key. Delete it then.
import { simulateReadableStream, type LanguageModel } from "ai";

type Model = Extract<LanguageModel, { specificationVersion: "v4" }>;
type Prompt = Parameters<Model["doStream"]>[0]["prompt"];
type StreamPart = Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

interface Reply {
  reasoning?: string;
  text?: string;
  call?: [toolName: string, input: object];
}

const POLICY = `## Our returns policy

You can return anything within **30 days** of its delivery, and you need not say why.

1. Tell me the order's number, and I will start the refund.
2. Pack the item, in its own box if you still have that.
3. Leave it at any post office. The postage is on us.

| You paid by | The money is back in |
|---|---|
| Card | Three to five working days |
| Bank transfer | A week |
| Gift card | An hour |

If something arrived broken, keep it: a photo is enough, and we will send you another.`;

function replyTo(prompt: Prompt): Reply {
  const last = prompt.at(-1);
  const result = last?.role === "tool" ? last.content.findLast((part) => part.type === "tool-result") : undefined;
  if (result) return { text: describe(result.toolName, result.output) };
  const said = prompt.flatMap((message) => (message.role === "user" ? [message.content] : []));
  const texts = said.map((content) => content.map((part) => (part.type === "text" ? part.text : `The file "${part.filename}"`)).join("\n"));
  const text = texts.at(-1) ?? "";
  const order = /\d+/.exec(text)?.[0];
  const files = [...text.matchAll(/^The file "(.*?)"/gm)].map(([, name]) => `\`${name}\``);
  if (files.length > 0) return { text: `Thank you. I have ${files.join(" and ")}.` };
  if (order && /refund/i.test(text)) return { reasoning: "A refund moves money, so it needs the customer's approval.", call: ["refundOrder", { order }] };
  if (order) return { reasoning: `They are asking about order ${order}, so I should look it up first.`, call: ["findOrder", { order }] };
  if (/\btime\b/i.test(text)) return { call: ["localTime", {}] };
  if (/polic|return/i.test(text)) return { reasoning: "The whole policy is short enough to give.", text: POLICY };
  return { text: `I am a scripted model: ask me about order 1042, a refund, returns or the time. So far you have said: ${texts.join(" | ")}` };
}

function describe(toolName: string, output: { type: string; value?: unknown }): string {
  if (output.type.startsWith("error")) return `I could not do that. ${output.value}`;
  const { order, item, total, status, refunded } = Object(output.value);
  if (toolName === "findOrder") return `Order **${order}** is the ${item}, for ${total}. Its status is **${status}**.`;
  if (toolName === "refundOrder") return `Done. **${refunded}** for order ${order} is on its way back to you.`;
  return `Where you are, it is ${output.value}.`;
}

function* partsOf({ reasoning, text, call }: Reply): Generator<StreamPart> {
  for (const [id, words] of [["reasoning", reasoning], ["text", text]] as const) {
    if (!words) continue;
    yield { type: `${id}-start`, id };
    for (const delta of words.split(/(?<=\s)/)) yield { type: `${id}-delta`, id, delta };
    yield { type: `${id}-end`, id };
  }
  if (call) yield { type: "tool-call", toolCallId: crypto.randomUUID(), toolName: call[0], input: JSON.stringify(call[1]) };
  const inputTokens = { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 };
  const usage = { inputTokens, outputTokens: { total: 0, text: 0, reasoning: 0 } };
  yield { type: "finish", finishReason: { unified: call ? "tool-calls" : "stop", raw: undefined }, usage };
}

export const scriptedModel: Model = {
  specificationVersion: "v4",
  provider: "scripted",
  modelId: "scripted",
  supportedUrls: {},
  doGenerate: () => Promise.reject(new Error("The scripted model only streams")),
  doStream: async ({ prompt }) => ({ stream: simulateReadableStream({ chunks: [...partsOf(replyTo(prompt))], chunkDelayInMs: 40 }) }),
};
