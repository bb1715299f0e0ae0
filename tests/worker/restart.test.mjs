import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { describe, test } from "node:test";
import { eventually, listen, message, peer, stateOf, textOf, watch, workerFor } from "./peer.mjs";

for (const worker of ["scripted", "scripted-ts"]) {
  describe(`${worker} across SIGKILL`, { concurrency: true }, () => {
    test("finished and paused tasks read back the same, and a paused one continues", async (t) => {
      const server = await workerFor(t, worker);
      const agents = [peer(server, "/open"), peer(server, "/keyed", "alice")];
      const repeated = message("once");
      const before = [];
      for (const agent of agents) {
        const tasks = [(await agent.call("message:send", repeated)).task];
        for (const command of ["chunks 50 1 8", "fail", "auth", "ask"]) tasks.push(await agent.send(command));
        before.push({ agent, tasks, list: await agent.call("tasks") });
      }
      await server.restart();
      for (const { agent, tasks, list } of before) {
        assert.deepEqual(await agent.call("tasks"), list);
        for (const task of tasks) assert.deepEqual(await agent.get(task), task);
        assert.deepEqual((await agent.call("message:send", repeated)).task, tasks[0]);
        const done = await agent.send("blue", { taskId: tasks.at(-1).id });
        assert.deepEqual([stateOf(done), done.artifacts.map(textOf)], ["COMPLETED", ["blue"]]);
      }
    });

    test("with no request, a cut-off run fails with its output and a resumable one completes", async (t) => {
      const server = await workerFor(t, worker);
      const [alice, bob] = [peer(server, "/keyed", "alice"), peer(server, "/keyed", "bob")];
      const steps = await watch(await bob.stream("steps 12 400"));
      const chunks = await watch(await alice.stream("chunks 100000 5 8"));
      await eventually(() => chunks.chunks.length > 20 && steps.chunks.length > 1);
      await server.restart();
      assert.deepEqual(await Promise.all([chunks.ended, steps.ended]), [true, true]);
      await eventually(() => server.log.match(/run_interrupted/g)?.length === 2, 35);

      const failed = await alice.get(chunks.task);
      assert.equal(stateOf(failed), "FAILED");
      assert.match(textOf(failed.status.message), /interrupted by a restart/);
      assert.ok(textOf(failed.artifacts[0]).startsWith(chunks.chunks.join("")));
      const resumed = await bob.settled(steps.task);
      assert.equal(stateOf(resumed), "COMPLETED");
      assert.deepEqual(
        resumed.artifacts.map(({ name, parts }) => [name, parts.length]),
        Array.from({ length: 12 }, (_, index) => [`step-${index}`, 1]),
      );
    });

    test("a receiver that is down across a restart gets every event, and the final state", async (t) => {
      let isUp = false;
      let refusals = 0;
      const received = [];
      const port = await listen(t, async (request, response) => {
        if (!isUp) return void ((refusals += 1), request.destroy());
        received.push({ token: request.headers["x-a2a-notification-token"], ...(await json(request)) });
        response.end();
      });
      const server = await workerFor(t, worker);
      const taskPushNotificationConfig = { url: `http://127.0.0.1:${port}/`, token: "secret" };
      await peer(server, "/open").send("chunks 5 10 1", {}, { taskPushNotificationConfig });
      await eventually(() => refusals >= 2);
      await server.kill();
      isUp = true;
      await server.start();
      await eventually(() => received.length === 3);
      assert.deepEqual(
        received.map(({ token, statusUpdate, artifactUpdate }) => [
          token,
          statusUpdate ? stateOf(statusUpdate) : textOf(artifactUpdate.artifact),
        ]),
        [["secret", "WORKING"], ["secret", "01234"], ["secret", "COMPLETED"]],
      );
    });
  });
}
