// The second peer: Cloudflare's Agents SDK, whose chat agent stores a stream so that a reader can resume it.
import { AIChatAgent } from "@cloudflare/ai-chat";
import { getAgentByName } from "agents";
import { createUIMessageStream, createUIMessageStreamResponse } from "ai";

/** Follows `stamps N DELAY_MS`. It has the name of our class, which is the one that the meter wraps. */
export class A2aTasks extends AIChatAgent {
  onChatMessage() {
    const [, count, delay] = this.messages.at(-1).parts[0].text.split(" ").map(Number);
    async function execute({ writer }) {
      writer.write({ type: "text-start", id: "0" });
      for (let index = 0; index < count; index += 1) {
        writer.write({ type: "text-delta", id: "0", delta: `${Date.now()} ${index}`.padEnd(20) });
        await scheduler.wait(delay);
      }
      writer.write({ type: "text-end", id: "0" });
    }
    return createUIMessageStreamResponse({ stream: createUIMessageStream({ execute }) });
  }
}

export default {
  fetch: async (request, env) => (await getAgentByName(env.A2A_TASKS, "chat")).fetch(request),
};
