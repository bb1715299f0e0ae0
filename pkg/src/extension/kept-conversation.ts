import type { Update } from "../boundary/updates.js";
import type { AgentSource } from "../client/agent-source.js";
import { Conversation, type ConversationState } from "../conversation/conversation.js";
import { toSaved } from "../conversation/saved.js";
import type { ErrorJson } from "../error.js";
import { toErrorJson } from "./failure.js";
import type { HostedConversation, RelayContent } from "./messages.js";
import { erase, put, type Stored } from "./store.js";

/** A report carries a whole turn, so chunks share one. */
const CHUNK_REPORT_MS = 100;
/** The characters of a conversation that are stored when all of it does not fit. */
const LENGTH_WHEN_FULL = 32_000;

const NEVER_SENT = { code: "NETWORK", message: "The browser stopped the extension before the message was sent" };

export interface Keeper {
  agent: AgentSource;
  keepTrying: boolean;
  /** Told of each change, without the first `unchanged` turns. */
  report(conversation: HostedConversation, unchanged: number): void;
}

/** What a new worker needs to know. It gets the rest, chunks and progress, from the agent again. */
function stageOf({ turns }: ConversationState): string {
  const { task, reply } = turns.at(-1) ?? {};
  return [turns.length, task?.id, task?.status.state, !!reply].join();
}

/** A conversation that is stored at each change of state, so that a new worker can take it up. */
export class KeptConversation {
  readonly owner: string | undefined;
  /** When a message was last sent. */
  usedAt: number;
  #stored: Stored;
  #keeper: Keeper;
  #conversation: Conversation;
  #error: ErrorJson | undefined;
  #storageError: ErrorJson | undefined;
  #reported: ConversationState;
  #nextReport: ReturnType<typeof setTimeout> | undefined;
  #lastWrite: unknown;
  #isDiscarded = false;

  constructor(stored: Stored, keeper: Keeper) {
    this.owner = stored.owner;
    this.usedAt = stored.usedAt ?? stored.startedAt;
    this.#stored = stored;
    this.#error = stored.conversation.error;
    this.#keeper = keeper;
    this.#conversation = new Conversation(keeper.agent, { saved: stored.conversation, keepTrying: keeper.keepTrying });
    this.#conversation.subscribe((_state, update) => this.#changed(update));
    this.#reported = this.#conversation.state;
  }

  get busy(): boolean {
    return this.#conversation.state.busy;
  }

  /** Whether the agent has answered any of its messages. */
  get isAnswered(): boolean {
    return this.#conversation.state.turns.some(({ task, reply }) => task ?? reply);
  }

  describe(firstTurn = 0): HostedConversation {
    const { id, agent } = this.#stored.conversation;
    const { state } = this.#conversation;
    return {
      ...toSaved({ ...state, turns: state.turns.slice(firstTurn) }),
      id,
      agent,
      busy: state.busy,
      error: this.#error ?? this.#storageError,
      reconnecting: state.reconnecting?.toJSON(),
    };
  }

  /** Takes up what an earlier worker was doing when it stopped. */
  recover(): void {
    const { busy } = this.#stored.conversation;
    const { turns } = this.#conversation.state;
    if (busy && turns.length === 0) this.#fail(NEVER_SENT);
    else if (busy || turns.some(({ omitted }) => omitted)) this.resume();
  }

  /** Resolves when the message has become a turn, and rejects if it never does. */
  send(content: RelayContent): Promise<void> {
    this.usedAt = Date.now();
    const turnsBefore = this.#conversation.state.turns.length;
    return new Promise((resolve, reject) => {
      const unsubscribe = this.#conversation.subscribe(({ turns }) => {
        if (turns.length > turnsBefore) resolve(unsubscribe());
      });
      this.#attempt(() => this.#conversation.send(content)).catch(reject).finally(unsubscribe);
    });
  }

  // Relays hear of a failure of these two as a change.
  resume = (): void => void this.#attempt(() => this.#conversation.resume()).catch(() => {});
  sendAgain = (): void => void this.#attempt(() => this.#conversation.sendAgain()).catch(() => {});

  cancel(): Promise<void> {
    this.#renewConnection();
    return this.#conversation.cancel();
  }

  async discard(): Promise<void> {
    this.#isDiscarded = true;
    this.#conversation.stop();
    await erase(this.#stored.conversation.id);
  }

  /** A `Conversation` connects once, but credentials and permissions change between turns. */
  #renewConnection(): void {
    if (!this.busy || this.#conversation.state.reconnecting) this.#conversation.setAgent(this.#keeper.agent);
  }

  async #attempt(action: () => Promise<unknown>): Promise<void> {
    this.#renewConnection();
    this.#error = undefined;
    try {
      await action();
    } catch (thrown) {
      const isInTurn = thrown === this.#conversation.state.turns.at(-1)?.error;
      const wasStopped = thrown instanceof DOMException && thrown.name === "AbortError";
      if (!isInTurn && !wasStopped && !this.busy) this.#fail(toErrorJson(thrown));
      throw thrown;
    }
  }

  #fail(error: ErrorJson): void {
    this.#error = error;
    this.#changed();
  }

  #changed(update?: Update): void {
    if (this.#isDiscarded) return;
    if (update && stageOf(this.#conversation.state) === stageOf(this.#reported)) {
      this.#nextReport ??= setTimeout(() => this.#report(), CHUNK_REPORT_MS);
    } else {
      void this.#store();
      this.#report();
    }
  }

  async #store(): Promise<void> {
    const write = (maxLength?: number) => {
      const { id, agent } = this.#stored.conversation;
      const conversation = { ...this.#conversation.pack({ maxLength }), id, agent, busy: this.busy, error: this.#error };
      return put({ ...this.#stored, usedAt: this.usedAt, conversation });
    };
    const writing = (this.#lastWrite = write());
    const failure = await writing.then(() => undefined, toErrorJson);
    if (writing !== this.#lastWrite || this.#isDiscarded || !(failure ?? this.#storageError)) return;
    this.#storageError = failure && {
      code: "RESOURCE_EXHAUSTED",
      message: `The browser could not store all of this conversation. Delete others to make room. ${failure.message}`.trim(),
    };
    this.#report();
    // If not even this fits, the last record that did is still there.
    if (failure) await write(LENGTH_WHEN_FULL).catch(() => {});
  }

  #report(): void {
    clearTimeout(this.#nextReport);
    this.#nextReport = undefined;
    if (this.#isDiscarded) return;
    const before = this.#reported.turns;
    const { turns } = (this.#reported = this.#conversation.state);
    const firstChanged = turns.findIndex((turn, index) => turn !== before[index]);
    const unchanged = firstChanged < 0 ? turns.length : firstChanged;
    this.#keeper.report(this.describe(unchanged), unchanged);
  }
}
