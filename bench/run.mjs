// `make bench` runs every group. `make bench ONLY="burst sends"` runs those that it names.
import { cpus, totalmem } from "node:os";
import { reads, sends, starts } from "./calls.mjs";
import { client } from "./client.mjs";
import { page } from "./cold-page.mjs";
import { sizes } from "./sizes.mjs";
import { burst, crowds, paced } from "./streams.mjs";
import { template } from "./template.mjs";

const groups = { paced, burst, crowds, sends, reads, starts, page, client, sizes, template };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(groups);
const unknown = chosen.find((name) => !Object.hasOwn(groups, name));
if (unknown) throw new Error(`No group ${unknown}. There are: ${Object.keys(groups).join(" ")}`);

console.log(`${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
for (const name of chosen) await groups[name]();
console.log(`\nThat took ${Math.round(process.uptime())} s.`);
