import { replace } from "./replace.js";

const RealDate = Date;
const { setTimeout: realTimeout } = globalThis;

export const POLL_MS = 1;
/** Long enough for every timer to look at the clock. */
const ROUND_MS = 2;
/** How many rounds with no sign of work mean that everything is waiting. */
const QUIET_ROUNDS = 3;

/**
 * The isolate's `Date` and `setTimeout`, on a clock that runs as usual and can also be moved on.
 *
 * A callback must run in the request that set it, and must die with a crashed object. So each timer
 * is a real interval of its own request, which looks at the clock.
 */
export class Clock {
  #offset = 0;
  /** Each request has its own idea of the real time, so the latest is kept. */
  #now = 0;
  #isHeld = false;
  #isStopped = false;
  #hasStirred = false;
  /** The earliest deadline that a timer has reported in this round. */
  #next = Infinity;

  now(): number {
    if (!this.#isHeld) this.#now = Math.max(this.#now, RealDate.now() + this.#offset);
    return this.#now;
  }

  /** Gives the functions that undo it. They drop its timers too, so that none rings in a later test. */
  install(): (() => void)[] {
    const now = () => this.now();
    const date = new Proxy(RealDate, {
      get: (target, name) => (name === "now" ? now : Reflect.get(target, name)),
      construct: (target, given, subclass) => Reflect.construct(target, given.length > 0 ? given : [now()], subclass),
    });
    return [replace(globalThis, "Date", date), replace(globalThis, "setTimeout", this.#setTimeout), () => (this.#isStopped = true)];
  }

  /** Notes that something is at work. */
  stir(): void {
    this.#hasStirred = true;
  }

  /** Whether a deadline has come. If it has not, a skip will stop there. */
  hasReached(deadline: number): boolean {
    const hasReached = deadline <= this.now();
    if (hasReached) this.stir();
    else this.#next = Math.min(this.#next, deadline);
    return hasReached;
  }

  /** Waits, in the caller's own request, for what another brings about. */
  until(isDue: () => boolean): Promise<void> {
    return new Promise((resolve) => this.#poll(isDue, resolve));
  }

  /** Moves on from deadline to deadline. At each it stands still, until nothing is at work. */
  async skip(milliseconds: number, isBusy: () => boolean): Promise<void> {
    if (this.#isHeld) throw new Error("Time is being skipped already: await each call of the simulation");
    const end = this.now() + milliseconds;
    this.#isHeld = true;
    for (let next = await this.#settle(isBusy); this.#now < end; next = await this.#settle(isBusy)) {
      this.#now = Math.min(next, end);
    }
    this.#offset = this.#now - RealDate.now();
    this.#isHeld = false;
  }

  /** Gives the next deadline. */
  async #settle(isBusy: () => boolean): Promise<number> {
    for (let quiet = 0; quiet < QUIET_ROUNDS; quiet += 1) {
      if (quiet === 0) [this.#hasStirred, this.#next] = [false, Infinity];
      await new Promise((resolve) => realTimeout(resolve, ROUND_MS));
      if (this.#hasStirred || isBusy()) quiet = -1;
    }
    return this.#next;
  }

  /** `clearTimeout` clears an interval too. */
  readonly #setTimeout = (callback: (...given: unknown[]) => void, delay?: number, ...given: unknown[]) => {
    this.stir();
    const deadline = this.now() + (Number(delay) || 0);
    return this.#poll(() => this.hasReached(deadline), () => callback(...given));
  };

  #poll(isDue: () => boolean, then: () => void): number {
    const timer = setInterval(() => {
      if (this.#isStopped) return clearInterval(timer);
      if (!isDue()) return;
      clearInterval(timer);
      this.stir();
      then();
    }, POLL_MS);
    return timer;
  }
}
