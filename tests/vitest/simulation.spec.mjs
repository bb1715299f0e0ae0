import { env } from "cloudflare:workers";
import { textOf } from "a2a-edge";
import { Outcome, tasks } from "a2a-edge/worker";
import { simulate } from "a2a-edge/worker/testing";
import { describe, expect, test, vi } from "vitest";
import worker from "./agent.ts";

const HOTELS = "https://hotels.test/agents/rooms";
const HOUR = 3_600_000;
const RETENTION = 30 * 24 * HOUR;
const WATCHDOG = 20_000;
const never = () => new Promise(() => {});
const stateOf = (task) => task.status.state.replace("TASK_STATE_", "");

/** Starts a task in a new simulation. `after` gives its state once that much more time has passed. */
async function start(content, options, sendOptions) {
  const simulation = simulate(worker, options);
  const agent = await simulation.connect("/", { auth: "ada" });
  const { id } = (await agent.send(content, { returnImmediately: true, ...sendOptions })).task;
  const task = () => agent.getTask(id);
  const after = (milliseconds) => simulation.skip(milliseconds).then(task).then(stateOf);
  return { simulation, agent, id, task, after };
}

describe("skipping time", () => {
  test("a durable sleep ends at its time, and not before", async () => {
    const { after } = await start("sleep");
    expect(await after(1.9 * HOUR)).toBe("WORKING");
    expect(await after(0.1 * HOUR)).toBe("COMPLETED");
  });

  test("one long skip stops at each deadline on its way", async () => {
    const { after, task } = await start("sleep");
    expect(await after(100 * HOUR)).toBe("COMPLETED");
    const hours = (await task()).artifacts[0].parts[0].data.map((milliseconds) => Math.round(milliseconds / HOUR));
    expect(hours).toEqual([1, 2]);
  });

  test("it moves turn.sleep and setTimeout", async () => {
    const { after, task } = await start("timers");
    expect(await after(90_000)).toBe("WORKING");
    expect((await task()).status.message.parts).toEqual([{ text: "half" }]);
    expect(await after(30_000)).toBe("COMPLETED");
  });

  test("a send that is waiting gets its answer", async () => {
    const simulation = simulate(worker);
    const sent = (await simulation.connect("/", { auth: "ada" })).send("timers");
    await simulation.skip(120_000);
    expect(stateOf((await sent).task)).toBe("COMPLETED");
  });

  test("a step times out, and is tried again after its backoff", async () => {
    const outbound = vi.fn().mockImplementationOnce(never).mockReturnValueOnce(new Response("not JSON")).mockReturnValue(Response.json("paid"));
    const { simulation, id, after } = await start("retry", { outbound });
    expect([await after(70_000), outbound.mock.calls.map(([{ signal }]) => signal.aborted)]).toEqual(["WORKING", [true]]);
    expect(await after(10 * HOUR)).toBe("COMPLETED");
    const [{ attempts }] = (await tasks(simulation.env, { caller: "ada" }).get(id, { internals: true })).internals.steps;
    expect(attempts.map(({ startedAt, endedAt }) => Math.round((Date.parse(endedAt) - Date.parse(startedAt)) / 60_000))).toEqual([1, 0, 0]);
    expect(attempts.slice(1).map(({ startedAt }) => startedAt)).toEqual(attempts.slice(0, -1).map(({ retryAt }) => retryAt));
  });

  test("a wait for an event ends with the event, or at its timeout", async () => {
    const { simulation, agent, after, task } = await start("wait");
    const other = (await agent.send("wait", { returnImmediately: true })).task.id;
    expect(await after(23 * HOUR)).toBe("WORKING");
    await tasks(simulation.env, { caller: "ada" }).sendEvent(other, "shipped", "by air");
    expect(await after(0)).toBe("WORKING");
    expect(textOf(await agent.getTask(other))).toBe("by air");
    expect([await after(HOUR), textOf(await task())]).toEqual(["COMPLETED", "late"]);
  });

  test("a question meets its deadline", async () => {
    const { after } = await start("ask");
    expect([await after(HOUR / 2), await after(HOUR / 2)]).toEqual(["INPUT_REQUIRED", "REJECTED"]);
  });

  test("a task is deleted when its retention is over, from the view too", async () => {
    const { id, after } = await start("hello");
    const listed = () => env.VIEW.prepare("SELECT phase FROM a2a_tasks WHERE id = ?").bind(id).first("phase");
    expect([await after(RETENTION - HOUR), await listed()]).toEqual(["COMPLETED", "completed"]);
    await expect(after(3 * HOUR)).rejects.toMatchObject({ code: "TASK_NOT_FOUND" });
    expect(await listed()).toBe(null);
  });

  test("a webhook that failed is tried again", async () => {
    const delivered = [];
    let isDown = true;
    const outbound = async (request) => (isDown ? new Response(null, { status: 503 }) : (delivered.push(await request.text()), new Response()));
    const { simulation } = await start("hello", { outbound }, { taskPushNotificationConfig: { url: "https://hooks.example.com/" } });
    await simulation.skip(HOUR);
    isDown = false;
    expect(delivered).toEqual([]);
    await simulation.skip(2 * HOUR);
    expect(delivered.at(-1)).toContain("TASK_STATE_COMPLETED");
  });

  test("it refuses what is not a length of time, and two skips at once", async () => {
    const simulation = simulate(worker);
    for (const wrong of [-1, NaN, Infinity, "1h", undefined]) await expect(simulation.skip(wrong)).rejects.toThrow(/milliseconds/);
    const first = simulation.skip(1);
    await expect(simulation.skip(1)).rejects.toThrow(/await each call/);
    await first;
  });
});

describe("a crash", () => {
  /** A shop whose first shipment never answers. */
  function shop() {
    const calls = [];
    const outbound = ({ url }) => (calls.push(new URL(url).pathname) === 2 ? never() : new Response("done"));
    return { calls, outbound };
  }

  test("the watchdog runs the turn again, and only its unfinished step", async () => {
    const { calls, outbound } = shop();
    const { simulation, task } = await start("order", { outbound });
    await simulation.crash();
    expect(calls).toEqual(["/pay", "/ship"]);
    await simulation.skip(WATCHDOG);
    expect(calls).toEqual(["/pay", "/ship", "/ship"]);
    expect(textOf(await task())).toBe("done");
  });

  test("a turn that is not resumable fails", async () => {
    const { simulation, after } = await start({ parts: ["order"], metadata: { once: true } }, shop());
    await simulation.crash();
    expect(await after(WATCHDOG)).toBe("FAILED");
  });

  test("a sleeping task keeps its alarm", async () => {
    const { simulation, after } = await start("sleep");
    await simulation.crash();
    await simulation.crash();
    expect(await after(2 * HOUR)).toBe("COMPLETED");
  });

  test("a send that it cuts off is given to the new object, as on Cloudflare", async () => {
    const simulation = simulate(worker, shop());
    const agent = await simulation.connect("/", { auth: "ada", retries: 0 });
    const sent = agent.send("order");
    await simulation.crash();
    await simulation.skip(WATCHDOG);
    expect(textOf(await sent)).toBe("done");
  });
});

describe("outbound", () => {
  test("one response serves each call, and the test can read what was sent", async () => {
    const outbound = vi.fn().mockReturnValue(new Response("done"));
    const { after, task } = await start("order", { outbound }, { taskPushNotificationConfig: { url: "https://hooks.example.com/" } });
    expect([await after(1000), textOf(await task())]).toEqual(["COMPLETED", "done"]);
    const [notification] = outbound.mock.calls.findLast(([{ method }]) => method === "POST");
    expect(stateOf((await notification.json()).statusUpdate)).toBe("COMPLETED");
  });

  test("a slow answer is on the simulation's clock, and may come after a crash", async () => {
    const slowly = async function* () {
      for (const word of ["one ", "two"]) yield await new Promise((resolve) => setTimeout(resolve, 60_000, new TextEncoder().encode(word)));
    };
    const { simulation, after, task } = await start("order", { outbound: () => new Response(ReadableStream.from(slowly())) });
    expect(await after(150_000)).toBe("WORKING");
    await simulation.crash();
    expect([await after(WATCHDOG + 120_000), textOf(await task())]).toEqual(["COMPLETED", "one two"]);
  });
});

describe("a mock agent", () => {
  test("it gets the message, and its answer comes back", async () => {
    const { after, task } = await start("hotel", { agents: { [HOTELS]: (turn) => turn.say(`A room in ${turn.text}`) } });
    expect(await after(0)).toBe("COMPLETED");
    expect(textOf(await task())).toBe("A room in Lisbon");
  });

  test("it can ask, and fail", async () => {
    const hotels = (turn) => (turn.pausedIn ? Outcome.failed(`Nothing for ${turn.text}`) : Outcome.ask("Budget?"));
    const { agent, id, after } = await start("hotel", { agents: { [HOTELS]: hotels } });
    expect(await after(0)).toBe("INPUT_REQUIRED");
    const { task } = await agent.send("5", { taskId: id });
    expect(task.status.message.parts).toEqual([{ text: "hotels.test failed: Nothing for 5" }]);
  });

  test("it outlives a crash, so the turn attaches to the same remote task", async () => {
    const hotels = vi.fn((turn) => turn.sleep(60_000).then(() => turn.say("Found")));
    const { simulation, after, task } = await start("hotel", { agents: { [HOTELS]: hotels } });
    await simulation.crash();
    expect(await after(60_000)).toBe("COMPLETED");
    expect([textOf(await task()), hotels.mock.calls.length]).toEqual(["Found", 1]);
  });

  test("its tasks can be read, as to see that a cancel reached it", async () => {
    const { simulation, agent, id } = await start("hotel", { agents: { [HOTELS]: never } });
    await simulation.settle();
    await agent.cancelTask(id);
    await simulation.settle();
    expect((await (await simulation.connect(HOTELS)).listTasks()).tasks.map(stateOf)).toEqual(["CANCELED"]);
  });

  test("it can stand behind a service binding, and check a key", async () => {
    const WEATHER = { auth: { keys: { planner: "WEATHER_KEY" } }, run: (turn) => turn.say(`Sunny, ${turn.caller.name}`) };
    const { after, task } = await start("weather", { agents: { WEATHER }, env: { WEATHER_KEY: "key" } });
    expect(await after(0)).toBe("COMPLETED");
    expect(textOf(await task())).toBe("Sunny, planner");
  });

  test("two can share a host", async () => {
    const agents = { "https://hotels.test/": (turn) => turn.say("desk"), [`${HOTELS}/`]: (turn) => turn.say("rooms") };
    const simulation = simulate(worker, { agents });
    const answers = await Promise.all(["https://hotels.test", HOTELS].map(async (url) => textOf(await (await simulation.connect(url)).send("?"))));
    expect(answers).toEqual(["desk", "rooms"]);
  });

  test("a wrong name or setting is named", () => {
    expect(() => simulate(worker, { agents: { "hotels.test": never } })).toThrow(/"hotels.test" is neither a URL/);
    expect(() => simulate(worker, { agents: { [HOTELS]: { run: never, resumeable: true } } })).toThrow(/resumeable/);
  });
});

describe("a simulation's bounds", () => {
  const globals = () => [Date, setTimeout, fetch, env.A2A_TASKS.getByName, env.ORDERS];
  const before = globals();

  test.each([1, 2])("it starts with no tasks, and takes bindings of the test's (%i)", async () => {
    const { agent, simulation, id, after, task } = await start("binding", { env: { ORDERS: { fetch: async () => new Response("mocked") } } });
    expect([await after(HOUR), textOf(await task()), (await agent.listTasks()).totalSize]).toEqual(["COMPLETED", "mocked", 1]);
    await agent.send("to be left behind");
    await tasks(simulation.env, { caller: "ada" }).delete(id);
    await expect(task()).rejects.toMatchObject({ code: "TASK_NOT_FOUND" });
  });

  const ticks = vi.fn();
  test("a timer can still be set when it ends", async () => {
    const tick = () => ticks(setTimeout(tick, 10));
    const simulation = simulate(worker);
    tick();
    await simulation.skip(100);
    expect(ticks.mock.calls.length).toBeGreaterThan(10);
  });

  test("it leaves no timer, and the clock, the network and the bindings as they were", async () => {
    ticks.mockClear();
    await new Promise((resolve) => setTimeout(resolve, 50));
    expect(ticks).not.toHaveBeenCalled();
    globals().forEach((value, index) => expect(value).toBe(before[index]));
  });

  test("it has no network, and there is one at a time", async () => {
    simulate(worker);
    await expect(fetch("https://shop.test/pay")).rejects.toThrow(/no network.*shop\.test\/pay/);
    expect(() => simulate(worker)).toThrow(/One simulation runs at a time/);
  });
});
