// The parts of a rich turn on the wire, as docs/rich-turns.md specifies them. Tool calls are in Google ADK's form.
import type { Metadata, Part, Task } from "../model.js";
import { asksForInput, isActive, isPaused } from "../conversation/task-state.js";

/** @internal */
export const RICH_TURNS = "urn:a2a-edge:rich-turns:v1";

/** @internal The call by which ADK asks whether another call may run. */
export const CONFIRMATION = "adk_request_confirmation";

/** A tool call, with what became of it. The names are those of Vercel's AI SDK. */
export interface ToolPart {
  type: "tool";
  toolCallId: string;
  toolName: string;
  input: unknown;
  /**
   * It runs while `input-available`. The two `requested` states wait for `answerTool`: one for a
   * decision, and the other for the result of a tool that the caller runs.
   */
  state: "input-available" | "approval-requested" | "output-requested" | "output-available" | "output-error" | "output-denied";
  output?: unknown;
  /** Why it failed, or why it was denied. */
  errorText?: string | undefined;
  /** Set once approval has been asked for. */
  approval?: { id: string; requestReason?: string | undefined } | undefined;
}

/** A decision on a call, or the result of a tool that the caller ran. */
export type ToolAnswer = { approved: boolean; reason?: string | undefined } | { output: unknown } | { errorText: string };

/** The part that answers a tool call. Send the answers to all of a question's calls in one message. */
export function answerTool(call: Pick<ToolPart, "toolCallId" | "toolName" | "approval">, answer: ToolAnswer): Part {
  const data =
    "approved" in answer
      ? { id: call.approval?.id, name: CONFIRMATION, response: { confirmed: answer.approved, payload: answer.reason ? { reason: answer.reason } : undefined } }
      : { id: call.toolCallId, name: call.toolName, response: "errorText" in answer ? { error: answer.errorText } : { output: answer.output ?? null } };
  return { data, metadata: { adk_type: "function_response" } };
}

/** @internal What this extension adds to a part or an artifact. */
export function marksOf({ metadata }: { metadata?: Metadata | undefined }): Metadata {
  return Object(metadata?.[RICH_TURNS]);
}

/** @internal A call, or a response. Any member but `id` may be absent or of another type. */
export interface FunctionData {
  id: string;
  name?: string;
  args?: { originalFunctionCall?: FunctionData; toolConfirmation?: { hint?: unknown } };
  response?: Metadata;
}

/** @internal */
export function functionIn(part: Part, kind: "call" | "response"): FunctionData | undefined {
  const data = part.data as FunctionData | undefined;
  return part.metadata?.adk_type === `function_${kind}` && typeof data?.id === "string" ? data : undefined;
}

/** @internal The call that a part makes, or asks approval for. */
export function callIn(part: Part): FunctionData | undefined {
  const call = functionIn(part, "call");
  return (call?.name === CONFIRMATION && call.args?.originalFunctionCall) || call;
}

/** @internal Whether a part is a call that the caller is to answer. */
export function isRequest({ metadata }: Part): boolean {
  return metadata?.adk_is_long_running === true;
}

/** @internal */
export function isRequested({ state }: ToolPart): boolean {
  return state.endsWith("requested");
}

/** @internal A lone `output` is the result and a lone `error` a failure. ADK's tools give any other object. */
export function resultOf({ response = {} }: FunctionData, isDenied: boolean): Pick<ToolPart, "state" | "output" | "errorText"> {
  const { error, output } = Object(response);
  const only = Object.keys(Object(response)).join();
  if (isDenied) return { state: "output-denied", errorText: error };
  if (only === "error") return { state: "output-error", errorText: typeof error === "string" ? error : JSON.stringify(error) };
  return { state: "output-available", output: only === "output" ? output : response };
}

/** @internal The calls among `parts`, by id, each with its latest response. */
export function foldTools(parts: readonly Part[]): Map<string, ToolPart> {
  const tools = new Map<string, ToolPart>();
  for (const part of parts) {
    const call = callIn(part);
    if (!call) continue;
    const { input = call.args ?? {} } = marksOf(part);
    const tool = tools.get(call.id) ?? { type: "tool", toolCallId: call.id, toolName: String(call.name), input, state: "input-available" };
    const request = part.data as FunctionData;
    const hint = request.args?.toolConfirmation?.hint;
    if (request !== call) tool.approval = { id: request.id, requestReason: hint ? String(hint) : undefined };
    tools.set(call.id, tool);
  }
  for (const part of parts) {
    const response = functionIn(part, "response");
    const tool = response && tools.get(response.id);
    if (tool) Object.assign(tool, resultOf(response, marksOf(part).denied === true));
  }
  return tools;
}

/** @internal A task's calls as they stand. `output` is the parts of its artifacts. */
export function toolsOf(task: Task, output: readonly Part[]): Map<string, ToolPart> {
  const stated = task.status.message?.parts ?? [];
  const tools = foldTools([...(task.history ?? []).flatMap(({ parts }) => parts), ...output, ...stated]);
  for (const part of asksForInput(task) ? stated.filter(isRequest) : []) {
    const call = callIn(part);
    const tool = call && tools.get(call.id);
    if (tool) tool.state = call === part.data ? "output-requested" : "approval-requested";
  }
  const wasCut = !isActive(task) && !isPaused(task) && task.status.state !== "TASK_STATE_COMPLETED";
  for (const tool of wasCut ? tools.values() : []) {
    if (tool.state === "input-available") Object.assign(tool, { state: "output-error", errorText: "The task ended first" });
  }
  return tools;
}
