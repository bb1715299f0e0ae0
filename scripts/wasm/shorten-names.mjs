// Gives a wasm-bindgen binary's imports and exports short names, in it and in its script:
//   node scripts/wasm/shorten-names.mjs SCRIPT BINARY
// Most long names end in a hash, which gzip cannot shorten, and each stands in both files.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { FUNCTION, SECTION, TAG, list, listIn, number, sectionsOf, sized, withSections } from "./binary.mjs";

const [scriptPath, binaryPath] = process.argv.slice(2);
const binary = readFileSync(binaryPath);
const sections = sectionsOf(binary);
let script = readFileSync(scriptPath, "utf8");

// The module is named after the binary, so a script and a binary of different builds refuse to link.
const module = createHash("sha256").update(binary).digest("hex").slice(0, 8);
const shortName = (index) => `_${index.toString(36)}`;

const imports = listIn(sections, SECTION.import, (it) => {
  const [from, name, kind] = [it.sized(), it.sized(), it.byte()];
  return [from, name, kind, kind === TAG ? [it.byte(), it.number()] : [it.number()]];
});
const shortImports = imports.map(([from, name, kind, type], index) => {
  assert.ok([FUNCTION, TAG].includes(kind) && script.includes(`${name}:`), `${name} is no function or tag of the script`);
  script = script.replace(`"${from}":`, `"${module}":`).replace(`${name}:`, `${shortName(index)}:`);
  return [sized(module), sized(shortName(index)), number(kind), ...type.map(number)];
});

const exports = listIn(sections, SECTION.export, (it) => [it.sized(), it.byte(), it.number()]);
const shortExports = exports.map(([name, kind, place], index) => {
  const short = kind === FUNCTION ? shortName(index) : String(name);
  script = script.replaceAll(new RegExp(`\\bwasm\\.${name}\\b`, "g"), `wasm.${short}`);
  return [sized(short), number(kind), number(place)];
});

const contents = { [SECTION.import]: list(shortImports), [SECTION.export]: list(shortExports) };
writeFileSync(binaryPath, withSections(binary, sections.map(({ id, content }) => ({ id, content: contents[id] ?? content }))));
writeFileSync(scriptPath, script);
