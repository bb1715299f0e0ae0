// IndexedDB, since content scripts can read `storage.local` and `storage.session` holds only 10 MB.
import type { ConversationOptions } from "../conversation/conversation.js";
import type { HostedConversation } from "./messages.js";

export interface Stored {
  /** In either version of the saved format. */
  conversation: NonNullable<ConversationOptions["saved"]> & Pick<HostedConversation, "id" | "agent" | "busy" | "error">;
  /** The origin of the page whose content script started it. */
  owner: string | undefined;
  startedAt: number;
  usedAt?: number;
}

const DATABASE = "a2a-edge";
const TABLE = "conversations";

let database: Promise<IDBDatabase> | undefined;

function open(): Promise<IDBDatabase> {
  const opening = indexedDB.open(DATABASE, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE, { keyPath: "conversation.id" });
  return new Promise((resolve, reject) => {
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/** Waits for the commit, since that is when a full disk shows. */
async function transact<T>(work: (table: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const transaction = (await (database ??= open())).transaction(TABLE, "readwrite");
  const request = work(transaction.objectStore(TABLE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Oldest first. */
export async function loadAll(): Promise<Stored[]> {
  const all = await transact<Stored[]>((table) => table.getAll());
  return all.sort((one, other) => one.startedAt - other.startedAt);
}

export const put = (stored: Stored) => transact((table) => table.put(stored));
export const erase = (id: string) => transact((table) => table.delete(id));
