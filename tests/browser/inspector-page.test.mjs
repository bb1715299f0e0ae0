import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { button, messageField, reaches, send, signIn } from "./chat.mjs";
import { enterAddress, useInspector } from "./inspector.mjs";

const world = useInspector();

/** Serves a changed copy of a scripted agent's card from the site, and gives its address. */
async function serveCard(name, mount, changes) {
  const { card } = await connect(world.agent(mount));
  world.site.app.get(`/${name}.json`, (_request, response) => response.json({ ...card, ...changes }));
  return `${world.site.url}/${name}.json`;
}

test("as a static site it asks for an address, explains a wrong one, and connects to a right one", async (t) => {
  const page = await world.open(t);
  await page.getByRole("heading", { name: "Inspect any A2A agent" }).waitFor();
  await enterAddress(page, `${world.site.url}/nothing`);
  await page.getByRole("alert").getByText("No agent card at").waitFor();

  await enterAddress(page, world.agent("open").replace("http://", ""));
  const { card } = await connect(world.agent("open"));
  await page.getByRole("tabpanel").getByRole("heading", { name: card.name }).first().waitFor();
  await page.getByText("Unsigned").waitFor();
  assert.equal(await page.getByRole("list", { name: "Warnings" }).count(), 0);

  await page.goBack();
  await page.getByRole("alert").getByText("No agent card at").waitFor();
});

test("a card's faults are warnings, its text stays text, and its examples fill the message", async (t) => {
  const name = "<img src=/beacon/name>";
  const skill = { id: "twin", name: "Twin", description: "Replies.", tags: ["twin"] };
  const address = await serveCard("faulty", "open", {
    name,
    description: "",
    iconUrl: `${world.site.url}/beacon/icon`,
    documentationUrl: "javascript:alert(1)",
    skills: [{ ...skill, examples: ["reply from an example"] }, skill],
    securityRequirements: [{ schemes: { ghost: {} } }],
    signatures: [{ protected: "e30", signature: "AAAA" }],
  });
  const page = await world.open(t, address);
  const pane = page.getByRole("tabpanel");
  await pane.getByRole("heading", { name }).waitFor();
  assert.deepEqual(await pane.getByRole("list", { name: "Warnings" }).getByRole("listitem").allInnerTexts(), [
    `The card's signature does not verify: the algorithm "" is not accepted.`,
    "The required field description is missing or empty.",
    'skills[1] has the id "twin", as an earlier skill does.',
    'The card requires the scheme "ghost" but does not define it.',
    `Messages go to ${world.server.url}, not to the address you entered.`,
  ]);
  await pane.getByText("Signature not valid").waitFor();
  assert.equal(await pane.getByRole("link").count(), 0);

  await button(pane, "reply from an example").click();
  await messageField(page).and(page.locator(":focus")).waitFor();
  await page.keyboard.press("Enter");
  assert.equal(await page.getByRole("group", { name: "Agent" }).innerText(), "from an example");
  assert.deepEqual(world.site.requested.filter((path) => path.startsWith("/beacon")), []);
});

test("a credential goes to another origin only with consent", async (t) => {
  const page = await world.open(t, await serveCard("elsewhere", "keyed", {}));
  await signIn(page, "alice-key");
  const consent = page.getByRole("checkbox", { name: `Send it to ${world.server.url}` });
  assert.equal(await consent.evaluate((box) => box.validity.valueMissing), true);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(sessionStorage)), /alice-key/);
  await consent.check();
  await button(page, "Sign in").click();
  await button(page, "Sign out").waitFor();
  await send(page, "hello");
  await reaches(page, "Completed");
});

test("API key and Basic sign-in set the header that the card describes", async (t) => {
  const address = await serveCard("schemes", "open", {
    supportedInterfaces: [{ url: "/endpoint", protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    securitySchemes: {
      key: { apiKeySecurityScheme: { location: "header", name: "X-Key" } },
      password: { httpAuthSecurityScheme: { scheme: "Basic" } },
      certificate: { mtlsSecurityScheme: {} },
    },
  });
  const page = await world.open(t, address);
  await page.getByText("Not available here: certificate.").waitFor();

  async function headersAfterSignIn(method, fields) {
    await page.getByRole("combobox", { name: "Method" }).selectOption(method);
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    await button(page, "Sign in").click();
    await button(page, "Sign out").waitFor();
    const [request] = await Promise.all([page.waitForRequest("**/endpoint"), send(page, "hello")]);
    await button(page, "Sign out").click();
    return request.headers();
  }
  assert.equal((await headersAfterSignIn("API key in X-Key", { Key: "k1" }))["x-key"], "k1");
  const basic = await headersAfterSignIn("User name and password", { "User name": "user", Password: "pâss€" });
  assert.equal(basic.authorization, `Basic ${Buffer.from("user:pâss€").toString("base64")}`);
});

test("the theme follows the system, and a switch outlasts a reload", async (t) => {
  const page = await world.open(t, undefined, { colorScheme: "dark" });
  const background = () => page.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);
  const dark = await background();
  await page.emulateMedia({ colorScheme: "light" });
  assert.notEqual(await background(), dark);
  await button(page, "Switch theme").click();
  await page.reload();
  assert.equal(await background(), dark);
});
