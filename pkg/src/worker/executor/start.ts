import type { Task } from "../../model.js";
import type { Turn } from "../turn.js";

/** A task as it stood when a turn first began. A run that a crash cut off may have added to it since. */
export interface Start {
  /** As the SDK's server would show it. Unset on a task's first turn. */
  task?: Task;
  /** The ids of its artifacts that such a run has appended to. */
  grown?: string[];
}

export async function startOf(turn: Turn): Promise<Start> {
  const task = await turn.task();
  const { history = [], artifacts = [] } = task;
  if (history[0]?.messageId === turn.message.messageId && !turn.pausedIn) return {};
  const [messages, sizes] = await turn.step("start", () => [history.length, artifacts.map(({ parts }) => parts.length)] as const);
  const earlier = history.slice(0, messages).filter(({ messageId }) => messageId !== turn.message.messageId);
  const question = turn.pausedIn && earlier.at(-1)?.role === "ROLE_AGENT" ? earlier.at(-1) : undefined;
  const known = artifacts.slice(0, sizes.length);
  const atStart = {
    ...task,
    status: { state: turn.pausedIn ?? task.status.state, message: question, timestamp: task.status.timestamp },
    history: [...earlier, turn.message],
    artifacts: known.map((artifact, index) => ({ ...artifact, parts: artifact.parts.slice(0, sizes[index]) })),
  };
  return { task: atStart, grown: known.filter(({ parts }, index) => parts.length !== sizes[index]).map(({ artifactId }) => artifactId) };
}
