import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { root } from "../support/workerd.mjs";
import { button, lastTurn, output, reaches, send, signIn } from "./chat.mjs";
import { copiedAsCurl, showPane, useInspector } from "./inspector.mjs";

const world = useInspector();

const beacons = (kind) => world.site.requested.filter((path) => path.startsWith(`/${kind}/`));

test("hostile Markdown runs nothing, loads nothing and links only to safe schemes", async (t) => {
  const beacon = `${world.site.url}/markdown`;
  const markup = [
    "<script>window.ran = true</script>",
    '<img src="/markdown/img" onerror="window.ran = true">',
    '<iframe src="/markdown/frame"></iframe>',
    "<style>body { background: url(/markdown/css) }</style>",
    '<svg onload="window.ran = true"><image href="/markdown/svg"/></svg>',
    '<form action="/markdown/form"><input name="password"></form>',
    '<meta http-equiv="refresh" content="0; url=/markdown/meta">',
    'inline <a href="/markdown/a" onclick="window.ran = true">tag</a> in <code><b>text</b></code>',
  ];
  const markdown = [
    "# Heading with **bold**",
    "[1](javascript:window.ran=true) [2](JaVaScRiPt:alert(1)) [3](java&#115;cript:alert(1)) <javascript:alert(1)>",
    "[4](data:text/html,hi) [5](vbscript:x) [6](file:///x) [7](/relative) [8](//127.0.0.1/x) [9][ref]",
    "[ref]: javascript:alert(1)",
    `![pixel](${beacon}/pixel) ![x" onerror="window.ran = true](javascript:alert(1))`,
    `[safe](${beacon}/link "t\\" onmouseover=\\"alert(1)") [mail](mailto:someone@example.com)`,
    '```js" onload="alert(1)\n<b>code</b>\n```',
    "- [x] done",
  ];
  // Without the page's policy, so that the sanitising alone is tested.
  const page = await world.open(t, world.agent("open"), { bypassCSP: true });
  await send(page, [...markdown, ...markup].join("\n\n"));
  await reaches(page, "Completed");

  const shown = await output(page).innerText();
  for (const line of markup) assert.ok(shown.includes(line), `${line} is shown as text`);
  const elements = await output(page).locator(".markdown > div *").evaluateAll((all) => ({
    tags: [...new Set(all.map((element) => element.localName))].sort(),
    attributes: [...new Set(all.flatMap((element) => element.getAttributeNames()))].sort(),
    links: all.filter((element) => element.href).map(({ href, rel }) => `${href} ${rel}`),
  }));
  assert.deepEqual(elements, {
    tags: ["a", "code", "h1", "li", "p", "pre", "strong", "ul"],
    attributes: ["href", "rel", "target", "title"],
    links: [`${beacon}/pixel`, `${beacon}/link`, "mailto:someone@example.com"].map((href) => `${href} noopener noreferrer`),
  });
  assert.equal(await lastTurn(page).getByRole("group", { name: "You" }).locator("p *").count(), 0);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual(beacons("markdown"), []);
});

test("Markdown nested past the stack's depth spoils only its own part", async (t) => {
  const page = await world.open(t, world.agent("open"));
  await send(page, `${">".repeat(20_000)} deep`);
  await output(page).getByText("This part cannot be drawn").waitFor();
  await send(page, "still here");
  await reaches(page, "Completed");
  assert.equal(await output(page).innerText(), "still here");
});

test("a remote image loads only when asked for, and an inline SVG is inert", async (t) => {
  const picture = readFileSync(join(root, "www/extension/src/icon.png"));
  world.site.app.get("/parts/photo.png", (_request, response) => response.type("png").send(picture));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.ran = true">
    <image href="${world.site.url}/parts/from-svg" width="9" height="9"/></svg>`;
  const bob = await connect(world.agent("keyed"), { auth: "bob-key" });
  await bob.send([
    "files",
    { url: `${world.site.url}/parts/photo.png`, mediaType: "image/png", filename: "photo.png" },
    { url: "javascript:alert(1)", mediaType: "image/png", filename: "trap.png" },
    new File([svg], "drawing.svg", { type: "image/svg+xml" }),
  ]);

  const page = await world.open(t, world.agent("keyed"));
  await signIn(page, "bob-key");
  await button(page, "Sign out").waitFor();
  await showPane(page, "Tasks");
  await page.locator("summary", { hasText: "files" }).click();
  const artifact = page.locator(".artifact");
  await artifact.getByRole("img", { name: "drawing.svg" }).evaluate((image) => image.decode());
  assert.deepEqual(await artifact.getByRole("link").allInnerTexts(), ["photo.png"]);
  assert.deepEqual(beacons("parts"), []);

  await artifact.getByRole("button", { name: "Load image from" }).click();
  await artifact.getByRole("img", { name: "photo.png" }).evaluate((image) => image.decode());
  assert.deepEqual(beacons("parts"), ["/parts/photo.png"]);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

test("copy as curl repeats the request in a shell, with the credential left out", async (t) => {
  const page = await world.open(t, world.agent("keyed"));
  await signIn(page, "alice-key");
  await button(page, "Sign out").waitFor();
  await showPane(page, "Wire");
  const awkward = `it's "$HOME" $(echo run) \`echo run\` \\ %s !! '; echo run; '\nnext line é`;

  // The long one is over the size limit of a single argument.
  for (const message of [awkward, awkward + "x".repeat(140_000)]) {
    await button(page, "Clear").click();
    await send(page, `reply ${message}`);
    await page.locator("summary", { hasText: "SendStreamingMessage" }).click();
    await page.getByRole("group", { name: "Events" }).waitFor();
    const command = await copiedAsCurl(page, page);
    assert.doesNotMatch(command + (await page.content()), /alice-key/);

    const shell = spawn("sh", { env: { PATH: process.env.PATH, A2A_AUTHORIZATION: "Bearer bob-key" } });
    shell.stdin.end(command);
    const event = JSON.parse(/^data: ?(.*)/m.exec(await text(shell.stdout))[1]);
    assert.equal(event.result.message.parts[0].text, message);
  }
});
