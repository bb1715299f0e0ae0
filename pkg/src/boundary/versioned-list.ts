/** Up to this length, a copy costs less than a getter. */
const SHORT = 32;

/**
 * A list whose every version stays readable, at a constant cost for each write.
 * A version is a base array and a count of the writes logged since; it is built on first read.
 */
export class VersionedList<T> {
  #base: readonly T[];
  #indexes: number[] = [];
  #values: T[] = [];
  #length: number;

  constructor(items: readonly T[] = []) {
    this.#base = items;
    this.#length = items.length;
  }

  push(value: T): void {
    this.set(this.#length, value);
  }

  set(index: number, value: T): void {
    if (this.#length <= SHORT) {
      const items = this.#base.slice();
      items[index] = value;
      this.#base = items;
      this.#length = items.length;
      return;
    }
    // Rebasing this seldom keeps both its cost and the log's size in proportion.
    if (this.#values.length > this.#base.length + SHORT) this.#rebase();
    this.#indexes.push(index);
    this.#values.push(value);
    this.#length = Math.max(this.#length, index + 1);
  }

  /** Gives `target` the present version as an enumerable property. */
  defineOn<Key extends string>(target: { [_ in Key]?: readonly T[] }, key: Key): void {
    if (this.#length > SHORT) {
      Object.defineProperty(target, key, { get: this.#version(), enumerable: true });
    } else {
      target[key] = this.#base;
    }
  }

  get length(): number {
    return this.#length;
  }

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  #rebase(): void {
    this.#base = replay(this.#base, this.#indexes, this.#values, this.#values.length);
    this.#indexes = [];
    this.#values = [];
  }

  #version(): () => T[] {
    const base = this.#base;
    const indexes = this.#indexes;
    const values = this.#values;
    const count = values.length;
    let built: T[] | undefined;
    return () => (built ??= replay(base, indexes, values, count));
  }
}

function replay<T>(base: readonly T[], indexes: number[], values: T[], count: number): T[] {
  const items = base.slice();
  for (let write = 0; write < count; write++) items[indexes[write] as number] = values[write] as T;
  return items;
}
