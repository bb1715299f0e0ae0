import { fromSaved, toPacked, type PackedConversation, type SavedConversation } from "./saved.js";
import { sameStatus } from "./task-state.js";
import type { Turn } from "./turn.js";
import { idOf, type Contents } from "./turns.js";

/** An origin has about five million characters for everything. Each smaller size is for when that is full. */
const LENGTHS = [1_000_000, 100_000, 10_000, 1000, 0];

type Area = Pick<Storage, "getItem" | "setItem">;

/** `agent` says whose conversation it is, and `resets` how often a new one has taken its place. */
type Item = (SavedConversation | PackedConversation) & { agent?: string | undefined; resets?: number | undefined };

/** @internal One conversation in Web Storage, which other tabs may be writing too. */
export class ConversationStorage {
  readonly key: string;
  #area: Area;
  #agent: string | undefined;
  #resets = 0;
  /** The stored text, if this tab has all that it holds. */
  #known: string | null | undefined;
  /** This tab's turns when it last read or wrote. */
  #unchanged = new Set<Turn>();
  /** Turns that another tab's reset ended, which a busy tab still holds. */
  #discarded = new Set<string>();

  /** The first agent has the key itself, and any other a key of its own beside it. */
  constructor(area: Area, key: string, agent: string | undefined) {
    this.#area = area;
    this.#agent = agent;
    const own = `${key} ${agent}`;
    const belongsToOther = () => (ownerOf(area.getItem(key)) ?? agent) !== agent;
    this.key = agent !== undefined && (area.getItem(own) || belongsToOther()) ? own : key;
  }

  /** Whether storage held a conversation, if only an empty one, when it was last read. */
  get isInUse(): boolean {
    return Boolean(this.#known);
  }

  /** `mine` with whatever else has been stored since this tab last looked. The caller must take it over. */
  read(mine: Contents): Contents {
    const text = this.#area.getItem(this.key);
    const merged = this.#merge(mine, text);
    if (merged !== mine) this.#unchanged = new Set(merged.turns);
    this.#known = text;
    return merged;
  }

  write(mine: Contents): void {
    let merged = mine;
    try {
      merged = this.#merge(mine, this.#area.getItem(this.key));
    } catch {
      // What cannot be read is replaced.
    }
    const text = this.#store(merged);
    this.#known = merged === mine ? text : undefined;
    this.#unchanged = new Set(mine.turns);
  }

  /** Starts another conversation, in every tab. */
  reset(contents: Contents): void {
    this.#resets++;
    this.#known = this.#store(contents);
    this.#unchanged = new Set(contents.turns);
  }

  #store(contents: Contents): string {
    let failure: unknown;
    for (const maxLength of LENGTHS) {
      const item: Item = { ...toPacked(contents, { maxLength }), agent: this.#agent, resets: this.#resets };
      const text = JSON.stringify(item);
      try {
        this.#area.setItem(this.key, text);
        return text;
      } catch (thrown) {
        failure = thrown;
      }
    }
    throw failure;
  }

  #merge(mine: Contents, text: string | null): Contents {
    const item: Item | null = text === this.#known ? null : JSON.parse(text ?? "null");
    if (!item) return mine;
    const theirs = fromSaved(item);
    const { resets = 0 } = item;
    const isChanged = (turn: Turn) => !this.#unchanged.has(turn);
    if (resets > this.#resets) this.#discarded = new Set(mine.turns.filter((turn) => !isChanged(turn)).map(idOf));
    this.#resets = Math.max(resets, this.#resets);
    const turns = union(mine.turns.filter((turn) => !this.#discarded.has(idOf(turn))), theirs.turns, isChanged);
    const last = turns.at(-1);
    const contextId = (last?.task ?? last?.reply ?? last?.message)?.contextId ?? theirs.contextId;
    return { contextId, turns };
  }
}

function ownerOf(text: string | null): string | undefined {
  try {
    return (JSON.parse(text ?? "{}") as Item).agent;
  } catch {
    return undefined;
  }
}

/** Each turn once, from the tab that knows more of it. */
function union(mine: readonly Turn[], theirs: readonly Turn[], isChanged: (turn: Turn) => boolean): Turn[] {
  const own = new Map(mine.map((turn) => [idOf(turn), turn]));
  const stored = new Set(theirs.map(idOf));
  const shared = theirs.map((turn) => {
    const mine = own.get(idOf(turn));
    const knowsMore = mine && (isChanged(mine) || (turn.omitted && sameStatus(mine.task, turn.task)));
    return knowsMore ? mine : turn;
  });
  // The turns before any that is stored or new are the oldest, for which storage had no room.
  const firstKept = mine.findIndex((turn) => stored.has(idOf(turn)) || isChanged(turn));
  const oldest = firstKept < 0 ? mine.length : firstKept;
  return [...mine.slice(0, oldest), ...shared, ...mine.slice(oldest).filter((turn) => !stored.has(idOf(turn)))];
}
