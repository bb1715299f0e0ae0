import { Outcome, type AgentDefinition, type Incoming, type Message, type Turn } from "a2a-edge/worker";

/** The command's first word, and the rest. */
export function command(message: Message): [string, string] {
  const text = message.parts.find((part) => part.text !== undefined)?.text ?? "";
  const space = text.indexOf(" ");
  return space < 0 ? [text, ""] : [text.slice(0, space), text.slice(space + 1)];
}

/** The arguments, or none unless all are whole numbers. */
export function numbers(words: string): number[] {
  return /^\s*\d+(\s+\d+)*\s*$/.test(words) ? words.trim().split(/\s+/).map(Number) : [];
}

export async function wait(turn: Incoming, milliseconds: number): Promise<void> {
  if (milliseconds > 0) await turn.sleep(milliseconds);
}

/** Does what the first text part of a message says. */
export const scripted = {
  card: {
    name: "Scripted",
    description: "A test agent",
    defaultInputModes: ["*/*"],
    defaultOutputModes: ["*/*"],
    skills: [
      {
        id: "commands",
        name: "Commands",
        description: "Follows a command, or echoes the message",
        examples: ["chunks 20 100 8", "steps 3 500", "ask"],
      },
    ],
  },

  reply({ message }) {
    const [name, text] = command(message);
    return name === "reply" && text ? text : undefined;
  },

  resumable: (message) => command(message)[0] === "steps",

  async run(turn) {
    if (turn.pausedIn) return void (await turn.artifact("answer").finish(turn.text));
    const [name, rest] = command(turn.message);
    const given = numbers(rest);
    const [count = 0, delay = 0, bytes = 0] = given;
    if (name === "chunks" && given.length === 3) return void (await chunks(turn, count, delay, bytes));
    if (name === "steps" && given.length === 2) return void (await steps(turn, count, delay));
    switch (rest ? "" : name) {
      case "ask":
        return Outcome.ask("What should the artifact say?");
      case "auth":
        return Outcome.needAuth("Send anything to authorise this task.");
      case "reject":
        return Outcome.rejected("Rejected, as asked.");
      case "fail":
        throw new Error("scripted failure, for the log only");
      case "panic":
        return panic();
      default:
        await turn.artifact("echo").finish(turn.message.parts);
    }
  },
} satisfies AgentDefinition;

/** JavaScript's nearest thing to a panic: the stack overflows. */
export function panic(): never {
  return panic();
}

async function chunks(turn: Turn, count: number, delay: number, bytes: number): Promise<void> {
  if (count === 0) return;
  const chunk = (index: number) => String(index).padEnd(bytes);
  const artifact = turn.artifact("chunks");
  for (let index = 0; index < count - 1; index++) {
    await artifact.write(chunk(index));
    if (delay > 0) await turn.sleep(delay);
  }
  await artifact.finish(chunk(count - 1));
}

async function steps(turn: Turn, count: number, delay: number): Promise<void> {
  for (let index = 0; index < count; index++) {
    const name = `step-${index}`;
    await turn.step(name, async (step) => {
      await wait(step, delay);
      await step.artifact(name).finish(String(index));
    });
  }
}
