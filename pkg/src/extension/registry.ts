import type { Agent } from "../client/agent.js";
import { invalid } from "../error.js";
import { KeptConversation } from "./kept-conversation.js";
import type { ConversationCommands, HostedConversation, Report } from "./messages.js";
import { stayAwake } from "./stay-awake.js";
import { loadAll, type Stored } from "./store.js";

/** A web page's origin, or undefined for the extension itself, which may see everything. */
type Caller = string | undefined;

type Connect = (agent: string, pageOrigin: Caller) => Agent | Promise<Agent>;

const maySee = (caller: Caller, kept: KeptConversation) => caller === undefined || caller === kept.owner;

/** @internal The background's conversations, and who may see them. */
export class Registry {
  #conversations = new Map<string, KeptConversation>();
  #watchers = new Map<(report: Report) => void, Caller>();
  #loaded: Promise<void>;

  constructor(
    private readonly connect: Connect,
    private readonly limit: number,
  ) {
    this.#loaded = loadAll().then((all) => {
      for (const stored of all) this.#add(stored).recover();
      this.#stayAwakeIfBusy();
    });
  }

  /** Reports everything that the caller may see, then each change, until `signal` aborts. */
  async watch(caller: Caller, watcher: (report: Report) => void, signal: AbortSignal): Promise<void> {
    await this.#loaded;
    if (signal.aborted) return;
    this.#watchers.set(watcher, caller);
    signal.addEventListener("abort", () => this.#watchers.delete(watcher));
    const visible = [...this.#conversations.values()].filter((kept) => maySee(caller, kept));
    watcher({ type: "all", conversations: visible.map((kept) => kept.toJSON()) });
  }

  commandsFor(caller: Caller): ConversationCommands {
    const find = async (id: string) => {
      await this.#loaded;
      const kept = this.#conversations.get(id);
      if (!kept || !maySee(caller, kept)) throw invalid("id", "names no conversation");
      return kept;
    };
    return {
      start: async (agent, content) => {
        await this.#loaded;
        const id = crypto.randomUUID();
        const conversation: HostedConversation = { version: 1, turns: [], id, agent, busy: false };
        const kept = this.#add({ conversation, owner: caller, startedAt: Date.now() });
        await Promise.all([kept.send(content), this.#removeOldest(caller)]);
        return id;
      },
      send: async (id, content) => (await find(id)).send(content),
      resume: async (id) => (await find(id)).resume(),
      cancel: async (id) => (await find(id)).cancel(),
      remove: async (id) => this.#remove(id, await find(id)),
    };
  }

  #add(stored: Stored): KeptConversation {
    const { id, agent } = stored.conversation;
    const kept: KeptConversation = new KeptConversation(
      stored,
      () => this.connect(agent, stored.owner),
      () => this.#tell(kept, { type: "changed", conversation: kept.toJSON() }),
    );
    this.#conversations.set(id, kept);
    return kept;
  }

  #remove(id: string, kept: KeptConversation): Promise<void> {
    this.#conversations.delete(id);
    this.#tell(kept, { type: "removed", id });
    return kept.discard();
  }

  /** Counted by owner, so that a page cannot push out the conversations of others. */
  async #removeOldest(owner: Caller): Promise<void> {
    const own = [...this.#conversations].filter(([, kept]) => kept.owner === owner);
    const surplus = own.slice(0, -this.limit).filter(([, kept]) => !kept.busy);
    await Promise.all(surplus.map(([id, kept]) => this.#remove(id, kept)));
  }

  #tell(kept: KeptConversation, report: Report): void {
    for (const [watcher, caller] of this.#watchers) if (maySee(caller, kept)) watcher(report);
    this.#stayAwakeIfBusy();
  }

  #stayAwakeIfBusy(): void {
    stayAwake([...this.#conversations.values()].some((kept) => kept.busy));
  }
}
