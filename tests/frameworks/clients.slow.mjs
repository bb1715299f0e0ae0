// Each framework's client calls our agent on workerd. What its user sees must be whole, once and in order.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { startWorkerd } from "../support/workerd.mjs";
import { answer, booked, limit, picture, question, reason, receipt, thought, tidy, withLimits, words } from "./expecting.mjs";
import { node, python, start } from "./processes.mjs";

const server = await startWorkerd("frameworks");
after(() => server.stop());

const scenarios = {
  "streamed text": { messages: ["text"], turns: [{ text: answer }] },
  "a question": { messages: ["ask", "Monday"], turns: [{ question }, { text: booked }] },
  "text, then a question": { messages: ["text, ask", "Monday"], turns: [{ text: answer, question }, { text: booked }] },
  "a file from us": { messages: ["text, draw"], turns: [{ text: answer, files: [picture] }] },
  "a file to us": { messages: [picture], turns: [{ text: receipt }] },
  "a failure": { messages: ["fail"], turns: [{ failure: reason }] },
  "text, then a failure": { messages: ["text, fail"], turns: [{ text: answer, failure: reason }] },
};

const newTask = { text: "No such command: Monday" };
const cannotPause = limit(
  "a tool cannot pause",
  { text: "Error: agent 'remote' stopped waiting on unresolved long-running tool call(s), which AgentTool cannot resume." },
  newTask,
);
const repeatsEarlierTurn = limit("it repeats the turn before", { text: answer, question }, { text: answer + booked });
const mastraSendsNoFile = limit("it sends a file's name alone", { text: "No such command: user: [file:attachment]" });
const mastraStreamed = { "text, then a question": repeatsEarlierTurn, "a file to us": mastraSendsNoFile };
const mastraBlocking = {
  "a question": limit("the status joins the text", { text: question, question }, { text: booked }),
  "text, then a question": limit(
    "it repeats the turn before",
    { text: `${answer}\n${question}`, question },
    { text: `${answer}\n${booked}` },
  ),
  "a file to us": mastraSendsNoFile,
  "a failure": limit("the status joins the text", { text: reason, failure: reason }),
  "text, then a failure": limit("the status joins the text", { text: `${answer}\n${reason}`, failure: reason }),
};

const twice = answer + answer;

/**
 * `modes` has the limits of each way to call. `closings` has what a mode shows of streamed text under
 * each of our settings: `live` while it streams, and the rest at the end.
 */
const clients = {
  ADK: {
    command: python("adk", "clients/adk_client.py"),
    closings: {
      streamed: { default: { live: answer, text: answer }, status: { live: answer, text: answer }, none: { live: answer } },
      "as a tool": { status: { text: answer }, none: { text: words.at(-1) } },
    },
    keepsOnlyMessage: "as a tool",
    modes: {
      streamed: {},
      blocking: {
        "text, then a question": limit("an artifact hides the status", { question: answer }, { text: answer + booked }),
        "text, then a failure": limit("an artifact hides the status", { failure: answer }),
      },
      "as a tool": {
        "a question": cannotPause,
        "text, then a question": cannotPause,
        "a file from us": limit("a tool gives text", { text: answer }),
        "a file to us": limit("a tool takes text", { text: "No such command: A file" }),
        "a failure": limit("a tool gives text", { text: reason }),
        "text, then a failure": limit("a tool gives the last event", { text: reason }),
      },
    },
  },
  "Agent Framework": {
    command: python("agent-framework", "clients/agent_framework_client.py"),
    closings: {
      streamed: { default: { live: twice, text: answer }, status: { live: twice, text: answer }, none: { live: answer, text: answer } },
      blocking: { status: { text: answer }, none: { text: answer } },
    },
    modes: {
      streamed: {
        "a failure": limit("a failure is plain text", { text: reason }),
        "text, then a failure": limit("a failure is plain text", { text: answer + reason }),
      },
      blocking: {
        "text, then a question": limit("the text comes a turn late", { question }, { text: answer + booked }),
        "a failure": limit("a failure is plain text", { text: reason }),
        "text, then a failure": limit("an artifact hides the status", { text: answer }),
      },
    },
  },
  Strands: {
    command: python("strands", "clients/strands_client.py"),
    closings: { streamed: { status: { text: answer }, none: { text: words.join("\n") } } },
    keepsOnlyMessage: "streamed",
    modes: {
      streamed: {
        "a question": limit("an answer starts a new task", { question }, newTask),
        "text, then a question": limit("the status hides the text", { question }, newTask),
        "a file from us": limit("its result is text", { text: answer }),
        "text, then a failure": limit("the status hides the text", { failure: reason }),
      },
    },
  },
  Mastra: {
    command: node("clients/mastra-client.mjs"),
    closings: {
      streamed: { default: { live: twice, text: answer }, status: { live: answer, text: answer }, none: { live: answer, text: answer } },
      blocking: { status: { text: `${answer}\n${answer}` }, none: { text: answer } },
    },
    modes: {
      streamed: mastraStreamed,
      blocking: mastraBlocking,
      "streamed, in 1.0": mastraStreamed,
      "blocking, in 1.0": mastraBlocking,
    },
  },
  "assistant-ui": {
    command: node("clients/assistant-ui-client.mjs"),
    closings: { streamed: { status: { bubble: answer, text: answer }, none: { bubble: thought, text: answer } } },
    modes: {
      streamed: {
        "streamed text": limit("the bubble has the last status message", { bubble: thought, text: answer }),
        "text, then a question": repeatsEarlierTurn,
        "a file from us": limit("the bubble has the last status message", { bubble: thought, text: answer, files: [picture] }),
      },
    },
  },
};

for (const [name, { command, modes, closings, keepsOnlyMessage }] of Object.entries(clients)) {
  describe(`${name} calls us`, () => {
    let client;
    before(() => (client = start(command)));
    after(() => client.stop());

    async function converse(mode, messages, mount = "default") {
      client.writeLine(JSON.stringify({ url: `${server.url}/${mount}`, mode, messages }));
      return JSON.parse(await client.readLine());
    }
    const kept = (turns) => turns.map((seen) => tidy({ ...seen, live: undefined }));

    for (const [mode, limits] of Object.entries(modes)) {
      for (const { title, messages, turns } of withLimits(scenarios, limits)) {
        test(`${mode}: ${title}`, async () => assert.deepEqual(kept(await converse(mode, messages)), turns));
      }
    }

    for (const [mode, settings] of Object.entries(closings)) {
      for (const [closing, shown] of Object.entries(settings)) {
        test(`${mode}: text under the closing "${closing}"`, async () => {
          const [seen] = await converse(mode, ["text"], closing);
          assert.deepEqual(tidy({ ...seen, live: seen.live?.join("") }), shown);
          if (shown.live) assert.equal(seen.live[0], words[0]);
        });
      }
    }

    if (keepsOnlyMessage) {
      test(`${keepsOnlyMessage}: text, then a message (its limit: the status hides the text)`, async () => {
        assert.deepEqual(kept(await converse(keepsOnlyMessage, ["text, done"])), [{ text: "Done" }]);
      });
    }
  });
}
