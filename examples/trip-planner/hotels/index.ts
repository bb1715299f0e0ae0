// An agent that asks for a budget, and then searches with an MCP tool.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { defineAgent, Outcome, type Turn } from "a2a-edge/worker";
import { z } from "zod";

interface Env {
  HOTEL_DATA: Fetcher;
}

const Found = z.object({ sample: z.boolean(), hotels: z.array(z.object({ name: z.string(), euros: z.number() })) });

const agent = defineAgent<Env>({
  card: {
    name: "Hotels",
    description: "Finds hotels, in sample data.",
    defaultOutputModes: ["text/plain", "application/json"],
    skills: [{ id: "find-hotels", name: "Find hotels", description: "Lists a city's hotels within a budget." }],
  },
  resumable: true,

  async run(turn) {
    // A comma, point or space before three digits groups thousands.
    const budget = turn.pausedIn && /\d+/.exec(turn.text.replace(/(?<=\d)[,.\s](?=\d{3}\b)/g, ""))?.[0];
    if (!budget) return Outcome.ask("What is the most that you would pay for a night, in euros?");

    await turn.progress(`Searching for hotels up to €${budget}.`);
    const [request] = await turn.history();
    const place = request?.parts.map((part) => part.text).join(" ") ?? "";
    const found = await turn.step("search", (step) => search(step, place, Number(budget)));

    const lines = found.hotels.map(({ name, euros }) => `- ${name}: €${euros} a night\n`);
    const list = lines.join("") || `None costs €${budget} or less.\n`;
    await turn.artifact("hotels").finish([`Sample data, not real hotels.\n\n${list}`, { data: found }]);
  },
});

async function search({ env, signal }: Turn<Env>, place: string, maxEuros: number) {
  const client = new Client({ name: "hotel-agent", version: "1.0.0" });
  const fetch = (url: string | URL, init?: RequestInit) => env.HOTEL_DATA.fetch(url, init);
  await client.connect(new StreamableHTTPClientTransport(new URL("https://hotel-data/mcp"), { fetch }), { signal });
  try {
    const result = await client.callTool({ name: "search_hotels", arguments: { place, maxEuros } }, undefined, { signal });
    return Found.parse(result.structuredContent);
  } finally {
    await client.close();
  }
}

export const { A2aTasks } = agent;
export default agent;
