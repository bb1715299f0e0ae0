import { A2AError, invalid, type ErrorJson } from "../error.js";
import type { Turn } from "./turn.js";

/** Plain JSON. It holds the messages and tasks, and no credentials. */
export interface SavedConversation {
  version: 1;
  contextId?: string | undefined;
  turns: (Omit<Turn, "error"> & { error?: ErrorJson | undefined })[];
}

interface Contents {
  contextId: string | undefined;
  turns: readonly Turn[];
}

/** @internal */
export function toSaved({ contextId, turns }: Contents): SavedConversation {
  const saved = turns.map((turn) => ({ ...turn, error: turn.error?.toJSON() }));
  return { version: 1, contextId, turns: saved };
}

/** @internal */
export function fromSaved(saved: SavedConversation): Contents {
  const isTurn = (turn: SavedConversation["turns"][number] | null) =>
    Array.isArray(turn?.message?.parts) && (!turn.task || turn.task.status?.state);
  if (saved.version !== 1 || !Array.isArray(saved.turns) || !saved.turns.every(isTurn)) {
    throw invalid("saved", "is not a conversation in version 1 of the saved format");
  }
  return {
    contextId: saved.contextId,
    turns: saved.turns.map((turn) => ({
      ...turn,
      error: turn.error && A2AError.fromJSON(turn.error),
    })),
  };
}
