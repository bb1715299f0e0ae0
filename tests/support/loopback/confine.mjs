// Copies Miniflare's binary configuration of workerd, and leaves its Workers only loopback addresses.
import assert from "node:assert/strict";
import { buffer } from "node:stream/consumers";

// Cap'n Proto keeps a text's length elsewhere, so each entry keeps its own. The first, `::`, also means this computer.
const ANYWHERE = ["public\0", "private", "240.0.0.0/4"].join("\0");
const LOOPBACK = ["::/128\0", "::1/128", "127.0.0.0/8"].join("\0");

const config = await buffer(process.stdin);
const at = config.indexOf(ANYWHERE);
assert.ok(at >= 0, "Miniflare's list of allowed networks has changed, so workerd is given no configuration");
config.write(LOOPBACK, at);
process.stdout.write(config);
