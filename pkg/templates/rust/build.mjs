// Builds the Worker for wrangler. `worker-build --release` alone also works, and gives a larger one.
import { execSync, spawnSync } from "node:child_process";

// These keep LLVM from spending bytes to save time. Rust before 1.95 refuses the first, and does without it.
const options = ["max-store-memcpy=1", "enable-pre=0", "enable-load-pre=0", "disable-machine-licm", "disable-lsr", "disable-licm-promotion"];
const flags = options.map((option) => `-Cllvm-args=-${option}`).filter((flag) => spawnSync("rustc", [flag, "--print", "cfg"]).status === 0);

const run = (command, env) => execSync(command, { stdio: "inherit", env: { ...process.env, ...env } });

run("worker-build --release", { RUSTFLAGS: `${process.env.RUSTFLAGS ?? ""} ${flags.join(" ")}` });

// This drops the names of functions. To see them in a stack trace, add --debuginfo.
const passes = "--duplicate-function-elimination --coalesce-locals --reorder-locals --duplicate-function-elimination --reorder-functions-by-name";
run(`npx --no -- wasm-opt --enable-exception-handling ${passes} build/index_bg.wasm --output build/index_bg.wasm`);
