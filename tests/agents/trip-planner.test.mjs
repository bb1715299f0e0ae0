import assert from "node:assert/strict";
import { globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { connect, textOf } from "a2a-edge";
import { root } from "../support/workerd.mjs";
import { startDev } from "./dev-server.mjs";
import { reaches, start, stateOf, statusText, until } from "./support.mjs";

/** The hotel agent has no address from outside, so its tasks are counted where they are stored. */
function storedTasks(state, worker) {
  let count = 0;
  for (const file of globSync(join(state, `v3/do/${worker}-A2aTasks/*.sqlite`))) {
    using database = new DatabaseSync(file);
    if (database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'tasks'").get()) {
      count += database.prepare("SELECT count(*) AS count FROM tasks").get().count;
    }
  }
  return count;
}

test("make trip-planner plans a trip through a question and a kill, with one task at each agent", async (context) => {
  const state = mkdtempSync(join(tmpdir(), "a2a-edge-trip-"));
  const serve = () => startDev(["make", "trip-planner", "PORT=0", `STATE=${state}`], { cwd: root });
  let server = await serve();
  context.after(async () => {
    await server.kill();
    rmSync(state, { recursive: true, force: true });
  });

  let planner = await connect(server.url);
  const { task } = await planner.send("A weekend in Lisbon");
  assert.deepEqual([stateOf(task), statusText(task)], ["INPUT_REQUIRED", "What is the most that you would pay for a night, in euros?"]);
  await start(planner, "About 150", { taskId: task.id });
  // The forecast takes six seconds, so the planner still waits for it.
  await until(async () => (await planner.getTask(task.id)).history.some((said) => textOf(said) === "Searching for hotels up to €150."));
  await server.kill();

  server = await serve();
  planner = await connect(server.url);
  const { artifacts: [plan, details] } = await reaches(planner, task.id, "COMPLETED");
  assert.match(server.log(), new RegExp(`run_interrupted.*${task.id}`));
  assert.equal(
    textOf(plan),
    `## Weather

Sample data for Lisbon, not a real forecast.

- Day 1: sunny, 24 °C
- Day 2: sunny, 26 °C
- Day 3: windy, 21 °C

## Hotels

Sample data, not real hotels.

- Sample Tram Hostel: €45 a night
- Sample Tile House: €120 a night

`,
  );
  assert.deepEqual(details.parts.map(({ data }) => [data.sample, (data.days ?? data.hotels).length]), [[true, 3], [true, 2]]);
  await server.kill();
  // The planner's own task and the weather agent's, and then the hotel agent's.
  assert.deepEqual([storedTasks(state, "trip-planner"), storedTasks(state, "trip-hotels")], [2, 1]);
});
