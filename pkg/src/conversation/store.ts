import { lazyAgent, type AgentSource } from "../client/agent-source.js";
import type { Agent } from "../client/agent.js";
import type { Content } from "../content/message.js";
import { Conversation, type ConversationState, type TurnOptions } from "./conversation.js";
import type { Turn } from "./turn.js";

export interface StoreOptions {
  /** Joins a context that exists. By default the agent starts one. */
  contextId?: string | undefined;
  /** Keeps the conversation under this key, and resumes it after a reload. */
  storageKey?: string | undefined;
  /** By default, `sessionStorage`. */
  storage?: Pick<Storage, "getItem" | "setItem"> | undefined;
}

/** The functions never change, and never reject: a failure becomes `error`. */
export interface ConversationView extends ConversationState {
  /** The failure of the latest action, or of saving. */
  error: Error | undefined;
  send(content: Content, options?: TurnOptions): Promise<Turn | undefined>;
  /** Goes on following the last turn, after an error. */
  resume(): Promise<Turn | undefined>;
  /** Asks the agent to stop the last task. */
  cancel(): Promise<void>;
  /** Forgets the turns, and starts a new context. */
  reset(): void;
}

/** @internal A conversation in the shape that `useSyncExternalStore` needs. */
export class ConversationStore {
  #agent: () => Promise<Agent>;
  #options: StoreOptions;
  #opened: Conversation | undefined;
  #unsubscribe: (() => void) | undefined;
  #listeners = new Set<() => void>();
  #mounted = false;
  #initial: ConversationView;
  #view: ConversationView;

  constructor(agent: AgentSource, options: StoreOptions) {
    this.#agent = lazyAgent(agent);
    this.#options = options;
    this.#view = this.#initial = {
      contextId: options.contextId,
      turns: [],
      busy: false,
      error: undefined,
      send: (content, how) => this.#attempt((open) => open.send(content, how)),
      resume: () => this.#attempt((open) => open.resume()),
      cancel: () => this.#attempt((open) => open.cancel()),
      reset: () => {
        this.#opened?.stop();
        this.#show({ error: undefined });
        this.#save(this.#adopt(new Conversation(this.#agent)));
      },
    };
  }

  view = (): ConversationView => this.#view;

  serverView = (): ConversationView => this.#initial;

  subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  mount(): () => void {
    this.#mounted = true;
    const conversation = this.#opened ?? this.#open();
    if (conversation.state.turns.length > 0) void this.#view.resume();
    return () => {
      this.#mounted = false;
      // StrictMode mounts again at once, and that must not cut off a send.
      queueMicrotask(() => this.#mounted || this.#opened?.stop());
    };
  }

  #open(): Conversation {
    const { contextId, storageKey } = this.#options;
    try {
      const json = storageKey === undefined ? null : this.#storage.getItem(storageKey);
      const saved = JSON.parse(json ?? "null");
      return this.#adopt(new Conversation(this.#agent, { contextId, saved }));
    } catch (error) {
      this.#show({ error: error as Error });
      return this.#adopt(new Conversation(this.#agent, { contextId }));
    }
  }

  #adopt(conversation: Conversation): Conversation {
    this.#unsubscribe?.();
    this.#unsubscribe = conversation.subscribe((state, update) => {
      const named = this.#view.turns.at(-1)?.task;
      this.#show(state);
      // Chunks are not saved one by one: resuming fetches them.
      if (!update?.event.artifactUpdate || !named) this.#save(conversation);
    });
    this.#show(conversation.state);
    return (this.#opened = conversation);
  }

  async #attempt<T>(action: (conversation: Conversation) => Promise<T>): Promise<T | undefined> {
    const conversation = this.#opened ?? this.#open();
    if (this.#view.error) this.#show({ error: undefined });
    try {
      return await action(conversation);
    } catch (thrown) {
      const error = thrown as Error;
      if (error?.name !== "AbortError" && conversation === this.#opened) this.#show({ error });
      return undefined;
    }
  }

  #save(conversation: Conversation): void {
    const { storageKey } = this.#options;
    if (storageKey === undefined) return;
    try {
      this.#storage.setItem(storageKey, JSON.stringify(conversation.save()));
    } catch (error) {
      this.#show({ error: error as Error });
    }
  }

  get #storage() {
    return this.#options.storage ?? sessionStorage;
  }

  #show(changes: Partial<ConversationView>): void {
    this.#view = { ...this.#view, ...changes };
    for (const listener of this.#listeners) listener();
  }
}
