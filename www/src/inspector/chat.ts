import { signal, type Signal } from "@preact/signals";
import { Conversation, textOf } from "a2a-edge";
import type { Agent, Content, ConversationState, SavedConversation, Task, Update } from "a2a-edge";
import { asFailure, type Failure } from "../controls/Problem";
import { keep, recall, type SavedChat } from "./tab-storage";

const LONGEST_TIMELINE = 50;

/** The conversation with one agent, as signals, kept across reloads. */
export class Chat {
  readonly state = signal<ConversationState>({ contextId: undefined, turns: [], busy: false });
  readonly timelines: Signal<SavedChat["timelines"]>;
  readonly earlier: Signal<SavedChat["earlier"]>;
  /** A failure that belongs to no turn. */
  readonly trouble = signal<{ title: string; failure: Failure }>();
  #conversation: Conversation;
  #unsubscribe = () => {};
  #frame = 0;

  constructor(
    readonly agent: Agent,
    readonly address: string,
  ) {
    const saved = recall("chat", address);
    this.timelines = signal(saved?.timelines ?? {});
    this.earlier = signal(saved?.earlier ?? []);
    this.#conversation = this.#open(saved?.conversation);
    void this.resume();
  }

  send = (content: Content) => this.#attempt("The message was not sent", () => this.#conversation.send(content));
  resume = () => this.#attempt("Could not reconnect", () => this.#conversation.resume());
  cancel = () => this.#attempt("Could not cancel", () => this.#conversation.cancel());

  /** Starts a new conversation: empty, or around a task that exists. */
  startOver(task?: Task) {
    const { contextId, turns } = this.#conversation.state;
    const others = this.earlier.value.filter((other) => other.contextId !== contextId);
    if (contextId && turns[0]) this.earlier.value = [{ contextId, title: textOf(turns[0].message) }, ...others];
    this.close();
    this.timelines.value = {};
    this.#conversation = this.#open(task && conversationAround(task));
    this.save();
    void this.resume();
  }

  save() {
    const conversation = this.#conversation.save();
    try {
      keep("chat", this.address, { conversation, timelines: this.timelines.value, earlier: this.earlier.value });
    } catch (thrown) {
      const failure = { message: asFailure(thrown).message };
      this.trouble.value = { title: "This conversation will not survive a reload", failure };
    }
  }

  close() {
    this.#unsubscribe();
    cancelAnimationFrame(this.#frame);
    this.#conversation.stop();
  }

  #open(saved: SavedConversation | undefined) {
    const conversation = new Conversation(this.agent, { saved });
    this.state.value = conversation.state;
    this.#unsubscribe = conversation.subscribe((state, update) => this.#show(state, update));
    return conversation;
  }

  /** Chunks are drawn once a frame and never saved: after a reload the agent sends them again. */
  #show(state: ConversationState, update: Update | undefined) {
    cancelAnimationFrame(this.#frame);
    if (update?.event.artifactUpdate) {
      this.#frame = requestAnimationFrame(() => (this.state.value = state));
      return;
    }
    this.#extendTimeline(state);
    this.state.value = state;
    this.save();
  }

  #extendTimeline({ turns }: ConversationState) {
    const turn = turns.at(-1);
    if (!turn?.task) return;
    const { status } = turn.task;
    const seen = this.timelines.value[turn.message.messageId] ?? [];
    // A resumed task's first snapshot may still show the question that the turn before ended on.
    const previous = seen.at(-1) ?? (turn.message.taskId && turns.at(-2)?.task?.status);
    if (JSON.stringify(previous) === JSON.stringify(status)) return;
    const timeline = [...seen, status].slice(-LONGEST_TIMELINE);
    this.timelines.value = { ...this.timelines.value, [turn.message.messageId]: timeline };
  }

  async #attempt(title: string, action: () => Promise<unknown>) {
    this.trouble.value = undefined;
    try {
      await action();
    } catch (thrown) {
      const isShownInTurn = thrown === this.#conversation.state.turns.at(-1)?.error;
      const wasStopped = (thrown as Error).name === "AbortError";
      if (!isShownInTurn && !wasStopped) this.trouble.value = { title, failure: asFailure(thrown) };
    }
  }
}

function conversationAround(task: Task): SavedConversation {
  const asked = task.history?.findLast(({ role }) => role === "ROLE_USER");
  const message = asked ?? { messageId: task.id, role: "ROLE_USER", parts: [] };
  return { version: 1, contextId: task.contextId, turns: [{ message, task, text: textOf(task) }] };
}
