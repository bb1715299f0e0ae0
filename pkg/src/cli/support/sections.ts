import type { TextPiece } from "../../index.js";
import { tell, write } from "./output.js";

/**
 * Writes an answer's sections, each from a new line. A terminal gets every piece as it comes. In a
 * pipe, one section is written at a time, and the others wait until it is whole.
 */
export class Sections {
  #current: string | undefined;
  #endsLine = true;
  #waiting = new Map<string, string>();
  #whole = new Set<string>();

  add({ id, text, replace }: TextPiece): void {
    const mustWait = !process.stdout.isTTY && !this.#isFree;
    if (id !== this.#current && (mustWait || this.#waiting.has(id))) {
      this.#waiting.set(id, replace ? text : (this.#waiting.get(id) ?? "") + text);
      return;
    }
    if (replace && this.#current !== undefined) {
      this.#endLine();
      tell("The agent replaced its text:");
    }
    if (text) this.#write(id, text);
  }

  /** The agent has sent this section's last chunk. */
  close(id: string): void {
    this.#whole.add(id);
    this.#release(() => this.#isFree);
  }

  /** Writes all that waits, and ends the line. */
  end(): void {
    this.#release(() => true);
    this.#endLine();
  }

  get #isFree(): boolean {
    return this.#current === undefined || this.#whole.has(this.#current);
  }

  #release(mayGoOn: () => boolean): void {
    for (const [id, text] of this.#waiting) {
      if (!mayGoOn()) return;
      this.#waiting.delete(id);
      if (text) this.#write(id, text);
    }
  }

  #write(id: string, text: string): void {
    if (id !== this.#current) this.#endLine();
    write(text);
    [this.#current, this.#endsLine] = [id, text.endsWith("\n")];
  }

  #endLine(): void {
    if (!this.#endsLine) write("\n");
    this.#endsLine = true;
  }
}
