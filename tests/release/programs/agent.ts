// An agent written against release 405b738. Never edit it to make a change pass.
import { Failure, Outcome, defineAgent } from "a2a-edge/worker";

const agent = defineAgent<{ GREETING: string }>({
  id: "shop",
  path: "/shop",
  card: {
    name: "Shop",
    description: "Takes orders",
    defaultInputModes: ["*/*"],
    skills: [{ id: "order", name: "Order", description: "Takes an order" }],
  },
  auth: { keys: { alice: "ALICE_KEY" } },
  limits: { runningTasks: 8 },
  resumable: true,

  reply: (incoming) => (incoming.text === "ping" ? incoming.env.GREETING : undefined),

  async run(turn) {
    const file = turn.message.parts.find((part) => part.raw);
    if (turn.pausedIn) {
      const { number } = await turn.step("number", () => ({ number: 7 }));
      await turn.artifact("receipt").finish(`Order ${number}: one tea, ${turn.text}`);
    } else if (file) {
      await turn.artifact("copy").finish([`${(await turn.fileBytes(file)).length} bytes`, file]);
    } else if (turn.text === "menu") {
      await turn.progress("Reading the menu");
      const menu = turn.artifact("menu", { description: "What there is" });
      for (const item of ["tea", "coffee", "cake"]) await menu.write(item);
      await turn.artifact("prices").finish({ data: { tea: 2 } });
    } else if (turn.text === "tea") {
      return Outcome.ask("Which size?");
    } else {
      throw new Failure("Sold out");
    }
    return Outcome.completed();
  },
});

export const { A2aTasks } = agent;
export default agent;
