// The chat agent on workerd, where a cancel has a real connection to close. src/chat.rs has the rest.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { after, before, describe, test } from "node:test";
import { connect, textOf } from "a2a-edge";
import { startWorkerd } from "../support/workerd.mjs";
import { reaches, start, statusText, until } from "./support.mjs";

const model = createServer().listen(0, "127.0.0.1");
await once(model, "listening");
after(() => model.close().closeAllConnections());
const url = `http://127.0.0.1:${model.address().port}`;

for (const [name, settings, event, read] of [
  [
    "an OpenAI-compatible endpoint",
    { TEST_MODEL_URL: url },
    (content) => ({ choices: [{ delta: { content } }] }),
    (_, body) => [body.model, body.messages],
  ],
  [
    "the Workers AI binding",
    { TEST_MODEL_URL: "", TEST_WORKERS_AI_URL: url },
    (response) => ({ response }),
    (request, body) => [request.headers["cf-consn-model-id"], body.inputs.messages],
  ],
]) {
  let server, agent;

  /** Sends a message, and gives the model's side of it. */
  async function ask(text) {
    const [[request, response], id] = await Promise.all([once(model, "request"), start(agent, text)]);
    const say = async (token) => {
      if (!response.headersSent) response.setHeader("Content-Type", "text/event-stream");
      response.write(`data: ${JSON.stringify(event(token))}\n\n`);
      await until(async () => textOf(await agent.getTask(id)).endsWith(token));
    };
    return { id, response, say, asked: read(request, await json(request)) };
  }

  describe(name, () => {
    before(async () => {
      Object.assign(process.env, { TEST_MODEL: "tiny", ...settings });
      server = await startWorkerd("agent");
      agent = await connect(`${server.url}/chat`, { auth: "chat-key" });
    });
    after(() => server.stop());

    test("has each token passed on before the next", async () => {
      const { id, response, say, asked } = await ask("Hi");
      assert.deepEqual(asked, ["tiny", [{ role: "user", content: "Hi" }]]);
      await say("Hello, ");
      await say("Ada");
      response.end("data: [DONE]\n\n");
      assert.equal(textOf(await reaches(agent, id, "COMPLETED")), "Hello, Ada");
    });

    for (const when of ["before", "during"]) {
      test(`is hung up on at a cancel ${when} its answer`, async () => {
        const { id, response, say } = await ask("Hi");
        if (when === "during") await say("Hel");
        await Promise.all([once(response, "close"), agent.cancelTask(id)]);
        assert.equal(response.writableEnded, false);
      });
    }

    test("fails the task when its stream is cut, keeping what came", async () => {
      const { id, response, say } = await ask("Hi");
      await say("Hel");
      response.destroy();
      const task = await reaches(agent, id, "FAILED");
      assert.deepEqual([textOf(task.artifacts[0]), statusText(task)], ["Hel", "The model's answer was cut off."]);
    });

    test("is asked again after a 429", async () => {
      const { id, response } = await ask("Hi");
      response.writeHead(429, { "Retry-After": "0" }).end();
      const [, again] = await once(model, "request");
      again.end(`data: ${JSON.stringify(event("At last"))}\n\ndata: [DONE]\n\n`);
      assert.equal(textOf(await reaches(agent, id, "COMPLETED")), "At last");
    });
  });
}
