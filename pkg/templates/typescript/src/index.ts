import { defineAgent, Outcome } from "a2a-edge/worker";

const agent = defineAgent({
  card: { name: "Greeter", description: "Greets you, a word at a time" },

  async run(turn) {
    const name = turn.text.trim();
    if (!name) return Outcome.ask("What is your name?");
    for (const word of ["Hello, ", name, "!"]) {
      await turn.say(word);
      await turn.sleep(200);
    }
  },
});

export const { A2aTasks } = agent;
export default agent;
