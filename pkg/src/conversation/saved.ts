import { A2AError, invalid, type ErrorJson } from "../error.js";
import { smallerForms } from "./omitted.js";
import { packTurns, unpackTurns } from "./packing.js";
import type { Turn } from "./turn.js";
import type { Contents } from "./turns.js";

/** Plain JSON. It holds the messages and tasks, and no credentials. */
export interface SavedConversation {
  version: 1;
  contextId?: string | undefined;
  turns: (Omit<Turn, "error"> & { error?: ErrorJson | undefined })[];
}

/** Plain JSON for storage, in which nothing is written twice. Only a `Conversation` can read its turns. */
export interface PackedConversation {
  version: 2;
  contextId?: string | undefined;
  turns: unknown[];
}

/** How large a packed conversation may be. */
export interface PackOptions {
  /**
   * The most characters of JSON. Files of over a tenth of it are left out, and then the content of
   * the oldest turns: see `Turn.omitted`. The last turn's ids stay even if they do not fit.
   */
  maxLength?: number | undefined;
}

/** @internal */
export function toSaved({ contextId, turns }: Contents): SavedConversation {
  const saved = turns.map((turn) => ({ ...turn, error: turn.error?.toJSON() }));
  return { version: 1, contextId, turns: saved };
}

/** @internal */
export function toPacked({ contextId, turns }: Contents, { maxLength }: PackOptions): PackedConversation {
  const pack = (kept: readonly Turn[]): PackedConversation => ({ version: 2, contextId, turns: packTurns(kept) });
  if (maxLength === undefined) return pack(turns);
  if (!(maxLength >= 0)) throw invalid("maxLength", "must be a number of characters");
  let packed = pack([]);
  for (const form of smallerForms(turns, maxLength)) {
    if (JSON.stringify((packed = pack(form))).length <= maxLength) break;
  }
  return packed;
}

/** @internal */
export function fromSaved(saved: SavedConversation | PackedConversation): Contents {
  const isTurn = (turn: SavedConversation["turns"][number] | null) =>
    Array.isArray(turn?.message?.parts) && (!turn.task || turn.task.status?.state);
  const turns = savedTurns(saved);
  if (!Array.isArray(turns) || !turns.every(isTurn)) {
    throw invalid("saved", "is not a conversation in version 1 or 2 of the saved format");
  }
  return {
    contextId: saved.contextId,
    turns: turns.map((turn) => ({ ...turn, error: turn.error && A2AError.fromJSON(turn.error) })),
  };
}

function savedTurns(saved: SavedConversation | PackedConversation): SavedConversation["turns"] | undefined {
  if (saved.version === 1) return saved.turns;
  try {
    return saved.version === 2 ? unpackTurns(saved.turns) : undefined;
  } catch {
    return undefined;
  }
}
