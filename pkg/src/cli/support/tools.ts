// Whether this terminal has what a new project needs, and what to type if it does not.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Wrangler's oldest Node, and the crates' oldest Rust. */
const NODE = "22.19";
const RUST = "1.91";
const TARGET = "wasm32-unknown-unknown";

interface Gap {
  problem: string;
  remedy: string;
}

function outputOf(program: string, ...words: string[]): string | undefined {
  const { status, stdout } = spawnSync(program, words, { encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

const versionOf = (program: string) => /\d+\.\d+\.\d+/.exec(outputOf(program, "--version") ?? "")?.[0];
const isOlder = (version: string, than: string) => version.localeCompare(than, "en", { numeric: true }) < 0;

function nodeGap(node: string): Gap | undefined {
  const version = versionOf(node) ?? process.versions.node;
  if (!isOlder(version, NODE)) return undefined;
  return { problem: `Wrangler needs Node ${NODE} or later, and this is ${version}.`, remedy: "Install Node 24 from https://nodejs.org" };
}

function rustGap(rustc: string): Gap | undefined {
  const version = versionOf(rustc);
  const addTarget = `rustup target add ${TARGET}`;
  if (!version) return { problem: "Rust is not installed.", remedy: `Install it from https://rustup.rs, and then run: ${addTarget}` };
  if (isOlder(version, RUST)) {
    return { problem: `The project needs Rust ${RUST} or later, and this is ${version}.`, remedy: `Run: rustup update stable && ${addTarget}` };
  }
  if (existsSync(outputOf(rustc, "--print", "target-libdir", "--target", TARGET) ?? "")) return undefined;
  return { problem: `Rust lacks the target ${TARGET}.`, remedy: `Run: ${addTarget}` };
}

/** With no `folder`, the programs are those on PATH. */
function gapsIn(folder: string, needsRust: boolean): Gap[] {
  const gaps = [nodeGap(join(folder, "node")), needsRust ? rustGap(join(folder, "rustc")) : undefined];
  return gaps.filter((gap) => gap !== undefined);
}

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** What to do before a new project can run, or `undefined` if nothing. */
export function missingTools({ needsRust }: { needsRust: boolean }): string | undefined {
  const gaps = gapsIn("", needsRust);
  if (gaps.length === 0) return undefined;
  // Where the repository's Makefile puts a toolchain of its own.
  const { TOOLS, XDG_CACHE_HOME } = process.env;
  const tools = TOOLS || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "a2a-edge");
  const toolchain = join(tools, "conda");
  const bin = join(toolchain, "bin");
  if (!existsSync(join(bin, "node")) || gapsIn(bin, needsRust).length > 0) {
    return gaps.map(({ problem, remedy }) => `${problem} ${remedy}`).join("\n");
  }
  // The first build of a Rust project compiles worker-build, which links against OpenSSL.
  const line = `export PATH=${quoted(bin)}:"$PATH"${needsRust ? ` OPENSSL_DIR=${quoted(toolchain)}` : ""}`;
  return `${gaps.map(({ problem }) => problem).join("\n")}\nmake has installed what is needed. To use it in this terminal, first run:\n\n  ${line}`;
}
