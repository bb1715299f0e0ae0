// 100 MB up and 300 MB down, on workerd with local R2.
import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { wrapping } from "../support/meter.mjs";
import { withBucket } from "../support/r2.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { withoutTail } from "./support.mjs";

test("a large file goes up and comes back three times over, byte for byte, in under 32 MiB of WebAssembly memory", async (t) => {
  const server = await startWorkerd("durable", { edit: (config) => withBucket(wrapping("meter.js")(withoutTail(config))) });
  t.after(() => server.stop());
  const agent = await connect(server.url, { auth: "alice-key" });
  const bytes = randomBytes(100e6);

  const { task } = await agent.send(["triple", new File([bytes], "large.bin")]);
  const [received, expected] = [createHash("sha256"), createHash("sha256")];
  for await (const piece of (await fetch(task.artifacts[0].parts[0].url)).body) received.update(piece);
  assert.equal(received.digest("hex"), expected.update(bytes).update(bytes).update(bytes).digest("hex"));

  const { wasmBytes } = await (await fetch(`${server.url}/meter`)).json();
  t.diagnostic(`${wasmBytes} bytes of WebAssembly memory`);
  assert.ok(wasmBytes > 0 && wasmBytes < 32 << 20, String(wasmBytes));
});
