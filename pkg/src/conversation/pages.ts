import type { Agent, CallOptions } from "../client/agent.js";
import type { A2AError } from "../error.js";
import type { Message, Task } from "../model.js";
import { callConversation, keepsConversations, type ConversationSummary } from "../routes/conversations.js";
import { splitTask, superseded } from "./stored.js";
import { isActive, sameStatus } from "./task-state.js";
import { TurnBuilder, type Turn } from "./turn.js";
import { idOf, withSnapshot } from "./turns.js";

const PAGE_SIZE = 20;

/** Enough to reach a known turn after most changes. */
const NEWS_SIZE = 3;

type Entry = { task: Task } | { task?: undefined; message: Message; reply: Message };

interface Page {
  /** Oldest first. */
  turns: Turn[];
  /** Empty if there is nothing earlier. */
  next: string;
  title?: string | undefined;
}

/** @internal Gives the state with a page taken in. */
export type Merge = (turns: readonly Turn[]) => { turns: Turn[]; hasEarlier: boolean; title: string | undefined };

/** @internal Reads a context from its agent, a page at a time. Nothing counts as read until its `Merge` is called. */
export class Pages {
  /** Every message that has been read, oldest first, with those that are superseded. */
  #messages: Message[] = [];
  #earlier = "";

  async latest(agent: Agent, contextId: string, options: CallOptions): Promise<Merge> {
    const known = new Set(this.#messages.map(({ messageId }) => messageId));
    const reachesKnown = (page: Page) => page.turns.some((turn) => known.has(idOf(turn)));
    const read = (pageSize: number) => readPage(agent, contextId, { pageSize }, options);
    const news = known.size > 0 ? await read(NEWS_SIZE) : undefined;
    const page = news && (reachesKnown(news) || !news.next) ? news : await read(PAGE_SIZE);
    return (turns) => {
      const ids = new Set(page.turns.map(idOf));
      // What the page spans and lacks has been superseded or deleted. Past a gap, the earlier turns are loaded again.
      const continues = page.next !== "" && reachesKnown(page);
      const before = (messages: Message[]) => messages.slice(0, continues ? Math.max(messages.findIndex(({ messageId }) => ids.has(messageId)), 0) : 0);
      this.#messages = before(this.#messages);
      if (!continues) this.#earlier = page.next;
      const start = before(turns.map(({ message }) => message)).length;
      // Another agent may forget its tasks. No agent has what never reached it.
      const mayLack = (turn: Turn) => (!page.next && !keepsConversations(agent)) || (!turn.task && !known.has(idOf(turn)));
      return this.#merge(agent, turns.filter((turn, index) => index < start || ids.has(idOf(turn)) || mayLack(turn)), page, false);
    };
  }

  async earlier(agent: Agent, contextId: string, options: CallOptions): Promise<Merge> {
    const pageToken = this.#earlier;
    const page = await readPage(agent, contextId, { pageSize: PAGE_SIZE, pageToken }, options);
    return (turns) => {
      // Another call may have read it meanwhile.
      if (pageToken !== this.#earlier) return this.#merge(agent, turns, { ...page, turns: [] }, true);
      this.#earlier = page.next === pageToken ? "" : page.next;
      return this.#merge(agent, turns, page, true);
    };
  }

  #merge(agent: Agent, turns: readonly Turn[], page: Page, isEarlier: boolean): ReturnType<Merge> {
    const hasEarlier = this.#earlier !== "";
    this.#messages = merged(this.#messages, page.turns.map(({ message }) => message), ({ messageId }) => messageId, isEarlier, (old) => old);
    const gone = superseded(this.#messages, hasEarlier && !keepsConversations(agent));
    return { turns: merged(turns, page.turns, idOf, isEarlier, newer).filter((turn) => !gone.has(idOf(turn))), hasEarlier, title: page.title };
  }
}

async function readPage(agent: Agent, contextId: string, query: { pageSize: number; pageToken?: string }, options: CallOptions): Promise<Page> {
  if (!keepsConversations(agent)) {
    const { tasks, nextPageToken } = await agent.listTasks({ ...options, ...query, contextId, includeArtifacts: true });
    // Some agents ignore the filter.
    return { turns: tasks.filter((task) => task.contextId === contextId).reverse().flatMap(turnsOf), next: nextPageToken };
  }
  type Answer = { conversation?: ConversationSummary; entries: Entry[]; nextPageToken: string };
  const { conversation, entries, nextPageToken } = await callConversation<Answer>(agent, "GET", contextId, { ...options, query }).catch(
    (error: A2AError): Answer | Promise<never> => (error.status === 404 ? { entries: [], nextPageToken: "" } : Promise.reject(error)),
  );
  const turns = await Promise.all(entries.reverse().map((entry) => turnsIn(agent, entry, options)));
  return { turns: turns.flat(), next: nextPageToken, title: conversation?.title };
}

async function turnsIn(agent: Agent, entry: Entry, options: CallOptions): Promise<Turn[]> {
  if (!entry.task) {
    const builder = new TurnBuilder({ message: entry.message, text: "" }, undefined);
    builder.read({ event: { message: entry.reply }, task: undefined });
    return [builder.end()];
  }
  const { task } = entry;
  // The last status may repeat the artifacts. The rule for that is in the core, which sees only A2A's own replies.
  const mayRepeat = task.status.message && task.artifacts?.length && !isActive(task);
  return turnsOf(mayRepeat ? await agent.getTask(task.id, options) : task);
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
