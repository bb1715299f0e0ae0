// An MCP server with one tool. It answers at once and keeps no state, so it needs no agent.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { z } from "zod";

/** Sample data: these hotels and their prices are invented. */
const SAMPLE_HOTELS = [
  { city: "Lisbon", name: "Sample Tram Hostel", euros: 45 },
  { city: "Lisbon", name: "Sample Tile House", euros: 120 },
  { city: "Lisbon", name: "Sample River Palace", euros: 310 },
  { city: "Kyoto", name: "Sample Bamboo Inn", euros: 90 },
  { city: "Kyoto", name: "Sample Garden Ryokan", euros: 260 },
  { city: "Oslo", name: "Sample Fjord Lodge", euros: 140 },
];

export default {
  async fetch(request) {
    // With no sessions there is nothing to push, so a client's GET for a stream is declined.
    if (request.method !== "POST") return new Response(null, { status: 405, headers: { Allow: "POST" } });
    const server = new McpServer({ name: "sample-hotels", version: "1.0.0" });
    server.registerTool(
      "search_hotels",
      {
        description: "Lists sample hotels in the city that a text names, up to a price a night.",
        inputSchema: { place: z.string(), maxEuros: z.number() },
      },
      ({ place, maxEuros }) => {
        const isThere = (city: string) => place.toLowerCase().includes(city.toLowerCase());
        const found = { sample: true, hotels: SAMPLE_HOTELS.filter(({ city, euros }) => isThere(city) && euros <= maxEuros) };
        return { content: [{ type: "text", text: JSON.stringify(found) }], structuredContent: found };
      },
    );
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    return transport.handleRequest(request);
  },
} satisfies ExportedHandler;
