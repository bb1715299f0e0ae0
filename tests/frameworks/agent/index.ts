// Our side of the tests: an agent that follows script.json, with each way to close an answer, and one that delegates.
import { defineAgents, Failure, Outcome, type Turn } from "a2a-edge/worker";
import script from "../script.json" with { type: "json" };

async function sayEach(turn: Turn, words: string[]): Promise<void> {
  for (const word of words) {
    await turn.say(word);
    // Words that are stored together make one chunk, and reading the task stores what came before.
    await turn.task();
  }
}

async function run(turn: Turn): Promise<Outcome | undefined> {
  const [file] = turn.message.parts.filter((part) => part.raw);
  if (file) return void (await turn.say(`Got ${file.mediaType} ${file.raw}`));
  if (turn.pausedIn) return void (await sayEach(turn, ["Booked ", `${turn.text}.`]));
  if (turn.text === "ask") return Outcome.ask(script.question);
  if (turn.text === "fail") throw new Failure(script.reason);
  if (!turn.text.startsWith("text")) return void (await turn.say(`No such command: ${turn.text}`));

  await turn.progress(script.thought);
  await sayEach(turn, script.words);
  if (turn.text === "text, ask") return Outcome.ask(script.question);
  if (turn.text === "text, fail") throw new Failure(script.reason);
  if (turn.text === "text, done") return Outcome.completed("Done");
  if (turn.text === "text, draw") await turn.say({ raw: script.picture, mediaType: "image/png" });
  return undefined;
}

/** Takes `URL COMMAND`, and has that agent do it. */
async function delegate(turn: Turn): Promise<void> {
  const [url = "", command = ""] = turn.text.split(" ");
  await turn.say((await turn.delegate("remote", url, command)).text);
}

const card = { name: "Guide", description: "Follows a script", defaultInputModes: ["text/plain", "image/png"] };

const agents = defineAgents({
  "/default": { id: "default", card, run },
  "/status": { id: "status", card, run, closing: "status" },
  "/none": { id: "none", card, run, closing: "none" },
  "/delegating": { id: "delegating", card, run: delegate },
});

export const { A2aTasks } = agents;
export default agents;
