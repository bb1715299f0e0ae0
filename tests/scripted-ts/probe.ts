import { Outcome, type AgentDefinition, type Message, type Turn } from "a2a-edge/worker";
import { command, numbers, panic, scripted, wait } from "./scripted.js";

export type Env = Record<string, string>;

const textOf = (message: Message) => message.parts.flatMap((part) => part.text ?? []).join("\n");

/** Each command's result is the task's artifact. */
const findings: Record<string, (turn: Turn<Env>, rest: string) => unknown> = {
  "await-auth": (turn) => turn.resumedWith,
  context: (turn) => turn.contextTasks(10),
  references: async (turn) => (await turn.referencedTasks()).map((task) => task.id),
  history: async (turn) => (await turn.history()).map(textOf),
  request: (turn) => [turn.caller.name ?? null, turn.acceptedOutputModes, turn.requestMetadata],
  env: (turn, name) => turn.env[name],
  fetch: async ({ signal }, url) => (await fetch(url, { signal })).text(),

  async files(turn) {
    const contents = [];
    for (const part of turn.message.parts.slice(1)) {
      contents.push(new TextDecoder().decode(await turn.fileBytes(part)));
    }
    return contents;
  },

  /** Steps that stream three chunks each, so that a crash can leave one half-written. */
  async drafts(turn, rest) {
    const [count = 0, delay = 0] = numbers(rest);
    let sum = 0;
    for (let index = 0; index < count; index++) {
      sum += await turn.step(`draft-${index}`, async (step) => {
        const artifact = step.artifact(`draft-${index}`);
        for (const piece of ["a", "b", "c"]) {
          await artifact.write(piece);
          await wait(step, delay);
        }
        return index;
      });
    }
    return sum;
  },

  async nap(turn, milliseconds) {
    await turn.step("before", (step) => step.artifact("before").finish("dozing"));
    await turn.durableSleep("nap", Number(milliseconds));
    return "awake";
  },

  "panic-in-step": (turn) =>
    turn.step("only", async (step) => {
      await step.artifact("before").finish("kept");
      panic();
    }),
};

/** Says chunks of 20 bytes, each with its time and number, so that a reader can tell its delay. */
async function stamps(turn: Turn<Env>, [count = 0, delay = 0]: number[]): Promise<undefined> {
  for (let index = 0; index < count; index++) {
    await turn.say(`${Date.now()} ${index}`.padEnd(20));
    await wait(turn, delay);
  }
}

/** The scripted agent, with more commands that show what an agent can reach. */
export const probe = {
  card: scripted.card,

  async reply(incoming) {
    const [name] = command(incoming.message);
    if (name === "panic-in-reply") panic();
    if (name !== "slow-reply") return scripted.reply(incoming);
    await incoming.sleep(300);
    return "at last";
  },

  resumable: (message) =>
    ["drafts", "nap", "panic-in-step"].includes(command(message)[0]) || scripted.resumable(message),

  async run(turn) {
    const [name, rest] = command(turn.message);
    if (name === "stamps") return stamps(turn, numbers(rest));
    const find = Object.hasOwn(findings, name) ? findings[name] : undefined;
    if (!find) return scripted.run(turn);
    if (name === "await-auth" && turn.resumedWith === undefined) {
      return Outcome.awaitAuth("Approve this task in the application.");
    }
    const data = await find(turn, rest);
    await turn.artifact(name).write({ data });
  },
} satisfies AgentDefinition<Env>;
