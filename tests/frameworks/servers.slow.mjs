// Our client calls each framework's server. What its user sees must be whole, once and in order.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { connect, reasoningOf, textOf, textPieces } from "a2a-edge";
import { cli } from "../package/support/cli.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { answer, booked, brokenOff, limit, picture, question, reason, receipt, thought, withLimits, words } from "./expecting.mjs";
import { faces } from "./faces.mjs";
import { node, python, start } from "./processes.mjs";

const worker = await startWorkerd("frameworks");
after(() => worker.stop());
const delegating = await connect(`${worker.url}/delegating`);

const done = (text) => ({ state: "COMPLETED", text });
const paused = (text) => ({ state: "INPUT_REQUIRED", text });
const failed = (...texts) => ({ state: "FAILED", text: texts.join("\n\n") });

/** The model fails after two words, which only some servers have passed on by then. */
const scenariosFor = ({ failsAfterText }) => ({
  "streamed text": { messages: ["text"], turns: [done(answer)] },
  "a question": { messages: ["ask", "Monday"], turns: [paused(question), done(booked)] },
  "a file from it": { messages: ["draw"], turns: [{ ...done(answer), files: [picture] }] },
  "a file to it": { messages: [["text", picture]], turns: [done(receipt)] },
  "a failure": { messages: ["fail"], turns: [failsAfterText ? failed(brokenOff, reason) : failed(reason)] },
});

const cannotPause = limit("it cannot pause", done(question), done(booked));
const givesNoFile = limit("it gives no files", done(answer));
const takesNoFile = limit("it drops files", done(answer));
const adkLimits = { "a failure": limit("a stock reason", failed("Agent execution failed.")) };
const strandsQuestion = paused(`Agent requires input:\n- day: ${question}`);

/** Strands takes an answer only as data that names its question. */
function interruptResponse(response, task) {
  const [{ interruptId }] = task.status.message.parts[1].data.interrupts;
  return { data: { interruptResponse: { interruptId, response } } };
}

/**
 * `limits` hold for every face, and `streamed` and `blocking` for those that call in that way.
 * `tokens` says that the model's words come one by one, and `reasons` that its reasoning comes too.
 */
const servers = {
  ADK: { command: python("adk", "servers/adk_server.py"), reasons: true, limits: adkLimits },
  "ADK, streaming": { command: python("adk", "servers/adk_server.py", "tokens"), tokens: true, reasons: true, limits: adkLimits },
  LangGraph: {
    command: python("langgraph", "servers/langgraph_server.py"),
    tokens: true,
    limits: { "a file to it": limit("it refuses a file of 1.0", { error: "CONTENT_TYPE_NOT_SUPPORTED" }) },
    blocking: { "a failure": limit("a stock reason", failed("Error executing assistant: RuntimeError")) },
  },
  "LangGraph, called in 0.3": {
    command: python("langgraph", "servers/langgraph_server.py"),
    async connect(url) {
      const { card } = await connect(url);
      return connect({ ...card, supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "0.3" }] });
    },
    tokens: true,
    blocking: { "a failure": limit("a stock reason", failed("Error executing assistant: RuntimeError")) },
  },
  "Agent Framework": {
    command: python("agent-framework", "servers/agent_framework_server.py"),
    limits: { "a question": cannotPause, "a file to it": takesNoFile },
  },
  "Agent Framework, streaming": {
    command: python("agent-framework", "servers/agent_framework_server.py", "tokens"),
    tokens: true,
    failsAfterText: true,
    limits: { "a question": cannotPause, "a file to it": takesNoFile },
  },
  fasta2a: {
    command: python("fasta2a", "servers/fasta2a_server.py"),
    tokens: true,
    limits: { "a question": cannotPause, "a file from it": givesNoFile },
    streamed: { "a failure": limit("no reason", failed(brokenOff)) },
    blocking: { "a failure": limit("no reason", { state: "FAILED" }) },
  },
  Strands: {
    command: python("strands", "servers/strands_server.py"),
    answerWith: interruptResponse,
    tokens: true,
    limits: {
      "streamed text": limit("it adds a line break", done(`${answer}\n`)),
      "a question": limit("its own wording", strandsQuestion, done(`${booked}\n`)),
      "a file from it": limit("it gives no files", done(`${answer}\n`)),
      "a file to it": limit("it adds a line break", done(`${receipt}\n`)),
      "a failure": limit("a stock reason", failed("Agent execution failed")),
    },
  },
  "Strands, compliant": {
    command: python("strands", "servers/strands_server.py", "compliant"),
    answerWith: interruptResponse,
    tokens: true,
    limits: {
      "a question": limit("its own wording", strandsQuestion, done(booked)),
      "a file from it": givesNoFile,
      "a failure": limit("a stock reason", failed(brokenOff, "Agent execution failed")),
    },
  },
  Mastra: {
    command: node("servers/mastra-server.mjs"),
    tokens: true,
    limits: { "a file from it": givesNoFile },
    streamed: { "a failure": limit("its own wording", failed(`Handler failed: ${reason}`)) },
    blocking: { "a failure": limit("an error, with no task", { error: "INTERNAL_ERROR" }) },
  },
};

for (const [name, server] of Object.entries(servers)) {
  describe(`we call ${name}`, () => {
    let framework, url, agent;
    before(async () => {
      framework = start(server.command);
      url = await framework.readLine();
      agent = await (server.connect ?? connect)(url);
    });
    after(() => framework.stop());

    for (const [face, { calls, converse }] of Object.entries(faces)) {
      for (const { title, messages, turns } of withLimits(scenariosFor(server), { ...server.limits, ...server[calls] })) {
        test(`${face}: ${title}`, async () => assert.deepEqual(await converse(agent, messages, server.answerWith), turns));
      }
    }

    if (!server.connect) {
      test("the command line prints the answer once", async () => {
        const { code, stdout } = await cli(["send", url, "text"]);
        assert.deepEqual([code, stdout], [0, `${answer}\n`]);
      });

      // A question is tried where the server can pause, and takes its answer as plain text.
      const delegated = ["streamed text", ...(server.limits?.["a question"] ? [] : ["a question"])];
      for (const { name, title, messages: [command, ...rest], turns } of withLimits(scenariosFor(server), server.limits)) {
        if (!delegated.includes(name)) continue;
        test(`our agent delegates: ${title}`, async () => {
          assert.deepEqual(await faces.Conversation.converse(delegating, [`${url} ${command}`, ...rest]), turns);
        });
      }
    }

    if (server.tokens) {
      test("words are shown as they come, and none is taken back", async () => {
        const pieces = await Array.fromAsync(textPieces(agent.stream("text"), { live: true }));
        assert.equal(pieces.map(({ text }) => text).join("").trimEnd(), answer);
        assert.equal(pieces[0].text, words[0]);
        assert.ok(!pieces.some(({ replace }) => replace));
      });
    }

    if (server.answerWith) {
      test("a question (its limit: it refuses an answer in plain text)", async () => {
        assert.deepEqual(await faces.send.converse(agent, ["ask", "Monday"]), [strandsQuestion, { error: "INVALID_PARAMS" }]);
      });
    }

    if (server.reasons) {
      test("reasoning is kept apart", async () => {
        const { task } = await agent.send("text");
        assert.deepEqual([reasoningOf(task), textOf(task)], [thought, answer]);
      });
    }
  });
}
