// The operator's page and command, on real local D1. `make test-operator` runs it with 100 tasks for each caller.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { Operator } from "a2a-edge/operator";
import { reaches, start, until } from "../agents/support.mjs";
import { assertAccessible } from "../browser/accessibility.mjs";
import { button } from "../browser/chat.mjs";
import { PHONE, downloaded, everything, showPane, useInspector } from "../browser/inspector.mjs";
import { cli, jsonLines } from "../package/support/cli.mjs";
import { OPERATOR_KEY, STAFF_KEY, startShop } from "./shop.mjs";

const CALLERS = 200;
const TASKS_EACH = Number(process.env.TASKS_EACH ?? 3);

const world = useInspector(startShop);

const rowsOf = (page) => page.getByRole("table").locator("tbody tr");
const panel = (page) => page.getByRole("region", { name: "Task", exact: true });
const says = (scope, text) => scope.getByRole("status").getByText(text, { exact: true }).waitFor();
const operate = (words, { mount = "shop", key = OPERATOR_KEY, input } = {}) =>
  cli(["operate", world.agent(mount), ...words], { env: { A2A_OPERATOR_KEY: key }, input });

async function submitKey(page, key) {
  await page.getByLabel("Operator's key").fill(key);
  await button(page, "Sign in").click();
}

async function openSignIn(t, { mount = "shop", query, ...options } = {}) {
  const page = await world.open(t, undefined, options);
  await page.goto(`${world.site.url}/inspector/operator.html?${new URLSearchParams({ agent: world.agent(mount), ...query })}`);
  return page;
}

async function openConsole(t, options) {
  const page = await openSignIn(t, options);
  await submitKey(page, OPERATOR_KEY);
  await button(page, "Sign out").waitFor();
  return page;
}

test(`among ${CALLERS * TASKS_EACH} tasks of ${CALLERS} callers, the page finds the failed one, reads its cause and erases its caller`, async (t) => {
  const shop = world.server;
  const unlucky = await shop.as("caller-137");
  // First, so that it is on the last page of an unfiltered list.
  const { task } = await unlucky.send("refund");
  assert.doesNotMatch(JSON.stringify(task), /bank/);
  for (let number = 0; number < CALLERS; number += 1) await shop.order(`caller-${number}`, TASKS_EACH - (number === 137));
  await shop.hasRows(CALLERS * TASKS_EACH, "phase IN ('completed', 'failed')");

  const page = await world.open(t, world.agent("shop"));
  await showPane(page, "Tasks");
  await page.getByRole("link", { name: "sign in as an operator" }).click();
  await page.getByLabel("Operator's key").waitFor();
  await assertAccessible(page);
  await submitKey(page, ` ${OPERATOR_KEY} `);
  await says(page, "50 tasks on this page");
  const firstPage = await rowsOf(page).getByRole("link").allInnerTexts();
  await button(page, "Older").click();
  await until(async () => (await rowsOf(page).getByRole("link").allInnerTexts()).every((id) => !firstPage.includes(id)));

  await page.getByLabel("Phase").selectOption("Failed");
  await button(page, "Find").click();
  await says(page, "1 task");
  await rowsOf(page).filter({ hasText: "caller-137" }).getByRole("link").click();
  await page.reload();
  assert.match(await panel(page).getByRole("region", { name: "Cause" }).innerText(), /the bank said <b>no<\/b>/);
  const steps = panel(page).getByRole("list", { name: "Steps and events" }).locator("> li");
  assert.deepEqual(await steps.locator(".badge").allInnerTexts(), ["Finished", "Failed"]);
  assert.match(await steps.last().innerText(), /pay back.*next try after.*the bank said.*the bank said/s);
  assert.equal(await page.getByLabel("Phase").inputValue(), "failed");
  await assertAccessible(page);

  const { name, bytes } = await downloaded(page, button(panel(page), "Export"));
  const exported = jsonLines({ stdout: String(bytes) }).filter((line) => line.task);
  assert.deepEqual([name, exported.length], ["caller-137.jsonl", TASKS_EACH]);

  await button(panel(page), "Erase…").dblclick();
  await page.getByRole("dialog", { name: "Erase caller-137?" }).waitFor();
  await button(page, "Keep").click();
  assert.equal((await unlucky.listTasks()).totalSize, TASKS_EACH);
  await button(panel(page), "Erase…").click();
  await button(page, "Erase").click();
  await says(panel(page), "Erased caller-137.");
  await says(page, "No tasks");
  await panel(page).getByText("This task has been deleted.").waitFor();
  assert.equal((await unlucky.listTasks()).totalSize, 0);
  assert.deepEqual([await shop.rows("caller = 'caller-137'"), await shop.rows("true")], [0, (CALLERS - 1) * TASKS_EACH]);
  assert.match(shop.log, /"event":"operator".*olga|olga.*"event":"operator"/);

  await button(page, "Sign out").click();
  await page.getByLabel("Operator's key").waitFor();
  assert.doesNotMatch((await everything(page)) + page.url(), /operators-key|caller-137|failed/);
});

test("no caller's credential opens the operator's API, by any route, the page or the command", async (t) => {
  const owner = await world.server.as("olga");
  const { id } = (await owner.send("ask")).task;
  const routes = ["GET /tasks?", `GET /tasks/${id}?`, `POST /tasks/${id}:cancel?`, `POST /tasks/${id}:sendEvent?name=x&`, "GET /export?", "POST /erase?"];
  const credentials = [{}, { Authorization: "Bearer as:olga" }, { "X-Key": STAFF_KEY }, { Authorization: `Bearer ${STAFF_KEY}` }];
  for (const headers of credentials) {
    assert.equal((await fetch(`${world.agent("shop")}/a2a/tasks?contextId=c`, { headers: { ...headers, "A2A-Version": "1.0" } })).ok, headers !== credentials[3]);
    for (const [method, path] of routes.map((route) => route.split(" "))) {
      const response = await fetch(`${world.agent("shop")}/a2a/edge/operator${path}caller=olga`, { method, headers });
      assert.equal(response.status, 401, `${method} ${path} with ${JSON.stringify(headers)}`);
    }
  }
  await reaches(owner, id, "INPUT_REQUIRED");

  const page = await openSignIn(t);
  await submitKey(page, "as:olga");
  await page.getByRole("alert").getByText("UNAUTHENTICATED").waitFor();
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /olga/);
  assert.equal((await operate([], { key: STAFF_KEY })).code, 4);
  const closed = await operate([], { mount: "closed" });
  assert.deepEqual([closed.stdout, closed.code === 0], ["", false]);
});

test("at phone width, the page sends a sleeping task its event, and cancels another", async (t) => {
  const caller = `<i>${"long".repeat(30)}&phase=failed`;
  const agent = await world.server.as(caller);
  const [paused, waiting] = [(await agent.send("ask")).task.id, await start(agent, "ship")];
  await world.server.hasRows(2, "caller = ? AND phase IN ('sleeping', 'paused')", caller);
  const page = await openConsole(t, PHONE);
  const assertFits = async () => assert.deepEqual(await page.locator("html, main > section").evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).length), 0);
  await page.getByLabel("Caller").fill(` ${caller} `);
  await page.keyboard.press("Enter");
  await says(page, "2 tasks");
  await assertFits();
  await assertAccessible(page);

  await rowsOf(page).filter({ hasText: "Sleeping" }).getByRole("link").click();
  assert.equal(await panel(page).getByLabel("Event", { exact: true }).inputValue(), "shipped");
  await assertFits();
  await assertAccessible(page);
  await panel(page).getByLabel("Its data").fill("{by: air}");
  await button(page, "Send the event").click();
  await panel(page).getByRole("alert").getByText("JSON").waitFor();
  await panel(page).getByLabel("Its data").fill('{"by": "air"}');
  await button(page, "Send the event").click();
  await panel(page).locator(".facts").getByText("Completed").waitFor();
  assert.deepEqual((await agent.getTask(waiting)).artifacts[0].parts, [{ data: { by: "air" } }]);

  await button(page, "Close").click();
  await rowsOf(page).filter({ hasText: "Paused" }).getByRole("link").click();
  await button(page, "Cancel…").click();
  await button(page, "Cancel the task").click();
  await says(panel(page), "The task is canceled.");
  await reaches(agent, paused, "CANCELED");
  await page.goBack();
  await page.getByLabel("For at least").selectOption("1 hour");
  await button(page, "Find").click();
  await says(page, "No tasks");
});

test("erasing from a task leaves others of the same name, and the anonymous caller's tasks", async (t) => {
  const identities = [{ name: "sam" }, { name: "sam", issuer: "https://one.example" }, { name: "sam", issuer: "https://two.example", tenants: ["acme"] }, undefined];
  const agents = await Promise.all(identities.map((identity) => world.server.as(identity)));
  const ids = await Promise.all(agents.map(async (agent) => (await agent.send("order")).task.id));
  await world.server.hasRows(4, "id IN (?, ?, ?, ?)", ...ids);
  const left = () => Promise.all(agents.map((agent, index) => agent.getTask(ids[index]).then(() => 1, () => 0)));
  const page = await openConsole(t);
  for (const [index, name] of ["sam", "sam (https://one.example)", "sam (https://two.example) in acme", "anonymous callers"].entries()) {
    await page.getByLabel("Open task by id").fill(ids[index]);
    await button(page, "Find").click();
    await button(panel(page).getByRole("group", { name: `All that is stored for ${name}`, exact: true }), "Erase…").click();
    await button(page, "Erase").click();
    const report = await panel(page).getByRole("status").getByText(`Erased ${name}.`).innerText();
    assert.equal(report.includes("There are still tasks of sam (https://"), index === 0);
    assert.deepEqual(await left(), ids.map((_, at) => Number(at > index)));
  }
});

test("with no view, the page says so, and opens a task of a caller that it is given", async (t) => {
  const { id } = (await (await world.server.as("vera", "viewless")).send("refund")).task;
  const page = await openConsole(t, { mount: "viewless", query: { caller: "vera", task: id } });
  await page.getByRole("alert").getByText(/view/).waitFor();
  await panel(page).getByRole("region", { name: "Cause" }).getByText("the bank said").waitFor();
});

test("the command lists, shows, sends an event and cancels", async () => {
  const agent = await world.server.as("carl");
  const [failed, paused, waiting] = [(await agent.send("refund")).task.id, (await agent.send("ask")).task.id, await start(agent, "ship")];
  await world.server.hasRows(3, "caller = 'carl' AND phase != 'running'");

  assert.match((await operate(["--caller", "carl", "--phase", "Failed"])).stdout, new RegExp(`^${failed}\tfailed\t\\S+\tcarl\n$`));
  const many = await operate(["list", "--limit", "450", "--json"]);
  assert.equal(new Set(jsonLines(many).map(({ id }) => id)).size, 450);
  assert.match(many.stderr, /There are more/);
  assert.deepEqual(await operate(["--for", "2h"]), { code: 0, stdout: "", stderr: "No tasks match.\n" });
  assert.match((await operate(["show", failed])).stdout, /: failed\nCaller: carl\n.*Cause\n {2}.*the bank said.*look up \(step, turn \d\): finished.*pay back.*next try at/s);

  assert.equal((await operate(["event", waiting, "shipped", "[1]", "--id", "once"])).code, 0);
  assert.deepEqual((await reaches(agent, waiting, "COMPLETED")).artifacts[0].parts, [{ data: [1] }]);
  assert.match((await operate(["cancel", paused])).stderr, /canceled/);
  await reaches(agent, paused, "CANCELED");
  const refused = await operate(["cancel", failed]);
  assert.deepEqual([refused.code, /TASK_NOT_CANCELABLE/.test(refused.stderr)], [5, true]);
});

test("a script sends a value as an event's data, and an aborted call changes nothing", async () => {
  const [agent, address] = [await world.server.as("sam"), world.agent("shop")];
  const operator = new Operator(await connect(address), { address, key: OPERATOR_KEY });
  const waiting = await start(agent, "ship");
  const aborted = { caller: "sam", signal: AbortSignal.abort("stopped") };
  for (const call of [() => operator.cancel(waiting, aborted), () => operator.sendEvent(waiting, "shipped", 0, aborted), () => operator.erase(aborted)]) {
    await assert.rejects(call, (reason) => reason === "stopped");
  }
  await operator.sendEvent(waiting, "shipped", { by: "air" }, { caller: "sam", id: "once" });
  assert.deepEqual((await reaches(agent, waiting, "COMPLETED")).artifacts[0].parts, [{ data: { by: "air" } }]);
});

test("the command exports a caller, and erases one only when it is confirmed", async () => {
  await world.server.order("erin", 3);
  const count = async () => (await (await world.server.as("erin")).listTasks()).totalSize;
  assert.equal(jsonLines(await operate(["export", "--caller", "erin"])).filter((line) => line.task).length, 3);
  for (const input of ["", "y\n"]) assert.equal((await operate(["erase", "--caller", "erin"], { input })).code, 2);
  assert.equal(await count(), 3);
  assert.equal((await operate(["erase", "--caller", "erin"], { input: "erin\n" })).code, 0);
  assert.equal(await count(), 0);
  await world.server.order("erin", 1);
  assert.equal((await operate(["erase", "--caller", "erin", "--yes"])).code, 0);
  assert.equal(await count(), 0);
});

test("the command names what is wrong with its line", async () => {
  const lines = [
    [["erase", "--yes"], /needs --caller/],
    [["erase", "--yes", "--caller", "erin", "--tenant", ""], /--tenant is empty/],
    [["erase", "--caller", "erin", "--phase", "failed"], /--phase does not go with erase/],
    [["--for", "5"], /such as 90s/],
    [["--phase", "working"], /one of running, sleeping/],
    [["show"], /show ID/],
    [["purge"], /no action "purge"/],
    [[], /Set A2A_OPERATOR_KEY/, { key: "" }],
  ];
  for (const [words, problem, options] of lines) {
    const { code, stderr } = await operate(words, options);
    assert.match(stderr, problem);
    assert.equal(code, 2);
  }
});

test("the key goes to no other origin than the one that was typed", async () => {
  const stub = world.stub();
  stub.card.supportedInterfaces = [stub.endpoint({ url: `${world.agent("shop")}/a2a` })];
  const { stdout, stderr } = await cli(["operate", stub.address], { env: { A2A_OPERATOR_KEY: OPERATOR_KEY } });
  assert.deepEqual([stdout, /which the card names/.test(stderr)], ["", true]);
});
