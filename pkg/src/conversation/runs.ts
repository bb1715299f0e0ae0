import type { CallOptions } from "../client/agent.js";
import type { Delivery } from "./delivery.js";
import type { Turn } from "./turn.js";
import { idOf } from "./turns.js";

/** @internal One piece of a conversation's work. It has no `turnId` while its message is being prepared. */
export interface Run {
  stop: AbortController;
  /** Aborted by `stop`, and by the caller's own signal. */
  signal: AbortSignal;
  turnId?: string;
  delivery?: Delivery;
  /** The user canceled before the agent named the task, and the run goes on only to cancel it. */
  canceled?: boolean | undefined;
}

type Work<T> = (run: Run) => Promise<T>;

/** @internal A conversation's work: one run that makes it busy, and any that bring other turns up to date. */
export class Runs {
  current: Run | undefined;
  readonly all = new Set<Run>();

  constructor(private readonly onBusy: (busy: boolean) => void) {}

  /** Takes the place of the current run. */
  asCurrent<T>(options: CallOptions, work: Work<T>): Promise<T> {
    this.current?.stop.abort();
    return this.inBackground(options, (run) => {
      this.current = run;
      this.onBusy(true);
      return work(run);
    });
  }

  async inBackground<T>(options: CallOptions, work: Work<T>): Promise<T> {
    const stop = new AbortController();
    const run = { stop, signal: AbortSignal.any([stop.signal, options.signal ?? []].flat()) };
    this.all.add(run);
    try {
      return await work(run);
    } finally {
      this.end(run);
    }
  }

  end(run: Run): void {
    this.all.delete(run);
    run.stop.abort();
    this.toBackground(run);
  }

  toBackground(run: Run): void {
    if (this.current !== run) return;
    this.current = undefined;
    this.onBusy(false);
  }

  following(turn: Turn): Run | undefined {
    return [...this.all].find(({ turnId, signal }) => turnId === idOf(turn) && !signal.aborted);
  }

  tryNow(): void {
    for (const run of this.all) run.delivery?.reconnection.tryNow();
  }
}
