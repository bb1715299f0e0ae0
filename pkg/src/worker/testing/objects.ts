import { POLL_MS, type Clock } from "./clock.js";
import { runInObject, type Namespace, type ObjectState, type TaskObject } from "./vitest.js";

/** What outlives an object's instances. */
interface Site {
  readonly name: string;
  readonly isMock: boolean;
  alarm?: number | undefined;
  crashes: number;
}

/** The Durable Objects that a simulation has used. Their storage is real, and their alarms are on its clock. */
export class Objects {
  readonly #real: Namespace;
  readonly #clock: Clock;
  /** Before each object's name, so that no two simulations share storage. */
  readonly #prefix = crypto.randomUUID();
  readonly #sites = new Map<string, Site>();
  readonly #watched = new WeakSet<ObjectState>();
  readonly #ringer = setInterval(() => this.#ringDue(), POLL_MS);
  /** Calls that have not yet reached their object. */
  #travelling = 0;
  #isStopped = false;

  constructor(real: Namespace, clock: Clock) {
    this.#real = { getByName: real.getByName.bind(real) };
    this.#clock = clock;
  }

  get isBusy(): boolean {
    return this.#travelling > 0;
  }

  /** Stands in for the binding. */
  namespace({ isMock }: { isMock: boolean }): Namespace {
    return {
      getByName: (name) => {
        const site = this.#sites.get(name) ?? { name, isMock, crashes: 0 };
        this.#sites.set(name, site);
        return { fetch: (url, init) => this.#enter(site, (object) => object.fetch(new Request(url, init))) };
      },
    };
  }

  /** A mock stands for another Worker, so it lives on. */
  async crash(): Promise<void> {
    await Promise.all([...this.#sites.values()].filter((site) => !site.isMock).map((site) => this.#kill(site)));
  }

  async stop(): Promise<void> {
    clearInterval(this.#ringer);
    this.#isStopped = true;
    await Promise.all([...this.#sites.values()].map((site) => this.#kill(site)));
  }

  #ringDue(): void {
    for (const site of this.#sites.values()) {
      const { alarm } = site;
      if (alarm === undefined || !this.#clock.hasReached(alarm)) continue;
      site.alarm = undefined;
      // As on Cloudflare, an alarm that a crash cuts off rings again.
      this.#enter(site, (object) => object.alarm()).catch(() => (site.alarm ??= this.#clock.now() + 2000));
    }
  }

  async #kill(site: Site): Promise<void> {
    const abort = async (_: unknown, state: ObjectState) => {
      await state.storage.sync();
      site.crashes += 1;
      state.abort("The simulation stopped this object");
    };
    await this.#enter(site, abort).catch(() => {});
  }

  async #enter<T>(site: Site, work: (object: TaskObject, state: ObjectState) => T): Promise<Awaited<T>> {
    const { crashes } = site;
    let isTravelling = true;
    const arrive = () => {
      if (isTravelling) this.#travelling -= 1;
      isTravelling = false;
      this.#clock.stir();
    };
    this.#travelling += 1;
    try {
      return await runInObject(this.#real.getByName(this.#prefix + site.name), (object, state) => {
        arrive();
        if (!this.#watched.has(state)) this.#watch(site, state);
        return work(object, state);
      });
    } catch (error) {
      // Cloudflare marks the calls that a restart cuts off.
      if (site.crashes === crashes || this.#isStopped) throw error;
      throw Object.assign(new Error("The object restarted", { cause: error }), { retryable: true });
    } finally {
      arrive();
    }
  }

  #watch(site: Site, state: ObjectState): void {
    this.#watched.add(state);
    const { storage } = state;
    const setAlarm = async (at?: number) => {
      site.alarm = at;
      this.#clock.stir();
    };
    storage.setAlarm = setAlarm;
    storage.deleteAlarm = setAlarm;
    const exec = storage.sql.exec.bind(storage.sql);
    storage.sql.exec = (...query) => {
      this.#clock.stir();
      return exec(...query);
    };
  }
}
