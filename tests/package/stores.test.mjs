// The manual's Vue and Svelte components, compiled by their own compilers and run in Chromium.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { Conversation, connect } from "a2a-edge";
import { conversationStore } from "a2a-edge/store";
import { build, transformSync } from "esbuild";
import { compile } from "svelte/compiler";
import { get } from "svelte/store";
import { reactive, ref } from "vue";
import { compileScript, parse } from "vue/compiler-sfc";
import { launchHeadlessShell } from "../support/chromium.mjs";
import { blocksOf } from "../support/manual.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";
import { openPage, serveFiles } from "./support/pages.mjs";

const directory = mkdtempSync(join(tmpdir(), "a2a-edge-stores-"));
const [server, browser, site] = await Promise.all([startWorkerd(), launchHeadlessShell(), serveFiles(directory)]);
after(() => Promise.all([server.stop(), browser.close(), site.stop(), rmSync(directory, { recursive: true })]));
const address = `${server.url}/open`;

const FRAMEWORKS = {
  vue: {
    compile: (source) => transformSync(compileScript(parse(source).descriptor, { id: "chat", inlineTemplate: true }).content, { loader: "ts" }).code,
    start: 'import { createApp } from "vue"; createApp(Chat).mount("main");',
  },
  svelte: {
    compile: (source) => compile(source, {}).js.code,
    start: 'import { mount } from "svelte"; mount(Chat, { target: document.querySelector("main") });',
  },
};

for (const [name, framework] of Object.entries(FRAMEWORKS)) {
  test(`the manual's ${name} component shows an answer, keeps it across a reload, and shows a failure`, async (t) => {
    const [source] = blocksOf("conversations", name);
    writeFileSync(join(directory, `${name}-chat.js`), framework.compile(source.replace("https://agent.example", address)));
    const stdin = { contents: `import Chat from "./${name}-chat.js"; ${framework.start}`, resolveDir: directory };
    await build({ stdin, outfile: join(directory, `${name}.js`), bundle: true, nodePaths: [join(root, "node_modules")] });
    writeFileSync(join(directory, `${name}.html`), `<!doctype html><meta charset="utf-8"><main></main><script src="${name}.js"></script>`);

    const page = await openPage(t, browser, `${site.url}/${name}.html`);
    for (const turns of [1, 2]) {
      await page.getByRole("button", { name: "Greet" }).click();
      await page.locator("p", { hasText: "Hello" }).nth(turns - 1).waitFor();
      await page.locator("button:enabled").waitFor();
      await page.reload();
    }
    await page.locator("p").nth(1).waitFor();
    assert.deepEqual(await page.locator("p").allTextContents(), ["Hello", "Hello"]);

    await page.route(`${server.url}/**`, (route) => route.fulfill({ status: 404, headers: { "Access-Control-Allow-Origin": "*" } }));
    await page.reload();
    await page.getByRole("button", { name: "Greet" }).click();
    assert.match(await page.getByRole("alert").textContent(), /^No agent card at /);
  });
}

test("a Conversation works inside Vue's ref and reactive", async () => {
  const agent = ref(await connect(address));
  for (const chat of [ref(new Conversation(agent.value)).value, reactive({ chat: new Conversation(agent.value) }).chat]) {
    await chat.send("Hello");
    assert.equal(structuredClone(chat.save()).turns[0].text, "Hello");
  }
});

test("a send through Svelte's get, which subscribes and leaves at once, is not cut off", async () => {
  const store = conversationStore(() => connect(address));
  assert.equal((await get(store).send("Hello")).text, "Hello");
});
