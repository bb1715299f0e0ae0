import type { Metadata, Part } from "../model.js";

/** @internal A user's message that has left, and has had no event yet. It holds none of the message's content. */
export interface Unanswered {
  /** Its id in the chat. */
  askedId: string | undefined;
  /** Its id for the agent. */
  messageId: string;
  contextId: string | undefined;
  taskId: string | undefined;
  questionId: string | undefined;
  /** For an edit or a regeneration: the last message that stays, if one does. */
  follows?: string | undefined;
  /** The request's. */
  metadata?: Metadata | undefined;
  /** The files that have been uploaded, by their place among the parts. A repeat must be the same message. */
  uploads?: (Part | null)[] | undefined;
  sentAt: number;
}

/** @internal Each chat's unanswered message, which outlives a reload where the page has `sessionStorage`. */
export class UnansweredMessages {
  #inMemory = new Map<string, Unanswered>();

  constructor(private readonly outlivesReload: boolean) {}

  get(chatId: string): Unanswered | undefined {
    return this.#inMemory.get(chatId) ?? this.#inStorage(chatId, (key) => JSON.parse(sessionStorage.getItem(key) ?? "null"));
  }

  set(chatId: string, message: Unanswered): void {
    this.#inMemory.set(chatId, message);
    this.#inStorage(chatId, (key) => sessionStorage.setItem(key, JSON.stringify(message)));
  }

  delete(chatId: string): void {
    this.#inMemory.delete(chatId);
    this.#inStorage(chatId, (key) => sessionStorage.removeItem(key));
  }

  /** Storage may be absent, forbidden or full. The message is then not repeated after a reload. */
  #inStorage<T>(chatId: string, use: (key: string) => T): T | undefined {
    try {
      return this.outlivesReload ? use(`a2a-edge unanswered ${chatId}`) : undefined;
    } catch {
      return undefined;
    }
  }
}
