// Makes each panic of a Rust binary trap at once:
//   node scripts/wasm/drop-panic-reports.mjs INPUT OUTPUT
// With no panic hook, a panic traps anyway, after it has prepared a message and a source location that nothing shows.
// wasm-opt then removes the code for them. Only an unstable compiler can leave it out in the first place.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { Reader, SECTION, listIn, sectionsOf } from "./binary.mjs";

const [UNREACHABLE, END, FUNCTION_NAMES] = [0x00, 0x0b, 1];

/** The standard library's ways into a panic, as parts of their mangled names. */
const PANICS = /panicking|panic_|unwrap_failed|expect_failed|assert_failed|_fail\b|_fail\d|handle_error|capacity_overflow|alloc_error/;
/** gloo-net quotes a value in the message of a panic, which brings a printer of all JavaScript values. */
const ONLY_FOR_PANICS = /JsValue.*fmt.*Debug/;

const [input, output] = process.argv.slice(2);
const binary = readFileSync(input);
const sections = sectionsOf(binary);

function functionNames() {
  const custom = sections.filter(({ id }) => id === SECTION.custom).map(({ content }) => new Reader(content));
  const subsections = custom.find((reader) => String(reader.sized()) === "name").sections();
  return new Map(listIn(subsections, FUNCTION_NAMES, (it) => [it.number(), String(it.sized())]));
}

function trapAtOnce() {
  const names = functionNames();
  const imported = new Reader(sections.find(({ id }) => id === SECTION.import).content).number();
  const bodies = listIn(sections, SECTION.code, (it) => it.sized()).filter((body, index) => {
    const name = names.get(imported + index) ?? "";
    const neverReturns = body.at(-2) === UNREACHABLE;
    return (neverReturns && PANICS.test(name)) || ONLY_FOR_PANICS.test(name);
  });
  assert.ok(bodies.length > 0, "No panic was found by its name");
  // The first zero says that there are no locals.
  for (const body of bodies) body.fill(UNREACHABLE).fill(END, body.length - 1);
}

/** A location is the address and length of a path that ends in `.rs` and a zero, then a line and a column. */
function eraseLocations() {
  const [[start, constants]] = listIn(sections, SECTION.data, (it) => {
    const [, , address] = [it.byte(), it.byte(), it.number(), it.byte()];
    return [address, it.sized()];
  });
  const paths = [];
  for (let at = 0; at + 16 <= constants.length; at += 4) {
    const [offset, length] = [constants.readUInt32LE(at) - start, constants.readUInt32LE(at + 4)];
    const path = constants.subarray(offset, offset + length + 1);
    if (offset < 0 || !/^[ -~]+\/[\w-]+\.rs\0$/.test(path.toString("latin1"))) continue;
    paths.push(path);
    constants.fill(0, at, at + 16);
  }
  for (const path of paths) path.fill(0);
}

trapAtOnce();
eraseLocations();
writeFileSync(output, binary);
