// Writes the parts that content/rich.ts reads.
import { CONFIRMATION, RICH_TURNS } from "../../content/rich.js";
import type { Metadata, Part } from "../../model.js";

export interface Call {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

/** The part with `marks`, unless none of them is set. */
export function marked(part: Part, marks: Metadata): Part {
  const isEmpty = Object.values(marks).every((value) => value === undefined);
  return isEmpty ? part : { ...part, metadata: { ...part.metadata, [RICH_TURNS]: marks } };
}

export function textPart(kind: "text" | "reasoning", text: string): Part {
  return kind === "text" ? { text } : { text, metadata: { adk_thought: true } };
}

export function callPart(call: Call, marks: Metadata = {}): Part {
  const data = functionOf(call);
  const input = data.args === call.input ? undefined : call.input;
  return marked({ data, metadata: { adk_type: "function_call" } }, { ...marks, input });
}

export function responsePart({ toolCallId, toolName }: Omit<Call, "input">, response: Metadata | undefined, marks: Metadata = {}): Part {
  return marked({ data: { id: toolCallId, name: toolName, response }, metadata: { adk_type: "function_response" } }, marks);
}

export function denialPart(call: Omit<Call, "input">, reason: string | undefined): Part {
  return responsePart(call, { error: reason || "No reason was given" }, { denied: true });
}

/** Asks the caller to run a tool. */
export function outputRequest(call: Call): Part {
  return { data: functionOf(call), metadata: REQUEST };
}

/** Asks the caller whether a tool may run. */
export function approvalRequest(id: string, call: Call, hint: string | undefined, marks: Metadata): Part {
  const args = { originalFunctionCall: functionOf(call), toolConfirmation: { hint: hint ?? "", confirmed: false } };
  return marked({ data: { id, name: CONFIRMATION, args }, metadata: REQUEST }, marks);
}

const REQUEST = { adk_type: "function_call", adk_is_long_running: true };

/** ADK refuses arguments that are not an object. */
function functionOf({ toolCallId, toolName, input }: Call) {
  const isObject = typeof input === "object" && input !== null && !Array.isArray(input);
  return { id: toolCallId, name: toolName, args: isObject ? input : { input } };
}
