// What a page downloads, and what a Worker uploads.
import { bundle, clientBytes, defaultEntryBytes, gzipped, lazyEntryBytes, typescriptWorkerBytes, workerBytes } from "../tests/support/sizes.mjs";
import { table } from "./report.mjs";

const IN_KILOBYTES = { pick: (bytes) => bytes / 1000 };

export function sizes() {
  const row = table("Gzipped, kB", ["peer", "ours"]);
  const client = gzipped(bundle('export { ClientFactory } from "@a2a-js/sdk/client";'));
  row("The client", { peer: client, ours: defaultEntryBytes() }, IN_KILOBYTES);
  row("`a2a-edge/slim` and `client.wasm`", { ours: clientBytes() }, IN_KILOBYTES);
  row("`a2a-edge/lazy`, before the first `connect`", { ours: lazyEntryBytes() }, IN_KILOBYTES);
  row("A Worker with a TypeScript agent", { peer: workerBytes("peer"), ours: typescriptWorkerBytes() }, IN_KILOBYTES);
  row("A Worker with a Rust agent", { ours: workerBytes("bare") }, IN_KILOBYTES);
  row("The Worker with the analyst and the chat agent", { ours: workerBytes("agent") }, IN_KILOBYTES);
}
