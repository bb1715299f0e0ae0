import { convertToModelMessages, type ModelMessage, type ProviderMetadata, type ToolSet, type UIMessage } from "ai";
import { joinChunks } from "../../content/chunks.js";
import { hasFailed } from "../../content/parts.js";
import { callIn, foldTools, functionIn, marksOf, type ToolPart } from "../../content/rich.js";
import { closingOf, isReasoning } from "../../content/text.js";
import { splitTask, superseded } from "../../conversation/stored.js";
import { isActive } from "../../conversation/task-state.js";
import type { Artifact, Message, Part, Task } from "../../model.js";
import type { Turn } from "../turn.js";
import { readFiles } from "./files.js";
import { historyBefore, Journal, stepOf } from "./journal.js";

/** How much of the conversation the model is given. */
export interface ModelMessagesOptions {
  /** How many of the conversation's earlier tasks the model is given: 20. */
  tasks?: number | undefined;
  /** How many bytes of the caller's files the model is given, the latest first: 8 MiB. They take several times that in memory. */
  fileBytes?: number | undefined;
  /** Needed only where a tool has `toModelOutput`. */
  tools?: ToolSet | undefined;
}

type UIPart = UIMessage["parts"][number];
type Said = Omit<UIMessage, "id">;

/** A message, and what the agent gave in its turn. */
interface Exchange {
  message: Message;
  artifacts: Artifact[];
  closing?: Message | undefined;
  task: Task;
}

/**
 * The conversation up to this turn, as `messages` for `streamText`. It has earlier answers with their
 * tool calls, the caller's approvals and tool results, and after a crash the calls that had finished.
 */
export async function modelMessages(turn: Turn, options: ModelMessagesOptions = {}): Promise<ModelMessage[]> {
  const { tasks = 20, fileBytes = 8 * 2 ** 20, tools } = options;
  const { approved, isTextSpent } = (await Journal.open(turn)).answers;
  const own = await turn.task();
  const all = [...(await turn.contextTasks(tasks)).flatMap(exchangesOf), ...ownExchanges(turn.message, own)];
  // The engine has left out the tasks that are superseded whole, but not the rest of one that an edit cut.
  const gone = superseded(all.map(({ message }) => message));
  // What the provider refused once, such as a file of the wrong kind, it would refuse in every later turn.
  const kept = all.filter(({ message, artifacts, task }) => !gone.has(message.messageId) && !(hasFailed(task) && artifacts.length === 0));
  const files = await readFiles(turn, kept.flatMap(({ message }) => message.parts).filter((part) => "raw" in part || "url" in part), fileBytes);
  const said: Said[] = [];
  for (const exchange of kept) {
    const isCurrent = exchange === all.at(-1);
    const parts = exchange.message.parts.filter(({ text }) => !(text && isCurrent && isTextSpent));
    const asked: Said = { role: "user", parts: parts.flatMap((part): UIPart | UIPart[] => files.get(part) ?? asText(part)) };
    // The SDK runs an approved call only if nothing follows it.
    if (asked.parts.length > 0) said.splice(isCurrent && approved.size > 0 ? -1 : said.length, 0, asked);
    const answer = fromAgent(exchange, exchange.task.id === own.id ? approved : new Map());
    if (answer.some(({ type }) => type !== "step-start")) said.push({ role: "assistant", parts: answer });
  }
  return convertToModelMessages(said, { tools });
}

function exchangesOf(task: Task): Exchange[] {
  let written = 0;
  return splitTask(task).map(({ message, task: left }) => {
    const artifacts = left.artifacts?.slice(written) ?? [];
    written += artifacts.length;
    return { message, artifacts, closing: hasFailed(left) || isActive(left) ? undefined : closingOf(left), task };
  });
}

function ownExchanges(message: Message, task: Task): Exchange[] {
  const isOwn = (artifact: Artifact) => marksOf(artifact).turn === message.messageId;
  const { artifacts = [] } = task;
  const history = historyBefore(message, task);
  const question = history.at(-1)?.role === "ROLE_AGENT" ? history.at(-1) : undefined;
  const status = { state: "TASK_STATE_INPUT_REQUIRED", message: question } as const;
  const before = history.length > 0 ? exchangesOf({ ...task, status, history, artifacts: artifacts.filter((artifact) => !isOwn(artifact)) }) : [];
  return [...before, { message, artifacts: artifacts.filter(isOwn) }].map((exchange) => ({ ...exchange, task }));
}

function fromAgent({ artifacts, closing, task }: Exchange, approved: Map<string, Part>): UIPart[] {
  const output = (task.artifacts ?? []).flatMap(({ parts }) => parts);
  const tools = foldTools(output);
  const results = new Map(output.map((part) => [functionIn(part, "response")?.id, part]));
  const convert = (part: Part): UIPart[] => {
    const tool = tools.get(callIn(part)?.id ?? "");
    if (tool) return fromTool(tool, part, results.get(tool.toolCallId), approved.get(tool.toolCallId));
    const providerMetadata = providerMetadataOf(part);
    if (isReasoning(part)) return [{ type: "reasoning", text: part.text ?? "", providerMetadata }];
    if (part.text !== undefined || "data" in part) return asText(part).map((text) => ({ ...text, providerMetadata }));
    // Few providers take a file in the model's own words.
    return [{ type: "text", text: `(Sent the file ${JSON.stringify(part.filename ?? "file")})` }];
  };
  const steps = artifacts.flatMap((artifact, index): UIPart[] => {
    const parts = joinChunks(artifact).flatMap(convert);
    const previous = artifacts[index - 1];
    return previous && stepOf(previous) === stepOf(artifact) ? parts : [{ type: "step-start" }, ...parts];
  });
  return [...steps, { type: "step-start" }, ...(closing?.parts ?? []).filter((part) => !callIn(part)).flatMap(convert)];
}

/** A call with no result is left out, unless it is about to run. */
function fromTool(tool: ToolPart, call: Part, result: Part | undefined, request: Part | undefined): UIPart[] {
  const { toolCallId, toolName, input, state, output, errorText = "" } = tool;
  const common = {
    type: `tool-${toolName}`,
    toolCallId,
    input,
    providerExecuted: marksOf(call).providerExecuted === true || undefined,
    callProviderMetadata: providerMetadataOf(call),
    resultProviderMetadata: result && providerMetadataOf(result),
  } as const;
  if (state === "output-available") return [{ ...common, state, output }];
  if (state === "output-error") return [{ ...common, state, errorText }];
  if (state === "output-denied") return [{ ...common, state, approval: { id: toolCallId, approved: false, reason: `The call was denied: ${errorText}` } }];
  const id = request && functionIn(request, "call")?.id;
  if (!id) return [];
  return [{ ...common, state: "approval-responded", approval: { ...marksOf(request), id, approved: true } }];
}

function asText(part: Part): { type: "text"; text: string }[] {
  if (part.text === "" || marksOf(part).type || functionIn(part, "response")) return [];
  return [{ type: "text", text: part.text ?? JSON.stringify(part.data) }];
}

function providerMetadataOf(part: Part): ProviderMetadata | undefined {
  return marksOf(part).providerMetadata as ProviderMetadata | undefined;
}
