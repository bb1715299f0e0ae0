import type { Agent, CallOptions } from "../client/agent.js";
import type { Message, Task } from "../model.js";
import { splitTask, superseded } from "./stored.js";
import { isActive, sameStatus } from "./task-state.js";
import type { Turn } from "./turn.js";
import { idOf, withSnapshot } from "./turns.js";

const TASKS_A_PAGE = 20;

/** @internal Gives the turns with a page's taken in. */
export type Merge = (turns: readonly Turn[]) => Turn[];

/** @internal Reads a context from its agent, a page of tasks at a time. */
export class Pages {
  /** Every message that has been read, oldest first, with those that are superseded. */
  #messages: Message[] = [];
  #earlier = "";

  get hasEarlier(): boolean {
    return this.#earlier !== "";
  }

  /** Nothing counts as read until the result is called. */
  async read(agent: Agent, contextId: string, which: "latest" | "earlier", options: CallOptions): Promise<Merge> {
    const isEarlier = which === "earlier";
    const pageToken = isEarlier ? this.#earlier : undefined;
    const page = await agent.listTasks({ ...options, contextId, pageToken, pageSize: TASKS_A_PAGE, includeArtifacts: true });
    // Some agents ignore the filter.
    const read = page.tasks.filter((task) => task.contextId === contextId).reverse().flatMap(turnsOf);
    const next = page.nextPageToken === pageToken ? "" : page.nextPageToken;
    return (turns) => {
      const known = new Set(this.#messages.map(({ messageId }) => messageId));
      // So much is new that there may be a gap before it.
      const startsOver = !isEarlier && next !== "" && !read.some((turn) => known.has(idOf(turn)));
      if (isEarlier || startsOver) this.#earlier = next;
      const messages = read.map(({ message }) => message);
      this.#messages = merged(startsOver ? [] : this.#messages, messages, ({ messageId }) => messageId, isEarlier, (old) => old);
      const gone = superseded(this.#messages);
      return merged(startsOver ? [] : turns, read, idOf, isEarlier, newer).filter((turn) => !gone.has(idOf(turn)));
    };
  }
}

function turnsOf(whole: Task): Turn[] {
  let after: Task | undefined;
  return splitTask(whole).map(({ message, task }) => {
    const turn = withSnapshot({ message, text: "" }, task, after);
    after = task;
    return turn;
  });
}

/** A turn that ended here keeps what it saw, which the stored task may no longer tell apart. */
function newer(old: Turn, read: Turn): Turn {
  const hasEnded = old.task && !isActive(old.task) && !old.omitted && !old.error;
  return old.reply || (hasEnded && (sameStatus(old.task, read.task) || !read.task?.status.timestamp)) ? old : read;
}

/** What is new goes beside its neighbours in the page, so that what only the list has keeps its place. */
function merged<T>(list: readonly T[], page: T[], id: (item: T) => string, isEarlier: boolean, choose: (old: T, read: T) => T): T[] {
  const all = [...list];
  const placeOf = (item: T) => all.findIndex((other) => id(other) === id(item));
  let next = isEarlier ? 0 : (page.map(placeOf).find((place) => place >= 0) ?? all.length);
  for (const item of page) {
    const place = placeOf(item);
    if (place < 0) all.splice(next++, 0, item);
    else [all[place], next] = [choose(all[place] as T, item), place + 1];
  }
  return all;
}
