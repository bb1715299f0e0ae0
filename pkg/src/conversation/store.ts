import type { Update } from "../boundary/updates.js";
import { lazyAgent, type AgentSource } from "../client/agent-source.js";
import type { Agent } from "../client/agent.js";
import type { Content } from "../content/message.js";
import { Conversation, type ConversationOptions, type ConversationState, type TurnOptions } from "./conversation.js";
import { ConversationStorage } from "./storage.js";
import type { Turn } from "./turn.js";
import { idOf } from "./turns.js";

/** Where a store keeps its conversation, and where that starts from. */
export interface StoreOptions {
  /** Joins a context that exists. By default the agent starts one. */
  contextId?: string | undefined;
  /** Keeps the conversation under this key, and resumes it after a reload. */
  storageKey?: string | undefined;
  /** By default, `sessionStorage`. With `localStorage`, all tabs share the conversation. */
  storage?: Pick<Storage, "getItem" | "setItem"> | undefined;
  /** Names the agent, where a function or a promise gives it. Each name has a conversation of its own. */
  agentKey?: string | undefined;
  /** What to begin with, where storage holds nothing. */
  saved?: ConversationOptions["saved"];
  /** Whether a turn that is under way waits for an unreachable agent. It does, unless this is `false`. */
  keepTrying?: boolean | undefined;
  /** Takes in other tabs' and devices' turns as they come, while the store has a subscriber. */
  watch?: boolean | undefined;
}

/** The functions never change, and never reject: a failure becomes `error`. */
export interface ConversationView extends ConversationState {
  /** The failure of the latest action, or of saving. */
  error: Error | undefined;
  /** Sends a message, and gives its turn once that has ended. */
  send(content: Content, options?: TurnOptions): Promise<Turn | undefined>;
  /** Sends a message in the place of a turn. That turn and all after it are dropped. */
  edit(turn: Turn, content: Content, options?: TurnOptions): Promise<Turn | undefined>;
  /** Asks for another answer to a turn, by default the last. */
  regenerate(turn?: Turn, options?: TurnOptions): Promise<Turn | undefined>;
  /** Goes on with a conversation that the agent has stored. If it is this one, takes in its latest turns. */
  load(contextId: string): Promise<void>;
  /** Loads the page of turns before the first, if `hasEarlier`. */
  loadEarlier(): Promise<void>;
  /** Sends the last message again if the agent never answered it, and otherwise resumes. */
  sendAgain(): Promise<Turn | undefined>;
  /** Goes on following the last turn after an error, or tries at once while reconnecting. */
  resume(): Promise<Turn | undefined>;
  /** Asks the agent to stop the last task. */
  cancel(): Promise<void>;
  /** Stops listening, and reconnecting. The task goes on. */
  stop(): void;
  /** Forgets the turns, and starts a new context. */
  reset(): void;
  /** Forgets the turns, and goes on with those that `save` or `pack` gave. */
  open(saved: NonNullable<ConversationOptions["saved"]>): void;
}

/** `update` is what caused the change, if an event did. */
export type StoreListener = (view: ConversationView, update?: Update) => void;

/** A conversation for a user interface, with the contract of a Svelte store. */
export interface ConversationStore {
  /** A new object after each change. Storage is not read before the first subscriber or action. */
  get(): ConversationView;
  /** Calls `listener` at once and after each change. The first subscriber resumes, and the last to leave stops. */
  subscribe(listener: StoreListener): () => void;
  /** Uses another connection to the same agent, such as after a new sign-in. */
  setAgent(agent: AgentSource): void;
}

/** A conversation that saves itself, reconnects, and turns failures into state. */
export function conversationStore(agent: AgentSource, options: StoreOptions = {}): ConversationStore {
  const { get, subscribe, setAgent } = new Store(agent, options);
  return { get, subscribe, setAgent };
}

/** @internal What tells one agent's conversation from another's. A function or a promise does not show it. */
export function agentName(agent: AgentSource, { agentKey }: StoreOptions): string | undefined {
  return agentKey ?? (isConnected(agent) ? `${agent.cardUrl} ${agent.interface.tenant ?? ""}`.trim() : undefined);
}

/** @internal */
export function isConnected(agent: AgentSource): agent is Agent {
  return "cardUrl" in Object(agent);
}

class Store {
  #agent: () => Promise<Agent>;
  #options: StoreOptions;
  #opened: Conversation | undefined;
  #storage: ConversationStorage | undefined;
  #unsubscribe: (() => void) | undefined;
  #listeners = new Set<StoreListener>();
  #watching: AbortController | undefined;
  /** Whether anyone has subscribed or acted since the last subscriber left. */
  #wanted = false;
  /** Turns that came from storage, and need not go back. */
  #justRead: readonly Turn[] | undefined;
  #view: ConversationView;

  constructor(agent: AgentSource, options: StoreOptions) {
    this.#agent = lazyAgent(agent);
    this.#options = { ...options, agentKey: agentName(agent, options) };
    this.#view = {
      contextId: options.contextId,
      turns: [],
      busy: false,
      error: undefined,
      send: (content, how) => this.#attempt((open) => open.send(content, how)),
      edit: (turn, content, how) => this.#attempt((open) => open.edit(turn, content, how)),
      regenerate: (turn, how) => this.#attempt((open) => open.regenerate(turn, how)),
      load: (contextId) => {
        if (contextId !== this.#open().state.contextId) this.#startOver({ contextId });
        return this.#attempt((open) => open.refresh());
      },
      loadEarlier: () => this.#attempt((open) => open.loadEarlier()),
      sendAgain: () => this.#attempt((open) => open.sendAgain()),
      resume: () => this.#attempt((open) => open.resume()),
      cancel: () => this.#attempt((open) => open.cancel()),
      stop: () => this.#opened?.stop(),
      reset: () => void this.#attempt(async () => this.#startOver({})),
      open: (saved) => void this.#attempt(async () => this.#startOver({ saved })),
    };
  }

  get = (): ConversationView => this.#view;

  subscribe = (listener: StoreListener): (() => void) => {
    if (this.#listeners.size === 0) this.#start();
    const own: StoreListener = (view, update) => listener(view, update);
    this.#listeners.add(own);
    listener(this.#view);
    return () => {
      if (!this.#listeners.delete(own) || this.#listeners.size > 0) return;
      globalThis.removeEventListener?.("storage", this.#onStorage);
      this.#wanted = false;
      this.#watch(undefined);
      // React's StrictMode subscribes again at once, and that must not cut off a send.
      queueMicrotask(() => this.#wanted || this.#opened?.stop());
    };
  };

  setAgent = (agent: AgentSource): void => {
    this.#agent = lazyAgent(agent);
    this.#opened?.setAgent(this.#agent);
  };

  #start(): void {
    this.#wanted = true;
    globalThis.addEventListener?.("storage", this.#onStorage);
    const conversation = this.#open();
    this.#watch(conversation);
    if (conversation.state.turns.length > 0) void this.#view.resume();
  }

  #watch(conversation: Conversation | undefined): void {
    this.#watching?.abort();
    this.#watching = conversation && this.#options.watch ? new AbortController() : undefined;
    if (this.#watching) conversation?.watch(this.#watching).catch((error: Error) => this.#show({ error }));
  }

  #onStorage = ({ key }: StorageEvent): void => {
    if (key === this.#storage?.key) this.#readStorage();
  };

  #open(): Conversation {
    if (this.#opened) {
      this.#readStorage();
      return this.#opened;
    }
    const { contextId, saved, storageKey, agentKey } = this.#options;
    const conversation = this.#adopt({ contextId });
    this.#showingFailure(() => {
      // A server that renders the page has no storage.
      const area = storageKey === undefined ? undefined : (this.#options.storage ?? globalThis.sessionStorage);
      this.#storage = area && new ConversationStorage(area, storageKey as string, agentKey);
    });
    this.#readStorage();
    if (saved && !this.#storage?.isInUse) this.#showingFailure(() => this.#adopt({ saved }));
    return this.#opened ?? conversation;
  }

  #startOver(options: ConversationOptions): void {
    const { state } = this.#adopt(options);
    this.#showingFailure(() => this.#storage?.reset(state));
    if (options.saved) void this.#view.resume();
  }

  #adopt(options: ConversationOptions): Conversation {
    const conversation = new Conversation(this.#agent, { ...options, keepTrying: this.#options.keepTrying ?? true });
    this.#unsubscribe?.();
    this.#opened?.stop();
    this.#opened = conversation;
    if (this.#watching) this.#watch(conversation);
    this.#unsubscribe = conversation.subscribe((state, update) => this.#changed(state, update));
    this.#show({ reconnecting: undefined, hasEarlier: undefined, title: undefined, upload: undefined, ...conversation.state });
    return conversation;
  }

  #changed(state: ConversationState, update: Update | undefined): void {
    const before = this.#view;
    const stateOf = ({ turns }: ConversationState) => turns.at(-1)?.task?.status.state;
    // Chunks and progress are not saved one by one, but when they stop coming. Until then, resuming fetches them.
    const hasStopped = (before.busy && !state.busy) || (state.reconnecting && !before.reconnecting);
    const isNews = update ? stateOf(state) !== stateOf(before) : state.turns !== before.turns || hasStopped;
    // Whoever left last may have removed the key, as at a sign-out.
    if (isNews && this.#wanted && state.turns !== this.#justRead) {
      // Other tabs would put back the turns that an edit has dropped.
      const last = before.turns.at(-1);
      const hasDropped = last && !state.turns.some((turn) => idOf(turn) === idOf(last));
      this.#showingFailure(() => this.#storage?.[hasDropped ? "reset" : "write"](state));
    }
    this.#show(state, update);
    if (before.busy && !state.busy) this.#readStorage();
  }

  /** Takes in what other tabs have stored. While a turn runs here it must stay the last, so that waits. */
  #readStorage(): void {
    const conversation = this.#opened;
    if (!conversation || conversation.state.busy) return;
    this.#showingFailure(() => {
      const merged = this.#storage?.read(conversation.state);
      if (!merged || merged === conversation.state) return;
      this.#justRead = merged.turns;
      conversation.adopt(merged);
    });
  }

  async #attempt<T>(action: (conversation: Conversation) => Promise<T>): Promise<T | undefined> {
    this.#wanted = true;
    const conversation = this.#open();
    if (this.#view.error) this.#show({ error: undefined });
    try {
      return await action(conversation);
    } catch (thrown) {
      const error = thrown as Error;
      if (error?.name !== "AbortError" && conversation === this.#opened) this.#show({ error });
      return undefined;
    }
  }

  #showingFailure(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      this.#show({ error: error as Error });
    }
  }

  #show(changes: Partial<ConversationView>, update?: Update): void {
    this.#view = { ...this.#view, ...changes };
    for (const listener of this.#listeners) listener(this.#view, update);
  }
}
