// Runs an AgentExecutor that was written for the official SDK, @a2a-js/sdk.
export { fromExecutor, type ExecutorDefinition } from "./definition.js";
export type { ExecutorUser } from "./request.js";
