import { defineAgents } from "a2a-edge/worker";
import { fromExecutor } from "a2a-edge/worker/executor";
import { Executors, cardAt } from "./executors.mjs";

const shared = { card: cardAt("https://elsewhere.example/a2a"), auth: { keys: { alice: "ALICE_KEY", bob: "BOB_KEY" } } };

const agents = defineAgents({
  "/plain": fromExecutor({ ...shared, id: "plain", executor: new Executors() }),
  "/resumable": fromExecutor({ ...shared, id: "resumable", executor: () => new Executors(), resumable: true }),
});

export const { A2aTasks } = agents;
export default agents;
