// The agent that the testing kit's own tests run.
import { defineAgent, Outcome, type Turn } from "a2a-edge/worker";

export interface Env {
  ORDERS: { fetch(url: string): Promise<Response> };
}

const HOUR = 3_600_000;

const call = async (name: string) => (await fetch(`https://shop.test/${name}`)).text();

const COMMANDS: Record<string, (turn: Turn<Env>) => Promise<Outcome | undefined> | Promise<void>> = {
  async sleep(turn) {
    const before = await turn.step("before", () => Date.now());
    await turn.durableSleep("first", HOUR);
    const between = await turn.step("between", () => new Date());
    await turn.durableSleep("second", HOUR);
    await turn.say({ data: [Date.parse(between) - before, Date.now() - before] });
  },
  async timers(turn) {
    await turn.sleep(60_000);
    await turn.progress("half");
    await new Promise((resolve) => setTimeout(resolve, 60_000));
  },
  async order(turn) {
    await turn.step("pay", () => call("pay"));
    await turn.step("ship", async (step) => step.say(await call("ship")));
  },
  async retry(turn) {
    const pay = async ({ signal }: Turn<Env>) => (await fetch("https://shop.test/pay", { signal })).json();
    await turn.step("pay", pay, { retries: 2, backoffMs: HOUR, timeoutMs: 60_000 });
  },
  async wait(turn) {
    await turn.say((await turn.waitForEvent<string>("shipped", { timeoutMs: 24 * HOUR })) ?? "late");
  },
  async ask(turn) {
    return turn.timedOut ? Outcome.rejected("No answer") : Outcome.ask("Sure?", { timeoutMs: HOUR });
  },
  async binding(turn) {
    await turn.say(await (await turn.env.ORDERS.fetch("https://orders/")).text());
  },
  async hotel(turn) {
    await turn.say((await turn.delegate("hotel", "https://hotels.test/agents/rooms", "Lisbon")).text);
  },
  async weather(turn) {
    const weather = { url: "https://weather/forecasts", service: "WEATHER", bearerSecret: "WEATHER_KEY" };
    await turn.say((await turn.delegate("weather", weather, "Lisbon")).text);
  },
};

const agent = defineAgent<Env>({
  card: { name: "Simulated", description: "Does what its message names" },
  auth: { custom: ({ value }) => ({ name: value }) },
  view: "VIEW",
  resumable: (message) => !message.metadata?.once,
  run: (turn) => (COMMANDS[turn.text] ?? (() => turn.say(turn.text)))(turn),
});

export const { A2aTasks } = agent;
export default agent;
