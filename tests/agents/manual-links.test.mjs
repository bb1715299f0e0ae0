import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { marked } from "marked";
import { root } from "../support/workerd.mjs";

const read = (path) => readFileSync(join(root, path), "utf8");
const pages = globSync(["*.md", "docs/*.md", "pkg/README.md"], { cwd: root });

function tokensOf(page, type) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void (type.test(token.type) && found.push(token)));
  return found;
}

const anchorsOf = (page) => tokensOf(page, /heading/).map(({ text }) => text.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
const linksOf = (page) => tokensOf(page, /link|image/).map(({ href }) => href).filter((href) => !/^\w+:/.test(href));

test("every link leads to a file, and to a heading in it", () => {
  const broken = pages.flatMap((page) =>
    linksOf(page).flatMap((href) => {
      const [path, anchor] = href.split("#");
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${href}`;
    }),
  );
  assert.deepEqual(broken, []);
});

test("the README links every page", () => {
  const linked = linksOf("README.md").map((href) => href.split("#")[0]);
  assert.deepEqual(pages.filter((page) => !page.endsWith("README.md") && !linked.includes(page)), []);
});

test("the pages name this version's tarball, and no install from a registry", () => {
  const { version } = JSON.parse(read("pkg/package.json"));
  const stale = new RegExp(`a2a-edge-(?!${version}\\.tgz)[\\d.]+tgz|(npm install|cargo add) a2a-edge`);
  assert.deepEqual(pages.filter((page) => stale.test(read(page))), []);
});
