// tests/scripted/src/edge.rs again, with what only JavaScript can get wrong.
import { Failure, Outcome, type AgentDefinition, type Turn } from "a2a-edge/worker";
import { scripted, wait } from "./scripted.js";

type Command = (turn: Turn, number: number, last: string) => Promise<Outcome | undefined> | Promise<void>;

const words = (text: string) => text.slice(0, 100).trim().split(/\s+/);
const nested = (depth: number) => ({ data: Array.from({ length: depth }).reduce((d) => ({ d }), 1) });
const HALF = "ab🙂".slice(0, 3);

const flood = (ways: number): Command =>
  async function (turn, count, bytes) {
    const artifacts = Array.from({ length: ways }, () => turn.artifact("flood"));
    for (let index = 0; index < count; index++) await artifacts[index % ways]?.write("x".repeat(Number(bytes)));
    return Outcome.ask("More?");
  };

const commands: Record<string, Command> = {
  async say(turn, _, ending) {
    for (const piece of ["Lis", 'bon "é"', "\n!"]) {
      await turn.say(piece);
      await turn.sleep(120);
    }
    if (ending === "file") await turn.say([{ raw: "bWFw", filename: "map.txt" }, "Enjoy."]);
    if (ending === "fail") throw new Failure("Broke.");
    return ending === "ask" ? Outcome.ask("When?") : undefined;
  },

  async "say-steps"(turn) {
    await turn.say("A");
    await turn.step("silent", () => null);
    await turn.say("B");
    await turn.step("talking", (step) => step.say("C"));
    await turn.say(new Response("D").body as ReadableStream);
  },

  async options(turn) {
    const report = turn.artifact("report", { id: "mine", mediaType: "text/markdown", joinText: true });
    const list = turn.artifact("list", { closeWhole: true });
    for (const piece of ["a", "b"]) {
      await report.write(piece);
      await list.write(piece);
    }
    await report.finish("c");
    await list.finish("c");
  },

  async late(turn, delay, pause) {
    await wait(turn, delay);
    if (pause === "ask") return Outcome.ask("Delete all 500 files?");
    return pause === "need" ? Outcome.needAuth("Sign in.") : Outcome.awaitAuth("Approve it.");
  },

  hold: (turn, delay) => wait(turn, delay),

  async doze(turn, delay, work) {
    await turn.durableSleep("doze", delay);
    await turn.progress("awake");
    await wait(turn, Number(work));
  },

  flood: flood(1),
  weave: flood(2),

  async many(turn, count) {
    for (let index = 0; index < count; index++) await turn.artifact("one").finish("x");
  },

  async deep(turn, depth, way) {
    if (way === "outcome") return Outcome.ask(nested(depth));
    await (way === "write" ? turn.artifact("deep").finish(nested(depth)) : turn.progress(nested(depth)));
    return undefined;
  },

  /** A recursion that calls the engine at every level, until the stack ends. */
  async overflow(turn, _, way) {
    const artifact = turn.artifact("walk");
    const calls: Record<string, () => unknown> = {
      write: () => artifact.write("x").catch(() => {}),
      bytes: () => artifact.write(Uint8Array.of(1)).catch(() => {}),
      artifact: () => turn.artifact("x"),
      sleep: () => turn.sleep(0).catch(() => {}),
    };
    const walk = (): number => (calls[way]?.(), walk() + 1);
    walk();
  },

  async half(turn, _, way) {
    const artifact = turn.artifact(HALF, { description: HALF, metadata: { [HALF]: HALF } });
    await artifact.write([{ text: HALF }, { data: { [HALF]: HALF } }]);
    await artifact.finish(HALF);
    await turn.progress(HALF);
    await turn.step(HALF, () => HALF);
    if (way === "throw") throw new Failure(HALF);
    return Outcome.completed(HALF);
  },
};

export const edge = {
  card: scripted.card,

  reply({ text }) {
    const [name, number, way] = words(text);
    if (name === "long-reply") return "x".repeat(Number(number));
    if (name === "half" && number === "reply") return HALF;
    return name === "deep" && way === "reply" ? nested(Number(number)) : undefined;
  },

  resumable: ({ parts }) => parts[0]?.text?.startsWith("doze") === true,

  async run(turn) {
    const [name = "", ...rest] = words(turn.text);
    const text = turn.text.slice(0, 100);
    if (turn.resumedWith !== undefined) return turn.say("resumed");
    if (name === "history") return turn.say(String((await turn.history()).length));
    if (name === "again") return Outcome.ask("And then?");
    if (turn.pausedIn) return turn.say(`answer: ${text}`);
    const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
    return command ? command(turn, Number(rest[0]), rest.at(-1) ?? "") : turn.say(`own turn: ${text}`);
  },
} satisfies AgentDefinition;
