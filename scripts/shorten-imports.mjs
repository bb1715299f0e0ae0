// Gives a wasm-bindgen binary's imports short names, in it and in its script:
//   node scripts/shorten-imports.mjs SCRIPT BINARY
// Each long name ends in a hash, which gzip cannot shorten, and stands in both files.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";

const [IMPORT_SECTION, FUNCTION] = [2, 0];
const [scriptPath, binaryPath] = process.argv.slice(2);
const binary = readFileSync(binaryPath);
let script = readFileSync(scriptPath, "utf8");
let at = 8;

function readNumber() {
  let value = 0;
  for (let shift = 0, byte = 128; byte > 127; shift += 7) value |= ((byte = binary[at++]) & 127) << shift;
  return value;
}

function readSized() {
  const length = readNumber();
  return binary.subarray(at, (at += length));
}

const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
const sized = (bytes) => [...number(bytes.length), ...bytes];

while (binary[at++] !== IMPORT_SECTION) readSized();
const before = binary.subarray(0, at);
readNumber();

// The module is named after the binary, so a script and a binary of different builds refuse to link.
const module = createHash("sha256").update(binary).digest("hex").slice(0, 8);
const count = readNumber();
const section = number(count);
for (let index = 0; index < count; index++) {
  const [from, name, kind, type] = [String(readSized()), String(readSized()), binary[at++], readNumber()];
  assert.ok(kind === FUNCTION && script.includes(`${name}:`), `${name} is no function of the script`);
  const short = `_${index.toString(36)}`;
  script = script.replace(`"${from}":`, `"${module}":`).replace(`${name}:`, `${short}:`);
  section.push(...sized(Buffer.from(module)), ...sized(Buffer.from(short)), kind, ...number(type));
}

writeFileSync(binaryPath, Buffer.concat([before, Buffer.from(sized(section)), binary.subarray(at)]));
writeFileSync(scriptPath, script);
