// Hosts agents on Cloudflare Workers. The engine is the Rust one, prebuilt.
export type { Auth, Caller, Credential, Identity, Jwt, Place } from "./access.js";
export type { ArtifactOptions, ArtifactWriter } from "./artifact.js";
export type { Source } from "./chunks.js";
export { defineAgent, defineAgents, type AgentWorker, type TaskObjectClass } from "./define.js";
export type { AgentDefinition, Card, Limits, Skill, StateChange, UrlPolicy } from "./definition.js";
export type { Delegated, Remote } from "./delegation.js";
export { Failure, StepError, type RetryAdvice } from "./failure.js";
export type { FileSource, StoreFileOptions } from "./files.js";
export type { Internals, StepReport, TaskPhase } from "./internals.js";
export { Outcome, type PauseOptions, type QuestionOptions } from "./outcome.js";
export type { Output } from "./output.js";
export type { StepOptions } from "./step.js";
export { approval, authenticate, tasks, type Approval, type Tasks, type TasksOptions } from "./tasks.js";
export type { ContextState, Incoming, Stored, Turn } from "./turn.js";
export { A2AError } from "../error.js";
export type { Artifact, Message, Metadata, Part, Task, TaskState } from "../model.js";
