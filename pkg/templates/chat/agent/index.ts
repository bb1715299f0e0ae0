import { defineAgent } from "a2a-edge/worker";
import { modelMessages, streamAnswer } from "a2a-edge/worker/ai-sdk";
import { isStepCount, streamText } from "ai";
import { guest } from "./guest";
import { modelFor, type ModelSettings } from "./model";
import { tools } from "./tools";

const agent = defineAgent<ModelSettings>({
  path: "/agent",
  card: { name: "Shop assistant", description: "Finds and refunds orders", defaultInputModes: ["*/*"] },
  // Anyone may be a guest. For real accounts: { jwt: { issuer, audience } }
  auth: { custom: ({ value }) => guest(value) },
  rateLimits: [{ messages: 200, periodMs: 3_600_000 }],
  resumable: true,
  files: "FILES",

  async run(turn) {
    const result = streamText({
      model: modelFor(turn.env),
      instructions: "You help a shop's customers. Use the tools to find and refund orders. Do not repeat a call that was denied.",
      messages: await modelMessages(turn),
      tools,
      toolApproval: { refundOrder: "user-approval" },
      stopWhen: isStepCount(8),
      abortSignal: turn.signal,
    });
    return streamAnswer(turn, result);
  },
});

export const { A2aTasks } = agent;
export default agent;
