import assert from "node:assert/strict";
import { test } from "node:test";
import { marked } from "marked";
import { sectionsOf } from "../../www/src/content/markdown-sections.ts";
import { seededRandom } from "../package/support/cutting-proxy.mjs";

const BLOCKS = [
  "# Heading",
  "Underlined\n---",
  `${"A sentence with a [reference][Source] in it. ".repeat(12)}\nIts second line.`,
  "- one\n- two\n\n  more of two\n\n- three",
  "1. one\n\n   ```\n   code\n\n   # no heading\n   ```\n2. two",
  "```js\nconst a = 1;\n\n# no heading\n\n| a |\n|-|\n```",
  "````\n```\n\ninner\n```\n````",
  "~~~\n\n[Source]: https://wrong.example\n~~~",
  "```inline``` code",
  "| a | b |\n|---|:-:|\n| 1 | 2 |",
  "> quoted\n>\n> more",
  "    indented\n\n    code",
  "---",
];

const html = (sections) => sections.map((section) => marked.parse(section)).join("");
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

test("sections of ordinary Markdown give the same HTML as the whole, with either line end", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const random = seededRandom(seed);
    const blocks = Array.from({ length: 120 }, () => BLOCKS[random(BLOCKS.length)]);
    const text = [...blocks, "[source]: https://source.example"].join("\n\n").replaceAll("\n", seed % 2 ? "\n" : "\r\n");
    const sections = sectionsOf(text);
    assert.ok(sections.length > 2);
    assert.equal(html(sections), html([text]), `seed ${seed}`);
  }
});

test("a long block of any kind is cut, keeps its kind and loses nothing", () => {
  const kinds = {
    td: `| n |\n|-|\n${lines(1000, (n) => `| w${n} |`)}`,
    code: `\`\`\`\n${lines(1000, (n) => `# w${n}\n`)}\n\`\`\``,
    li: lines(1000, (n) => `${n + 1}. w${n}`),
    p: lines(1000, (n) => `w${n}${" and so on".repeat(10)}`).replaceAll("\n", " "),
  };
  for (const [tag, text] of Object.entries(kinds)) {
    const sections = sectionsOf(text);
    assert.ok(sections.length >= 5, tag);
    const within = [...html(sections).matchAll(new RegExp(`<${tag}>(.*?)</${tag}>`, "gs"))].flatMap(([, inner]) => inner.match(/w\d+/g) ?? []);
    assert.equal(within.join("\n"), lines(1000, (n) => `w${n}`), tag);
  }
});
