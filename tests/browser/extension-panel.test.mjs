// What the panel shows and keeps, and that it serves those who use no mouse or no sight.
import assert from "node:assert/strict";
import { test } from "node:test";
import express from "express";
import { append, artifact, message, set, status, task } from "../package/support/mock-agent.mjs";
import { assertAccessible, tabTo } from "./accessibility.mjs";
import { button, lastTurn, messageField, output, reaches, send } from "./chat.mjs";
import { addAgent } from "./extension.mjs";
import { agree, choose, entry, picker, savedAgents, useExtension } from "./panel.mjs";
import { startSite } from "./site.mjs";

const NARROW = { viewport: { width: 320, height: 640 } };

const world = useExtension();

/** An agent with a cacheable card. It answers a message with the events that `scripts` has under its text. */
function serveAgent({ app, url }, mount, card, scripts = {}) {
  const supportedInterfaces = [{ url: `${url}/${mount}`, protocolBinding: "HTTP+JSON", protocolVersion: "1.0" }];
  app.get(`/${mount}/.well-known/agent-card.json`, (_request, response) =>
    response.set("Cache-Control", "max-age=3600").json({ supportedInterfaces, capabilities: { streaming: true }, ...card }),
  );
  app.post(`/${mount}/message\\:stream`, express.json({ type: "*/*" }), ({ body }, response) => {
    const events = scripts[body.message.parts[0].text] ?? [{ message: message("Hello") }];
    response.type("text/event-stream").end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  });
  return `${url}/${mount}`;
}

test("nothing that was typed or saved goes without being asked for", async (t) => {
  const [open, keyed] = [world.agent("open"), world.agent("keyed")];
  const { panel, clickMenu, open: openTab } = await world.open(t, [open, keyed]);
  const host = new URL(open).host;

  await t.test("agents of one name are told apart", async () => {
    const options = await picker(panel).getByRole("option").allTextContents();
    assert.deepEqual(options, [`New with Scripted (${host}/open)`, `New with Scripted (${host}/keyed)`]);
  });

  await t.test("a draft stays with its conversation, also over a reload", async () => {
    await send(panel, "ask");
    await reaches(panel, "Needs input");
    await messageField(panel).fill("for the first agent");
    world.site.app.get("/note", (_request, response) => response.send("<p>High water"));
    await clickMenu(await openTab(`${world.site.url}/note`), "page", keyed);
    await lastTurn(panel).getByText("The message was refused").waitFor();
    assert.equal(await messageField(panel).inputValue(), "");
    await panel.reload();
    await choose(panel, /^Draft/);
    await reaches(panel, "Needs input");
    assert.equal(await messageField(panel).inputValue(), "for the first agent");
  });

  await t.test("a dropped file does not replace the panel", async () => {
    const wasLeftToBrowser = await lastTurn(panel).evaluate((turn) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["x"], "notes.txt"));
      return turn.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    });
    assert.equal(wasLeftToBrowser, false);
    await panel.getByRole("alert").getByText("The file was not attached").waitFor();
  });

  await t.test("a half-typed sign-in outlasts a look at the chat", async () => {
    await button(panel, "Agents").click();
    await entry(panel, keyed).getByText("Not signed in").click();
    await entry(panel, keyed).getByLabel("Token", { exact: true }).fill("alice-");
    await button(panel, "Done").click();
    await button(panel, "Agents").click();
    assert.equal(await entry(panel, keyed).getByLabel("Token", { exact: true }).inputValue(), "alice-");
  });

  await t.test("a double click removes nothing, and agreeing removes one agent", async () => {
    const remove = entry(panel, open).getByRole("button", { name: /^Remove/ });
    await remove.dblclick();
    await panel.getByRole("dialog").getByText("This deletes 1 conversation.").waitFor();
    await agree(panel, "Keep");
    assert.equal((await savedAgents(panel)).length, 2);
    await remove.click();
    await button(panel.getByRole("dialog"), "Remove").dblclick();
    await entry(panel, open).waitFor({ state: "detached" });
    assert.deepEqual((await savedAgents(panel)).map(({ address }) => address), [keyed]);
  });
});

test("what is shown is what the agent is and what it said", async (t) => {
  const site = await startSite();
  t.after(site.stop);
  const card = { name: "Tides" };
  const working = (text, messageId) => ({ statusUpdate: { taskId: "t", status: { state: "TASK_STATE_WORKING", message: message(text, messageId) } } });
  const thought = { text: "Let me think", metadata: { adk_thought: true } };
  const address = serveAgent(site, "tides", card, {
    repeated: [task("WORKING"), set(artifact("a", "Lis")), append(artifact("a", "bon")), status("COMPLETED", "Lisbon")],
    "while working": [task("WORKING"), working("Lisbon", "w"), status("COMPLETED")],
    "after thought": [task("WORKING"), set({ artifactId: "a", parts: [thought, { text: "Lisbon" }] }), status("COMPLETED")],
    progress: [task("WORKING"), working("Reading **tables**", "w"), { message: message("Half way", "h") }, set(artifact("a", "Lisbon")), status("COMPLETED")],
  });
  const { panel } = await world.open(t, [address], NARROW);

  async function ask(text) {
    await choose(panel, /^New with/);
    await send(panel, text);
    await reaches(panel, "Completed");
    await button(panel, "Cancel task").waitFor({ state: "detached" });
    return lastTurn(panel).locator(".answer").innerText();
  }

  await t.test("the answer is shown once, apart from reasoning and progress", async () => {
    for (const text of ["repeated", "while working", "after thought"]) {
      const shown = await ask(text);
      assert.equal(shown.match(/Lisbon/g)?.length, 1, `${text}: ${shown}`);
      assert.doesNotMatch(shown, /think\s*Lisbon/);
    }
    assert.match(await ask("progress"), /Reading tables[^]*Half way[^]*Lisbon/);
    assert.equal(await lastTurn(panel).locator("strong").innerText(), "tables");
  });

  await t.test("an edited card is read again, and a long name fits a narrow panel", async () => {
    card.name = "Tides".repeat(30);
    await ask("repeated");
    await picker(panel).getByRole("option", { name: `New with ${card.name}` }).waitFor({ state: "attached" });
    for (const view of ["Agents", "Done"]) {
      await button(panel, view).click();
      assert.equal(await panel.evaluate(() => document.documentElement.scrollWidth), NARROW.viewport.width);
    }
  });

  await t.test("an address that gives no agent says why", async () => {
    site.app.get("/page{*rest}", (_request, response) => response.send("<!doctype html><title>Home</title>"));
    await button(panel, "Agents").click();
    const alert = panel.getByRole("alert");
    async function isRefused(typed, reason) {
      await addAgent(panel, typed);
      await alert.getByText(reason).waitFor();
      assert.doesNotMatch(await alert.innerText(), /CORS|Failed to construct/);
    }
    await isRefused("  ", "Enter the agent's address");
    await isRefused("127.0.0.1:99999", "is not a port");
    await isRefused(`${site.url}/page`, "web page");
    await isRefused(`${site.url}/mistyped`, "No agent card at");
    site.stop();
    await isRefused(address, "NETWORK");
  });
});

test("every view passes axe in both themes, and the main path needs only the keyboard", async (t) => {
  const { panel } = await world.open(t, [], NARROW);
  const { keyboard } = panel;
  async function press(target, key = "Enter") {
    await tabTo(panel, target);
    await keyboard.press(key);
  }
  async function enter(field, text) {
    await tabTo(panel, field);
    await keyboard.type(text);
    await keyboard.press("Enter");
  }
  const hasFocus = (target) => target.and(panel.locator(":focus")).waitFor();

  await panel.getByRole("heading", { name: "Add an agent" }).waitFor();
  await assertAccessible(panel);
  await enter(panel.getByRole("textbox", { name: "Agent address" }), world.agent("keyed"));
  await press(panel.getByText("Not signed in"));
  await enter(panel.getByLabel("Token", { exact: true }), "wrong-key");
  await panel.getByRole("alert").waitFor();
  await assertAccessible(panel);
  await keyboard.press("ControlOrMeta+A");
  await enter(panel.getByLabel("Token", { exact: true }), "alice-key");
  await button(panel, "Sign out").waitFor();
  await press(button(panel, "Done"));
  await assertAccessible(panel);

  await enter(messageField(panel), "ask");
  await reaches(panel, "Needs input");
  await enter(messageField(panel), "Lisbon");
  await reaches(panel, "Completed");
  assert.equal(await output(panel).innerText(), "Lisbon");
  await assertAccessible(panel);

  await press(button(panel, "Delete this conversation"));
  await hasFocus(button(panel, "Keep"));
  await assertAccessible(panel);
  await keyboard.press("Escape");
  await hasFocus(button(panel, "Delete this conversation"));
  await keyboard.press("Enter");
  await press(button(panel, "Delete"));
  await hasFocus(messageField(panel));
  assert.equal(await picker(panel).getByRole("option").count(), 1);
});
