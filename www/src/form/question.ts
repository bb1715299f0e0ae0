import type { Task } from "a2a-edge";
import type { ShownTurn } from "../chat/Exchange";
import { isWaiting } from "../task/states";
import { asObject } from "./fields";

const FORMS = "urn:a2a-edge:forms:v1";
const IN_DATA = /^message\.parts\[\d+\]\.data\.?/;

/** The form that a task is waiting to have filled in, if any. */
export function formOf(task: Task | undefined): { id: string; schema: unknown } | undefined {
  const question = isWaiting(task) ? task?.status.message : undefined;
  const { schema } = asObject(question?.metadata?.[FORMS]);
  return question && schema ? { id: question.messageId, schema } : undefined;
}

/** Why the agent refused a turn's data as the answer to a form, and where in that data. */
export function refusalOf({ message, task, error }: Partial<ShownTurn> = {}): { path: string; message: string } | undefined {
  const isFromForm = message?.taskId && message.parts.every((part) => "data" in part);
  if (task || !isFromForm || error?.code !== "INVALID_PARAMS" || !IN_DATA.test(error.field ?? "")) return undefined;
  return { path: error.field?.replace(IN_DATA, "") ?? "", message: error.message.replace(IN_DATA, "").trim() };
}
