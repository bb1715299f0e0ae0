import { signal, type Signal } from "@preact/signals";
import type { AgentSource, ConversationState, Task, TaskStatus, Update } from "a2a-edge";
import { conversationStore, type ConversationStore, type ConversationView } from "a2a-edge/store";
import { titleOf } from "../../content/title";
import type { Draft } from "./draft";
import { upgradeSavedChat } from "./saved-chat";
import type { TabStorage } from "../../tab-storage";
import { conversationAround } from "../../task/task-conversation";

/** One of the conversations that this tab has had with the agent. */
export interface Listed {
  /** Its place in the list, which only grows. */
  id: number;
  title: string;
  contextId?: string | undefined;
  lastTaskId?: string | undefined;
  /** It was another caller's, so the agent would refuse more of it. */
  isClosed?: boolean;
}

/** The conversations with one agent, of which one is shown. The package's store sends, saves and reconnects. */
export class Chat {
  readonly list: Signal<Listed[]>;
  readonly shownId: Signal<number>;
  readonly view: Signal<ConversationView>;
  /** The changes of state that were seen in each turn, by the id of its message. */
  readonly timelines: Signal<Record<string, TaskStatus[]>>;
  /** A failure that belongs to no turn. */
  readonly trouble = signal<Error>();
  #lastError: Error | undefined;
  #stores = new Map<number, ConversationStore>();
  #unsubscribe: (() => void) | undefined;
  #frame = 0;

  constructor(
    private readonly storage: TabStorage,
    private readonly agent: AgentSource,
    private readonly onFailure: (error: Error | undefined) => void,
  ) {
    upgradeSavedChat(storage);
    this.list = signal(storage.read("conversations") ?? []);
    this.shownId = signal(storage.read("shown") ?? 0);
    this.timelines = signal(storage.read("timelines") ?? {});
    this.view = signal(this.#store().get());
  }

  /** Follows the shown conversation. Its next call asks for the agent again. */
  open() {
    const store = this.#store();
    store.setAgent(this.agent);
    this.#unsubscribe ??= store.subscribe((view, update) => this.#draw(view, update));
  }

  close() {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    cancelAnimationFrame(this.#frame);
  }

  /** A message that never became a turn goes back into the draft. */
  async send(draft: Draft) {
    const store = this.#store();
    const { content, putBack } = draft.take();
    const { turns, send } = store.get();
    await send(content);
    if (store.get().turns.length === turns.length) putBack();
  }

  show(id: number) {
    const wasOpen = !!this.#unsubscribe;
    this.close();
    this.shownId.value = id;
    this.storage.write("shown", id);
    this.view.value = this.#store().get();
    this.trouble.value = undefined;
    if (wasOpen) this.open();
  }

  startNew = () => this.show(this.list.value.length);

  /** Shows the conversation whose last task this is, or else a new one around it. */
  continueTask(task: Task) {
    if (this.view.value.turns.at(-1)?.task?.id === task.id) return;
    const known = this.list.value.find(({ lastTaskId, isClosed }) => lastTaskId === task.id && !isClosed);
    this.show(known?.id ?? this.list.value.length);
    if (!known) this.view.value.open(conversationAround(task));
  }

  /** The latest task of the present caller's. */
  get lastTaskId() {
    return this.list.value.findLast(({ lastTaskId, isClosed }) => lastTaskId && !isClosed)?.lastTaskId;
  }

  /** A context is its caller's alone. Messages that the agent refused started none, and can be sent again. */
  changeCaller() {
    this.#setList(this.list.value.map((each) => (each.contextId ? { ...each, isClosed: true } : each)));
    if (this.list.value[this.shownId.value]?.isClosed) this.startNew();
  }

  #store(): ConversationStore {
    const id = this.shownId.peek();
    const store = this.#stores.get(id) ?? conversationStore(this.agent, { storage: this.storage, storageKey: `conversation-${id}` });
    this.#stores.set(id, store);
    return store;
  }

  /** Events are drawn once a frame, however fast they come. */
  #draw(view: ConversationView, update: Update | undefined) {
    this.#describe(view);
    // A failure to cancel, say, is old news once the task has moved on. A failure to save is not.
    if (this.#extendTimeline(view) && this.trouble.peek()?.name === "A2AError") this.trouble.value = undefined;
    if (view.error !== this.#lastError) {
      this.trouble.value = view.error === view.turns.at(-1)?.error ? undefined : view.error;
      this.onFailure((this.#lastError = view.error));
    }
    cancelAnimationFrame(this.#frame);
    if (update) this.#frame = requestAnimationFrame(() => (this.view.value = view));
    else this.view.value = view;
  }

  #describe({ contextId, turns }: ConversationState) {
    const [id, list] = [this.shownId.peek(), this.list.peek()];
    const lastTaskId = turns.findLast(({ task }) => task)?.task?.id;
    const listed = list[id];
    if (!turns[0] || (listed && listed.contextId === contextId && listed.lastTaskId === lastTaskId)) return;
    // The list may be shorter than it was, if storage had no room for it.
    const whole = Array.from({ length: Math.max(list.length, id + 1) }, (_, id) => list[id] ?? { id, title: "" });
    this.#setList(whole.with(id, { ...listed, id, title: listed?.title || titleOf(turns[0].message), contextId, lastTaskId }));
  }

  #setList(list: Listed[]) {
    this.list.value = list;
    this.storage.write("conversations", list);
  }

  /** Says whether the last task is in a new state. */
  #extendTimeline({ turns }: ConversationState): boolean {
    const turn = turns.at(-1);
    if (!turn?.task) return false;
    const { state, timestamp } = turn.task.status;
    const seen = this.timelines.peek()[turn.message.messageId] ?? [];
    // A resumed task's first snapshot may still show the question that the turn before ended on.
    const previous = seen.at(-1) ?? (turn.message.taskId ? turns.at(-2)?.task?.status : undefined);
    if (previous?.state === state) return false;
    this.timelines.value = { ...this.timelines.peek(), [turn.message.messageId]: [...seen, { state, timestamp }] };
    this.storage.write("timelines", this.timelines.peek());
    return true;
  }
}
