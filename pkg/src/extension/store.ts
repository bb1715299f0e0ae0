// IndexedDB, since content scripts can read `storage.local` and `storage.session` holds only 10 MB.
import type { HostedConversation } from "./messages.js";

export interface Stored {
  conversation: HostedConversation;
  /** The origin of the page whose content script started it. */
  owner: string | undefined;
  startedAt: number;
}

const DATABASE = "a2a-edge";
const TABLE = "conversations";

let database: Promise<IDBDatabase> | undefined;

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open(): Promise<IDBDatabase> {
  const opening = indexedDB.open(DATABASE, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE, { keyPath: "conversation.id" });
  return outcome(opening);
}

async function transact<T>(work: (table: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const opened = await (database ??= open());
  return outcome(work(opened.transaction(TABLE, "readwrite").objectStore(TABLE)));
}

/** Oldest first. */
export async function loadAll(): Promise<Stored[]> {
  const all = await transact<Stored[]>((table) => table.getAll());
  return all.sort((one, other) => one.startedAt - other.startedAt);
}

export const put = (stored: Stored) => transact((table) => table.put(stored));
export const erase = (id: string) => transact((table) => table.delete(id));
