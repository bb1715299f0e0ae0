// `make bench` prints every row. `make bench ONLY="streams sends"` runs some of the groups.
import { cpus, totalmem } from "node:os";
import { client, sizes } from "./client.mjs";
import { header } from "./report.mjs";
import { crowds, paced, reads, sends, starts, streams } from "./server.mjs";

const groups = { streams, paced, sends, reads, crowds, client, sizes, starts };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups);
const unknown = chosen.find((name) => !Object.hasOwn(groups, name));
if (unknown) throw new Error(`No group ${unknown}. There are: ${Object.keys(groups).join(" ")}`);

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}\n`);
header();
for (const name of chosen) await groups[name]();
