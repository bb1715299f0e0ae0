/** As arguments, these take 128 KiB of stack: more than the engine ever does. */
const BALLAST: readonly number[] = new Array<number>(16_384).fill(0);

/**
 * @internal Throws a RangeError unless the engine has room on the stack. An overflow inside it
 * would cost the whole instance, and so every task that is running. In the agent's own code it
 * costs one task.
 */
export function ensureStackRoom(): void {
  Reflect.apply(Function.prototype, undefined, BALLAST);
}
