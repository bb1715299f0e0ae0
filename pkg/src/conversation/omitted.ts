// Leaving content out of a saved conversation, and taking it back from the agent's copy of the task.
import type { Artifact, Message, Part, Task } from "../model.js";
import { packTurns } from "./packing.js";
import type { OmittedPart, Turn } from "./turn.js";
import { withSnapshot } from "./turns.js";

type Owner = Message | Artifact;

/** @internal Ever smaller forms of the turns. The last is no more than the ids of the last turn. */
export function* smallerForms(turns: readonly Turn[], maxLength: number): Generator<Turn[]> {
  let kept = turns.map((turn) => without(turn, (part) => isLargeFile(part, maxLength / 10)));
  yield kept;
  // A history says again what the turns say, and one huge turn must not push out all the others.
  yield (kept = kept.map((turn) => (lengthOf(turn) > maxLength / 2 ? idsOnly(turn) : withoutHistory(turn))));
  for (let whole = kept.length; whole > 0; ) {
    whole = Math.floor(whole * 0.75);
    yield (kept = kept.map((turn, index) => (index < kept.length - whole ? idsOnly(turn) : turn)));
  }
  while (kept.length > 1) yield (kept = kept.slice(Math.ceil(kept.length / 4)));
}

/** @internal The turn, with whatever it lacks that `stored` has. */
export function refilled(turn: Turn, stored: Task | undefined, after: Task | undefined): Turn {
  if (!turn.omitted || !stored) return turn;
  const lacking = new Set(turn.omitted.map(({ id }) => id));
  const owners = [stored.history ?? [], stored.artifacts ?? [], stored.status.message ?? [], stored.closing ?? []].flat();
  const found = new Map(owners.filter((owner) => lacking.has(ownerId(owner))).map((owner) => [ownerId(owner), owner]));
  const omitted = turn.omitted.filter(({ id }) => !found.has(id));
  const filled = mapOwners(turn, (owner) => found.get(ownerId(owner)) ?? owner);
  const { text, reasoning } = filled.text || !filled.task ? filled : withSnapshot(filled, filled.task, after);
  return { ...filled, text, ...(reasoning && { reasoning }), omitted: omitted.length > 0 ? omitted : undefined };
}

/** @internal The turns, with those of `stored` refilled where `mayChange` allows. */
export function refillTask(turns: readonly Turn[], stored: Task | undefined, mayChange: (turn: Turn) => boolean): Turn[] {
  let after: Task | undefined;
  return turns.map((turn) => {
    if (!stored || turn.task?.id !== stored.id) return turn;
    const filled = mayChange(turn) ? refilled(turn, stored, after) : turn;
    after = filled.task;
    return filled;
  });
}

/** @internal */
export function lacksOwnParts({ message, omitted = [] }: Turn): boolean {
  return omitted.some(({ id }) => id === message.messageId);
}

function isLargeFile(part: Part, limit: number): boolean {
  const content = part?.raw ?? part?.url ?? (part?.data === undefined ? "" : JSON.stringify(part.data));
  return content.length > limit;
}

function lengthOf(turn: Turn): number {
  return JSON.stringify(packTurns([withoutHistory(turn)])).length;
}

function withoutHistory(turn: Turn): Turn {
  if (!turn.task?.history) return turn;
  const slim = { ...turn, task: { ...turn.task, history: undefined } };
  const ids = new Set<string>();
  mapOwners(slim, (owner) => (ids.add(ownerId(owner)), owner));
  const omitted = turn.omitted?.filter(({ id }) => ids.has(id));
  return { ...slim, omitted: omitted?.length ? omitted : undefined };
}

function idsOnly(turn: Turn): Turn {
  return { ...without(withoutHistory(turn), () => true), text: "", draft: undefined, reasoning: undefined };
}

function without(turn: Turn, isLeftOut: (part: Part) => boolean): Turn {
  // Keyed, so that a message is listed once though the history has it too, and its text once though it came in chunks.
  const omitted = new Map(turn.omitted?.map((part) => [JSON.stringify(part), part]));
  let changed = false;
  const slim = mapOwners(turn, (owner) => {
    const parts = owner.parts.filter((part) => {
      if (!isLeftOut(part)) return true;
      const note: OmittedPart = { id: ownerId(owner), filename: part?.filename, mediaType: part?.mediaType };
      omitted.set(JSON.stringify(note), note);
      changed = true;
      return false;
    });
    return { ...owner, parts };
  });
  return changed ? { ...slim, omitted: [...omitted.values()] } : turn;
}

function ownerId(owner: Owner): string {
  return "artifactId" in owner ? owner.artifactId : owner.messageId;
}

function mapOwners(turn: Turn, change: (owner: Owner) => Owner): Turn {
  const map = <T extends Owner>(owner: T) => change(owner) as T;
  const { message, reply, task } = turn;
  return {
    ...turn,
    message: map(message),
    reply: reply && map(reply),
    task: task && {
      ...task,
      ...(task.artifacts && { artifacts: task.artifacts.map(map) }),
      ...(task.history && { history: task.history.map(map) }),
      ...(task.closing && { closing: map(task.closing) }),
      ...(task.status.message && { status: { ...task.status, message: map(task.status.message) } }),
    },
  };
}
