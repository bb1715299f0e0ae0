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
    private readonly keepTrying: boolean,
  ) {
    this.#loaded = loadAll().then((all) => {
      for (const stored of all) {
        try {
          this.#add(stored).recover();
        } catch (error) {
          // A record that a later release wrote stays in storage, and must not hide the others.
          reportError(error);
        }
      }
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
    watcher({ type: "all", conversations: visible.map((kept) => kept.describe()) });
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
        await Promise.all([kept.send(content), this.#makeRoomFor(kept)]);
        return id;
      },
      send: async (id, content) => (await find(id)).send(content),
      resume: async (id) => (await find(id)).resume(),
      sendAgain: async (id) => (await find(id)).sendAgain(),
      cancel: async (id) => (await find(id)).cancel(),
      remove: async (id) => this.#remove(id, await find(id)),
    };
  }

  #add(stored: Stored): KeptConversation {
    const { id, agent } = stored.conversation;
    const kept: KeptConversation = new KeptConversation(stored, {
      agent: () => this.connect(agent, stored.owner),
      keepTrying: this.keepTrying,
      report: (conversation, unchanged) => {
        if (!wasAnswered && (wasAnswered = kept.isAnswered)) void this.#makeRoomFor(kept);
        this.#tell(kept, { type: "changed", conversation, unchanged });
      },
    });
    let wasAnswered = kept.isAnswered;
    this.#conversations.set(id, kept);
    return kept;
  }

  #remove(id: string, kept: KeptConversation): Promise<void> {
    this.#conversations.delete(id);
    this.#tell(kept, { type: "removed", id });
    return kept.discard();
  }

  /** Counted by owner, so that a page cannot push out the conversations of others. A failed send pushes out only its like. */
  async #makeRoomFor({ owner, isAnswered }: KeptConversation): Promise<void> {
    const own = [...this.#conversations].filter(([, kept]) => kept.owner === owner);
    own.sort(([, one], [, other]) => one.usedAt - other.usedAt);
    const oldestToStay = own.filter(([, kept]) => kept.isAnswered === isAnswered).at(-this.limit);
    const older = oldestToStay ? own.slice(0, own.indexOf(oldestToStay)) : [];
    const surplus = older.filter(([, kept]) => !kept.busy && (isAnswered || !kept.isAnswered));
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
