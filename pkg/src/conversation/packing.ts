// Version 2 of the saved format. A turn is written as in version 1, except for what it would repeat:
// - A history, a list of artifacts or a list of parts may begin with a number: so many items are as
//   they were, in the task's previous turn or where the same message or artifact was last written.
// - A message or an artifact that is wholly as it was last written is just its id.
// - Text parts in a row that differ only in their text are `[one part with all the text, ...lengths]`.
// - The turn's text, like its reasoning, is a list of strings and of numbers that count the texts written in the turn.
import type { Artifact, Message, Part, Task } from "../model.js";
import type { SavedConversation } from "./saved.js";
import type { Turn } from "./turn.js";

type SavedTurn = SavedConversation["turns"][number];
type Owner = Message | Artifact;
type Run = [Part & { text: string }, ...number[]];
type PackedOwner = string | (Omit<Owner, "parts"> & { parts: (number | Part | Run)[] });
type PackedText = (string | number)[];

const SEPARATOR = "\n\n";

/** Turns never change, so each is packed once, however often the conversation is saved. */
const packed = new WeakMap<Turn, { before: Task | undefined; turn: unknown }>();

/** @internal */
export function packTurns(turns: readonly Turn[]): unknown[] {
  const tasks = new Map<string | undefined, Task | undefined>();
  return turns.map((turn) => {
    const before = tasks.get(turn.task?.id);
    tasks.set(turn.task?.id, turn.task);
    let known = packed.get(turn);
    if (!known || known.before !== before) {
      const writer = new Writer(before);
      const converted = convert({ ...turn, error: turn.error?.toJSON() }, before, writer);
      const texts = { text: writer.text(turn.text), ...(turn.reasoning && { reasoning: writer.text(turn.reasoning) }) };
      packed.set(turn, (known = { before, turn: { ...converted, ...texts } }));
    }
    return known.turn;
  });
}

/** @internal Throws at anything that `packTurns` did not write. */
export function unpackTurns(turns: unknown[]): SavedTurn[] {
  const tasks = new Map<string | undefined, Task | undefined>();
  return (turns as SavedTurn[]).map((written) => {
    const before = tasks.get(written.task?.id);
    const reader = new Reader(before);
    const turn = convert(written, before, reader) as SavedTurn;
    tasks.set(turn.task?.id, turn.task);
    const { text, reasoning } = written as unknown as { text: PackedText; reasoning?: PackedText };
    return { ...turn, text: reader.text(text), ...(reasoning && { reasoning: reader.text(reasoning) }) };
  });
}

/** Visits a turn's messages and artifacts in one order, whether to write or to read them. */
function convert(turn: SavedTurn, before: Task | undefined, codec: Codec): object {
  const { task, reply } = turn;
  const message = codec.owner(turn.message, "messageId");
  const contents = task && {
    ...(task.artifacts && { artifacts: codec.list(task.artifacts, before?.artifacts ?? [], "artifactId") }),
    ...(task.history && { history: codec.list(task.history, before?.history ?? [], "messageId") }),
    ...(task.status.message && { status: { ...task.status, message: codec.owner(task.status.message, "messageId") } }),
    ...(task.closing && { closing: codec.owner(task.closing, "messageId") }),
  };
  return { ...turn, message, ...(task && { task: { ...task, ...contents } }), ...(reply && { reply: codec.owner(reply, "messageId") }) };
}

type IdKey = "messageId" | "artifactId";

abstract class Codec {
  protected readonly texts: string[] = [];
  protected readonly known = { messageId: new Map<string, Owner>(), artifactId: new Map<string, Owner>() };

  constructor(before: Task | undefined) {
    for (const artifact of before?.artifacts ?? []) this.known.artifactId.set(artifact.artifactId, artifact);
    const question = before?.status.message;
    if (question) this.known.messageId.set(question.messageId, question);
  }

  abstract owner(owner: unknown, key: IdKey): unknown;
  abstract list(owners: unknown[], earlier: Owner[], key: IdKey): unknown[];
}

class Writer extends Codec {
  owner(owner: Owner, key: IdKey): PackedOwner {
    const id = (owner as Message & Artifact)[key];
    const earlier = this.known[key].get(id);
    this.known[key].set(id, owner);
    if (typeof id === "string" && same(owner, earlier)) return id;
    return { ...owner, parts: afterShared(owner.parts, earlier?.parts ?? [], (parts) => this.#runs(parts)) };
  }

  list(owners: Owner[], earlier: Owner[], key: IdKey): unknown[] {
    return afterShared(owners, earlier, (added) => added.map((owner) => this.owner(owner, key)));
  }

  text(whole: string): PackedText {
    const pieces: PackedText = [];
    let at = 0;
    for (const [index, text] of this.texts.entries()) {
      const gap = ["", SEPARATOR].find((gap) => text && whole.startsWith(gap + text, at));
      if (gap === undefined) continue;
      pieces.push(...(gap ? [gap, index] : [index]));
      at += gap.length + text.length;
    }
    return at < whole.length ? [...pieces, whole.slice(at)] : pieces;
  }

  #runs(parts: Part[]): (Part | Run)[] {
    const runs: Run[] = [];
    let lastKind: string | undefined;
    for (const part of parts as Run[0][]) {
      const kind = typeof part?.text === "string" ? JSON.stringify({ ...part, text: "" }) : undefined;
      const run = runs.at(-1);
      if (run && kind && kind === lastKind) {
        run[0].text += part.text;
        run.push(part.text.length);
      } else {
        runs.push(kind ? [{ ...part }, part.text.length] : [part]);
      }
      lastKind = kind;
    }
    for (const run of runs) if (run.length > 1) this.texts.push(run[0].text);
    return runs.map((run) => (run.length > 2 ? run : run[0]));
  }
}

class Reader extends Codec {
  owner(written: PackedOwner, key: IdKey): Owner {
    if (typeof written === "string") return required(this.known[key].get(written));
    const id = (written as Message & Artifact)[key];
    const parts = withShared(written.parts, this.known[key].get(id)?.parts ?? [], (run) => this.#parts(run));
    const owner = { ...written, parts } as Owner;
    this.known[key].set(id, owner);
    return owner;
  }

  list(owners: (number | PackedOwner)[], earlier: Owner[], key: IdKey): Owner[] {
    return withShared(owners, earlier, (owner) => [this.owner(owner, key)]);
  }

  text(pieces: PackedText): string {
    return pieces.map((piece) => (typeof piece === "string" ? piece : required(this.texts[piece]))).join("");
  }

  #parts(written: Part | Run): Part[] {
    const [part, ...lengths] = Array.isArray(written) ? written : [written as Run[0]];
    if (typeof part?.text === "string") this.texts.push(part.text);
    let at = 0;
    return lengths.length > 0 ? lengths.map((length) => ({ ...part, text: part.text.slice(at, (at += length)) })) : [part];
  }
}

function afterShared<T, Written>(items: T[], earlier: T[], write: (added: T[]) => Written[]): (number | Written)[] {
  const firstNew = items.findIndex((item, index) => !same(item, earlier[index]));
  const shared = firstNew < 0 ? items.length : firstNew;
  return [...(shared > 0 ? [shared] : []), ...write(items.slice(shared))];
}

function withShared<T, Written>(items: (number | Written)[], earlier: T[], read: (item: Written) => T[]): T[] {
  return items.flatMap((item) => {
    if (typeof item !== "number") return read(item);
    required(earlier[item - 1]);
    return earlier.slice(0, item);
  });
}

function same(one: unknown, other: unknown): boolean {
  return other !== undefined && (one === other || JSON.stringify(one) === JSON.stringify(other));
}

function required<T>(value: T | undefined): T {
  if (value === undefined) throw new RangeError("A packed turn refers to something that is not there");
  return value;
}
