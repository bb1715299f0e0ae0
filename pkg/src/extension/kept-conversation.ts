import type { AgentSource } from "../client/agent-source.js";
import { Conversation } from "../conversation/conversation.js";
import type { ErrorJson } from "../error.js";
import type { SavedConversation } from "../conversation/saved.js";
import type { Update } from "../boundary/updates.js";
import { toErrorJson } from "./failure.js";
import type { HostedConversation, RelayContent } from "./messages.js";
import { erase, put, type Stored } from "./store.js";

/** Each report carries the whole conversation, so chunks share one. */
const CHUNK_REPORT_MS = 100;

const NEVER_SENT = { code: "NETWORK", message: "The browser stopped the extension before the message was sent" };

/** A conversation that is stored at each change of state, so that a new worker can take it up. */
export class KeptConversation {
  readonly owner: string | undefined;
  #stored: Stored;
  #agent: AgentSource;
  #conversation: Conversation;
  #error: ErrorJson | undefined;
  #report: (() => void) | undefined;
  #nextReport: ReturnType<typeof setTimeout> | undefined;

  constructor(stored: Stored, agent: AgentSource, report: () => void) {
    this.owner = stored.owner;
    this.#stored = stored;
    this.#error = stored.conversation.error;
    this.#report = report;
    this.#agent = agent;
    this.#conversation = this.#open(stored.conversation);
  }

  get busy(): boolean {
    return this.#conversation.state.busy;
  }

  toJSON(): HostedConversation {
    const { id, agent } = this.#stored.conversation;
    return { ...this.#conversation.save(), id, agent, busy: this.busy, error: this.#error };
  }

  /** Takes up what an earlier worker was doing when it stopped. */
  recover(): void {
    const { busy, turns } = this.#stored.conversation;
    if (busy && turns.length === 0) this.#fail(NEVER_SENT);
    else if (busy) this.resume();
  }

  /** Resolves when the message has become a turn, and rejects if it never does. */
  send(content: RelayContent): Promise<void> {
    this.#renewConnection();
    const turnsBefore = this.#conversation.state.turns.length;
    return new Promise((resolve, reject) => {
      const unsubscribe = this.#conversation.subscribe(({ turns }) => {
        if (turns.length > turnsBefore) resolve(unsubscribe());
      });
      this.#attempt(() => this.#conversation.send(content)).catch(reject).finally(unsubscribe);
    });
  }

  resume(): void {
    this.#renewConnection();
    // Relays hear of a failure as a change.
    this.#attempt(() => this.#conversation.resume()).catch(() => {});
  }

  cancel(): Promise<void> {
    this.#renewConnection();
    return this.#conversation.cancel();
  }

  async discard(): Promise<void> {
    this.#report = undefined;
    this.#conversation.stop();
    await erase(this.#stored.conversation.id);
  }

  #open(saved: SavedConversation): Conversation {
    const conversation = new Conversation(this.#agent, { saved });
    conversation.subscribe((_state, update) => this.#changed(update));
    return conversation;
  }

  /** A `Conversation` connects once, but credentials and permissions change between turns. */
  #renewConnection(): void {
    if (!this.busy) this.#conversation = this.#open(this.#conversation.save());
  }

  async #attempt(action: () => Promise<unknown>): Promise<void> {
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

  /** Chunks are not stored: a new worker gets them from the agent again. */
  #changed(update?: Update): void {
    if (!this.#report) return;
    if (update?.event.artifactUpdate) {
      this.#nextReport ??= setTimeout(() => this.#reportNow(), CHUNK_REPORT_MS);
    } else {
      void put({ ...this.#stored, conversation: this.toJSON() });
      this.#reportNow();
    }
  }

  #reportNow(): void {
    clearTimeout(this.#nextReport);
    this.#nextReport = undefined;
    this.#report?.();
  }
}
