// The tab's sessionStorage. A key is "<what> <agent>", so all that belongs to an agent can be moved or erased together.
import { agentKey } from "./address";

const agentOf = (key: string) => /^[a-z\d-]+ (https?:\/\/.+)/s.exec(key)?.[1];
const keysOf = (agent: string) => Object.keys(sessionStorage).filter((key) => agentOf(key) === agent);

export class TabStorage {
  #isErased = false;

  constructor(readonly agent: string) {}

  getItem = (what: string) => sessionStorage.getItem(`${what} ${this.agent}`);

  /** Once erased it stays so, whatever was still under way. */
  setItem = (what: string, text: string) => {
    if (!this.#isErased) sessionStorage.setItem(`${what} ${this.agent}`, text);
  };

  removeItem = (what: string) => {
    if (!this.#isErased) sessionStorage.removeItem(`${what} ${this.agent}`);
  };

  read<T>(what: string): T | undefined {
    return JSON.parse(this.getItem(what) ?? "null") ?? undefined;
  }

  /** Says whether there was room. If not, the older value stays. */
  write(what: string, value: unknown): boolean {
    try {
      this.setItem(what, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  erase() {
    this.#isErased = true;
    for (const key of keysOf(this.agent)) sessionStorage.removeItem(key);
  }
}

/** Two callers' things are never mixed: where both spellings have something, those of `to` win, and this gives `false`. */
export function moveStored(from: string, to: string) {
  const isFree = keysOf(to).length === 0;
  for (const key of keysOf(from)) {
    const value = sessionStorage.getItem(key) ?? "";
    sessionStorage.removeItem(key);
    if (isFree) sessionStorage.setItem(key.slice(0, -from.length) + to, value);
  }
  return isFree;
}

/** Earlier releases kept things under the address as it was typed. */
export function respellStored() {
  for (const address of new Set(Object.keys(sessionStorage).flatMap((key) => agentOf(key) ?? []))) {
    if (URL.canParse(address) && agentKey(address) !== address) moveStored(address, agentKey(address));
  }
}
