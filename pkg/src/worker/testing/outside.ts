import { POLL_MS, type Clock } from "./clock.js";

/** Answers a call of `fetch`. */
export type Outbound = (request: Request) => Response | Promise<Response>;

/**
 * The world beyond the Worker. On workerd a body belongs to the request that made it, so bodies are
 * copied across, and the test's handler runs as part of the test. It then outlives a crash too.
 */
export class Outside {
  readonly #answer: Outbound;
  readonly #clock: Clock;
  readonly #jobs: (() => void)[] = [];
  readonly #worker = setInterval(() => this.#jobs.splice(0).forEach((job) => job()), POLL_MS);

  /** Call it from the test. */
  constructor(clock: Clock, answer: Outbound = refuse) {
    this.#answer = answer;
    this.#clock = clock;
  }

  async fetch(request: Request): Promise<Response> {
    const { url, method, signal } = request;
    const sent = { method, headers: [...request.headers], body: request.body && (await request.arrayBuffer()) };
    const leaving = await this.#inTest(() => new AbortController(), signal);
    signal.addEventListener("abort", () => void this.#inTest(() => leaving.abort()));
    const { reader, ...head } = await this.#inTest(async () => {
      const response = await this.#answer(new Request(url, { ...sent, signal: leaving.signal }));
      if (!(response instanceof Response)) throw new TypeError(`outbound gave no Response for ${url}`);
      const { status, statusText, headers } = response;
      // A mock may give the same response each time.
      return { status, statusText, headers: [...headers], reader: response.clone().body?.getReader() };
    }, signal);
    return new Response(reader && this.#relay(reader, signal), head);
  }

  #relay(reader: ReadableStreamDefaultReader<Uint8Array>, signal: AbortSignal): ReadableStream<Uint8Array> {
    return new ReadableStream({
      pull: async (controller) => {
        const { done, value } = await this.#inTest(() => reader.read(), signal);
        if (done) controller.close();
        else controller.enqueue(value);
      },
    });
  }

  stop(): void {
    clearInterval(this.#worker);
  }

  /**
   * Both sides poll, since under Vitest a promise goes on in whichever request settles it. As with
   * a real `fetch`, an abort ends the wait whatever the other side does.
   */
  async #inTest<T>(job: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
    let outcome: PromiseSettledResult<T> | undefined;
    this.#jobs.push(async () => {
      [outcome] = await Promise.allSettled([Promise.resolve().then(job)]);
      this.#clock.stir();
    });
    this.#clock.stir();
    await this.#clock.until(() => outcome !== undefined || signal?.aborted === true);
    signal?.throwIfAborted();
    if (outcome?.status === "fulfilled") return outcome.value;
    throw outcome?.reason;
  }
}

function refuse({ url }: Request): never {
  throw new TypeError(`A simulation has no network. To answer ${url}, give simulate the option agents or outbound`);
}
