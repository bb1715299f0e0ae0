// An agent that waits, retries, remembers and stores files, with routes of the application's that check no credentials.
import { A2AError, authenticate, defineAgent, Failure, Outcome, StepError, tasks, type Turn } from "a2a-edge/worker";

const note = (text: string, turn: Turn) => console.log(`note ${turn.taskId} ${text}`);
const report = (turn: Turn, data: unknown) => turn.artifact("report").finish({ data });
/** A question is the quickest way to have a turn run again. */
const rerun = (turn: Turn) => turn.delegate("rerun", { url: "https://self/", service: "SELF", bearerSecret: "BOB_KEY" }, "ask");

function facts(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  return [error.name, error.message, error instanceof Failure, (error as { status?: number }).status ?? null];
}

const commands: Record<string, (turn: Turn) => unknown> = {
  ask: (turn) => (turn.pausedIn ? undefined : Outcome.ask("Go on?")),
  deadline: (turn) => (turn.pausedIn ? report(turn, turn.timedOut) : Outcome.ask("Refund?", { timeoutMs: 200 })),
  fail: (turn) => turn.step("charge", () => Promise.reject(new Error("secret cause")), { retries: 1, backoffMs: 0 }),
  "bad-option": (turn) => turn.step("charge", () => 1, { retry: 3 } as never),

  async events(turn) {
    await turn.progress("Waiting");
    const early = await turn.waitForEvent("early");
    const late = await turn.waitForEvent("late", { timeoutMs: 3_600_000 });
    await report(turn, [early, late, (await turn.waitForEvent("never", { timeoutMs: 50 })) === undefined]);
  },

  async errors(turn) {
    const thrown = {
      typed: Object.assign(new TypeError("bad"), { status: 502 }),
      public: new Failure("Declined", { retry: false }),
      advised: new StepError("busy", { retryAfterMs: 1 }),
      plain: { code: 7 },
    };
    const caught = [];
    for (const [name, error] of Object.entries(thrown)) {
      const work = (step: Turn) => (note(`${name} ${step.attempt}`, turn), Promise.reject(error));
      caught.push(await turn.step(name, work, { retries: 1, backoffMs: name === "advised" ? 60_000 : 1 }).catch(facts));
    }
    note(JSON.stringify(caught), turn);
    await rerun(turn);
  },

  async timeout(turn) {
    const work = async (step: Turn) => {
      await new Promise((resolve) => step.signal.addEventListener("abort", resolve));
      const late = await step.say("too late").catch(() => "refused");
      note(`${step.signal.reason.name} ${late} ${turn.signal.aborted}`, turn);
    };
    const name = await turn.step("hangs", work, { timeoutMs: 30, retries: 1, backoffMs: 20 }).catch((error: Error) => error.name);
    await turn.sleep(20);
    await report(turn, name);
  },

  async race(turn) {
    const slow = turn.step("slow", (step) => step.waitForEvent("release").then(() => "step"));
    const first = await Promise.race([slow, turn.durableSleep("limit", 20).then(() => "sleep")]);
    await turn.say("Still working.");
    const quick = turn.step("quick", () => "step");
    const second = await Promise.race([turn.durableSleep("other limit", 300).then(() => "sleep"), quick]);
    note(`${first} ${second}`, turn);
    await slow;
    const misplaced = await turn.step("misplaced", () => turn.say("lost on a rerun")).catch((error: Error) => error.message);
    await turn.sleep(300);
    await rerun(turn);
    await report(turn, misplaced);
  },

  form(turn) {
    if (turn.pausedIn) return undefined;
    const seat = { type: "object", properties: { row: { type: "integer", maximum: 30 } } };
    const properties = { "e/mail ü": { type: "string", format: "email" }, seats: { items: seat } };
    return Outcome.ask("Who flies?", { schema: { type: "object", properties, required: ["e/mail ü"], additionalProperties: false } });
  },

  "delegated form": (turn) => turn.delegate("form", { url: "https://self/", service: "SELF", bearerSecret: "BOB_KEY" }, "form").then(() => {}),

  async count(turn) {
    const count = ((await turn.state.get<number>("count")) ?? 0) + 1;
    await turn.state.set("count", count);
    await turn.setTitle(`Counted to ${count}`);
    await rerun(turn);
    await report(turn, [count, await turn.state.get("count"), (await turn.state.get("unset")) === undefined]);
  },

  /** Gives the message's file back three times over. */
  async triple(turn) {
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const copy = async () => {
      for (let round = 1; round <= 3; round++) {
        await (await turn.fileStream(turn.message.parts[1] ?? { text: "" })).pipeTo(writable, { preventClose: round < 3 });
      }
    };
    const [file] = await Promise.all([turn.storeFile(readable, { filename: "tripled.bin" }), copy()]);
    await turn.artifact("tripled").write(file);
  },

  async "broken file"(turn) {
    const source = new ReadableStream<Uint8Array>({ start: (it) => it.enqueue(new Uint8Array(9 << 20)), pull: (it) => it.error(new Error("cut")) });
    await turn.artifact("never").write(await turn.storeFile(source));
  },

  async traced(turn) {
    await turn.step("outer", (step) => step.step("inner", () => fetch("http://127.0.0.1:1/").catch(() => 0).then(() => 1)));
    await turn.step("broken", () => Promise.reject(new Error("secret cause"))).catch(() => {});
    await turn.delegate("helper", { url: "https://self/", service: "SELF", bearerSecret: "BOB_KEY" }, "secret words");
  },
};

const agent = defineAgent({
  card: { name: "Durable", description: "Waits and retries" },
  auth: { keys: { alice: "ALICE_KEY", bob: "BOB_KEY" } },
  rateLimits: [{ failedAuthentications: 2, periodMs: 3_600_000 }],
  resumable: true,
  files: "FILES",
  // The samples in formats/ must not expire.
  limits: { retentionMs: 1e14 },
  webhooks: { trust: ["127.0.0.1"] },
  onStateChange: (change, env) => console.log(`change ${JSON.stringify({ ...change, hasEnv: "ALICE_KEY" in Object(env) })}`),
  run: (turn) => commands[turn.text]?.(turn) as Promise<void>,
});

async function route(request: Request, env: unknown): Promise<Response> {
  const [, , action] = new URL(request.url).pathname.split("/");
  if (action === "me") {
    const identity = await authenticate(env, request);
    return identity instanceof Response ? identity : Response.json(identity);
  }
  const alices = tasks(env, { caller: "alice" });
  if (action === "export") return new Response(alices.export());
  const method = alices[action as "get"] as (...words: unknown[]) => Promise<unknown>;
  return Response.json((await method(...(await request.json<unknown[]>()))) ?? null);
}

export const { A2aTasks } = agent;

export default {
  fetch: (request: Request, env: unknown) =>
    agent.handles(request)
      ? agent.fetch(request, env)
      : route(request, env).catch((error: A2AError) => Response.json({ refused: error instanceof A2AError && error.code })),
};
