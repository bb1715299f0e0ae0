import { Failure, type AgentDefinition, type Turn } from "a2a-edge/worker";
import { command, scripted } from "./scripted.js";

const note = (event: string, turn: Turn) => console.log(`${event} ${turn.taskId}`);
const report = (turn: Turn, data: unknown) => turn.artifact("report").finish({ data });

/** What only JavaScript can do, or get wrong. */
const commands: Record<string, (turn: Turn, rest: string) => unknown> = {
  "throw-public": () => Promise.reject(new Failure("No such city")),
  "throw-cause": () => Promise.reject(new Error("outer secret", { cause: new Error("inner secret") })),
  "throw-string": () => Promise.reject("a bare string"),
  "throw-null": () => Promise.reject(null),
  "return-string": () => "not an outcome",
  "bad-part": (turn) => turn.artifact("bad").write({ txet: "typo" } as never),
  "bad-option": (turn) => turn.artifact("bad", { mimeType: "text/plain" } as never),
  "bad-sleep": (turn) => turn.sleep(NaN),

  "stray-rejection"(turn) {
    void Promise.reject(new Error("nobody awaits this"));
    return turn.sleep(20).then(() => report(turn, "unharmed"));
  },

  async sources(turn) {
    await turn.artifact("iterable").write(
      (async function* () {
        yield "one ";
        await turn.sleep(1);
        yield [{ text: "two " }, "three"];
      })(),
    );
    await turn.artifact("generator").write(
      (function* () {
        yield* "a🙂b".split("");
      })(),
    );
    const byteByByte = (text: string) =>
      new ReadableStream<Uint8Array>({
        start(controller) {
          for (const byte of new TextEncoder().encode(text)) controller.enqueue(Uint8Array.of(byte));
          controller.close();
        },
      });
    await turn.artifact("text", { mediaType: "text/markdown" }).write(byteByByte("é🙂"));
    await turn.artifact("bytes", { description: "Two bytes", metadata: { n: 2 } }).write(byteByByte("hi"));
    await turn.artifact("file").write(new File(["a,b"], "table.csv", { type: "text/csv" }));
    const replaced = turn.artifact("replaced");
    await replaced.write("draft");
    await replaced.replace("final");
  },

  "unawaited"(turn) {
    const artifact = turn.artifact("unawaited");
    for (let index = 0; index < 40; index++) void artifact.write(String(index).padEnd(20_000));
  },

  async relay(turn, url) {
    const { body } = await fetch(url);
    if (body) await turn.artifact("relayed", { mediaType: "text/plain" }).write(body);
  },

  async "outlive"(turn) {
    const artifact = turn.artifact("early");
    await artifact.write("kept");
    turn.signal.addEventListener("abort", () => note("aborted", turn));
    await turn.sleep(60_000).catch((error: Error) => note(`sleep: ${error.name}`, turn));
    await artifact.write("lost").catch((error: Error) => note(`write: ${error.name}`, turn));
  },

  async "step-values"(turn) {
    class Busy extends Error {}
    const caught = await turn.step("flaky", () => Promise.reject(new Busy())).catch((error) => error instanceof Busy);
    const retried = await turn.step("flaky", () => ({ z: new Date(0), a: undefined, m: 1 }));
    const nested = await turn.step("outer", (step) => step.step("inner", () => undefined));
    const repeated = await turn.step("flaky", () => 1).catch((error: Error) => error.message);
    await report(turn, { caught, retried: JSON.stringify(retried), nested, repeated });
  },

  async "park"(turn) {
    await turn.step("before", () => note("before", turn));
    await turn.durableSleep("nap", 10_500).catch(() => note("caught", turn));
    await report(turn, "awake");
  },

  /** The second part is the remote, and the third what to send it. */
  async delegate(turn) {
    const [remote, content] = turn.message.parts.slice(1).map((part) => part.data) as [never, never];
    await report(turn, await turn.delegate("only", remote, content));
  },

  /** The engine draws an id for the message, and traps. */
  "break-engine"(turn) {
    const draw = crypto.getRandomValues;
    crypto.getRandomValues = () => {
      crypto.getRandomValues = draw;
      throw new WebAssembly.RuntimeError("scripted trap");
    };
    return turn.progress("Never seen");
  },

  progress: (turn) => turn.progress("Half-way"),
};

export const quirks: AgentDefinition = {
  card: scripted.card,

  extendedCard({ name }) {
    if (name === "bob") throw new Error("no card for bob");
    return { name: `For ${name}`, description: "An extended card" };
  },

  skillOf(message) {
    if (command(message)[0] === "throw-in-skill-of") throw new Error("no idea which skill");
    return undefined;
  },

  resumable(message) {
    if (command(message)[0] === "throw-in-resumable") throw new Error("undecided");
    return command(message)[0] === "park";
  },

  run(turn) {
    const [name, rest] = command(turn.message);
    return (commands[name] ?? scripted.run)(turn, rest) as Promise<void>;
  },
};
