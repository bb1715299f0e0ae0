import { toUIMessageChunk, type TextStreamPart, type ToolSet } from "ai";
import type { Part } from "../../model.js";
import type { ArtifactWriter } from "../artifact.js";
import { Failure } from "../failure.js";
import { Outcome } from "../outcome.js";
import type { Turn } from "../turn.js";
import { Journal } from "./journal.js";
import { approvalRequest, callPart, denialPart, marked, outputRequest, responsePart, textPart, type Call } from "./wire.js";

/** What `streamAnswer` lets the caller see. */
export interface StreamAnswerOptions {
  /** Whether the model's reasoning is sent and kept. It is, unless this is `false`. */
  reasoning?: boolean | undefined;
  /** What the caller is told when the model fails. By default, the provider's own message. */
  errorText?: ((error: unknown) => string) | undefined;
}

/**
 * Sends what `streamText` gives to the caller, as it comes. Return its outcome from `run`: the task
 * completes, or pauses for the approvals and the page's tools that the model asked for.
 */
export async function streamAnswer<Tools extends ToolSet>(
  turn: Turn,
  result: { stream: AsyncIterable<TextStreamPart<Tools>> },
  options: StreamAnswerOptions = {},
): Promise<Outcome> {
  const writer = new AnswerWriter(turn, await Journal.open(turn), options.reasoning ?? true);
  let failure: unknown;
  try {
    // After an error, the tools that are running still give their results.
    for await (const event of result.stream as AsyncIterable<Event>) {
      if (event.type === "error") failure ??= event.error ?? "The model failed";
      else if (event.type === "abort") failure ??= event.reason ?? "The model was stopped";
      else await writer.read(event);
    }
  } catch (thrown) {
    failure ??= thrown;
  }
  turn.signal.throwIfAborted();
  await writer.close();
  if (failure !== undefined) throw new Failure((options.errorText ?? messageOf)(failure), { cause: failure });
  return writer.outcome();
}

type Event = TextStreamPart<ToolSet>;

/** The text or the reasoning that is being written. */
interface Block {
  kind: "text" | "reasoning";
  id: string;
  chunks: ArtifactWriter;
  text: string;
  providerMetadata?: unknown;
}

const NAMES = { text: "answer", reasoning: "reasoning" };

class AnswerWriter {
  #block: Block | undefined;
  /** Each call by the model's id for it, which some models use again in their next step. */
  #calls = new Map<string, Call>();
  /** The calls that have no result, each with what would ask the caller about it. */
  #waiting = new Map<string, { call: Call; request: Part; words: string }>();
  #denials = new Map<string, string | undefined>();

  constructor(
    private readonly turn: Turn,
    private readonly journal: Journal,
    private readonly sendsReasoning: boolean,
  ) {}

  async read(event: Event): Promise<unknown> {
    switch (event.type) {
      case "start-step":
        return this.journal.step++;
      case "finish-step":
        await this.close();
        return this.#endStep(event.finishReason);
      case "text-start":
      case "text-delta":
      case "text-end":
        return this.#say("text", "text" in event ? event.text : "", event.providerMetadata);
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        if (!this.sendsReasoning) return;
        await this.#say("reasoning", "text" in event ? event.text : "", event.providerMetadata);
        // Each has a signature of its own. Text is cut into blocks only to place citations, so it stays one.
        return event.type === "reasoning-end" && this.#block?.kind === "reasoning" && this.close();
      case "source": {
        const data = { url: "url" in event ? event.url : undefined, title: event.title };
        return this.journal.artifact(this.turn, "source").finish(marked({ data }, { type: "source" }));
      }
      case "file":
        await this.close();
        return this.journal.artifact(this.turn, "file").finish({ raw: event.file.base64, mediaType: event.file.mediaType });
      case "tool-call":
        return this.#call(event);
      case "tool-approval-request":
        return event.isAutomatic || this.#askApproval(event);
      case "tool-approval-response":
        return this.#denials.set(event.toolCall.toolCallId, event.reason);
      case "tool-output-denied":
        return this.#result(event, (call) => denialPart(call, this.#denials.get(event.toolCallId)));
      case "tool-result":
      case "tool-error": {
        if (event.type === "tool-result" && event.preliminary) return;
        const response = event.type === "tool-result" ? { output: event.output ?? null } : { error: messageOf(event.error) };
        const marks = { providerExecuted: event.providerExecuted || undefined, providerMetadata: event.providerMetadata };
        return this.#result(event, (call) => responsePart(call, response, marks));
      }
    }
  }

  /** Repeats the block whole: some frameworks keep only that, and its chunks become one part. */
  async close(): Promise<void> {
    if (!this.#block) return;
    const { kind, id, text, providerMetadata } = this.#block;
    this.#block = undefined;
    if (!text && kind === "text") return;
    await this.journal.artifact(this.turn, NAMES[kind], id).finish(marked(textPart(kind, text), { providerMetadata }));
  }

  outcome(): Outcome {
    const waiting = [...this.#waiting.values()];
    if (waiting.length === 0) return Outcome.completed();
    const words = marked({ text: waiting.map(({ words }) => words).join("\n") }, { type: "fallback" });
    return Outcome.ask([words, ...waiting.map(({ request }) => request)]);
  }

  async #say(kind: Block["kind"], text: string, providerMetadata: unknown): Promise<void> {
    if (!text && (!providerMetadata || (kind === "text" && this.#block?.kind === "reasoning"))) return;
    if (this.#block?.kind !== kind) await this.close();
    const block = (this.#block ??= this.#begin(kind));
    block.text += text;
    block.providerMetadata = providerMetadata ?? block.providerMetadata;
    if (text) await block.chunks.write(kind === "text" ? text : textPart(kind, text));
  }

  #begin(kind: Block["kind"]): Block {
    const id = crypto.randomUUID();
    return { kind, id, text: "", chunks: this.journal.artifact(this.turn, NAMES[kind], id) };
  }

  async #call(event: Extract<Event, { type: "tool-call" }>): Promise<void> {
    const { toolCallId: given, toolName, input, providerExecuted, providerMetadata } = event;
    const { calls } = this.journal;
    const call = { toolCallId: calls.has(given) ? crypto.randomUUID() : given, toolName, input };
    calls.add(call.toolCallId);
    this.#calls.set(given, call);
    const words = `The caller is asked to run ${toolName} with ${JSON.stringify(input)}.`;
    if (!providerExecuted) this.#waiting.set(call.toolCallId, { call, request: outputRequest(call), words });
    await this.close();
    await this.journal.artifact(this.turn, "tool call").finish(callPart(call, { providerExecuted: providerExecuted || undefined, providerMetadata }));
  }

  /** The SDK runs no tool of a step that was cut short, and those are not the caller's to run. */
  async #endStep(finishReason: string): Promise<void> {
    if (finishReason === "stop" || finishReason === "tool-calls") return;
    for (const { call } of this.#waiting.values()) {
      await this.journal.result(this.turn, responsePart(call, { error: `The model stopped early: ${finishReason}` }));
    }
    this.#waiting.clear();
  }

  #askApproval(event: Extract<Event, { type: "tool-approval-request" }>): void {
    const { approvalId, toolCall, reason, signature } = event;
    // Where a schema has transformed the input, the SDK checks the approved call against what the model wrote.
    const { inputSchemaInput } = Object(toUIMessageChunk(event));
    const call = this.#calls.get(toolCall.toolCallId) ?? toolCall;
    const words = `${reason ? `${reason}\n` : ""}May I run ${call.toolName} with ${JSON.stringify(call.input)}? Answer "yes" to allow it.`;
    this.#waiting.set(call.toolCallId, { call, request: approvalRequest(approvalId, call, reason, { signature, inputSchemaInput }), words });
  }

  /** A call that was approved was made in an earlier turn. */
  #result(event: Omit<Call, "input">, write: (call: Omit<Call, "input">) => Part): Promise<void> {
    const call = this.#calls.get(event.toolCallId) ?? event;
    this.#waiting.delete(call.toolCallId);
    return this.journal.result(this.turn, write(call));
  }
}

/** The SDK wraps an error that it has retried, and some providers report one as a plain object. */
function messageOf(error: unknown): string {
  const { message = error } = Object(Object(error).lastError ?? error);
  return typeof message === "string" ? message : JSON.stringify(message);
}
