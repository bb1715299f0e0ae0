/** Where a task stands. A caller sees `running` and `sleeping` as WORKING. */
export type TaskPhase = "running" | "sleeping" | "paused" | "completed" | "failed" | "canceled" | "rejected";

/** What is stored about a task that its caller never sees. Times are in ISO 8601. */
export interface Internals {
  phase: TaskPhase;
  /** When a sleeping task goes on at the latest, or a question times out. */
  wakesAt?: string;
  /** Why it failed. */
  cause?: string;
  /** How many of its runs a crash cut off, and were started again. */
  restarts: number;
  /** Its latest 1,000 steps. */
  steps: StepReport[];
  /** Its latest 1,000 events, and whether a wait has taken each. */
  events: { name: string; at: string; taken: boolean }[];
}

/** One step, wait or delegation of a task, with its attempts. */
export interface StepReport {
  /** The names of the steps around it, and then its own. */
  path: string[];
  kind: "step" | "sleep" | "event" | "delegation";
  /** Counted from 1. */
  turn: number;
  /** It is `abandoned` if its turn ended while it waited. */
  status: "running" | "waiting" | "finished" | "failed" | "abandoned";
  /** Oldest first. One that is under way has no `endedAt`, and a wait has `until`. */
  attempts: { startedAt?: string; endedAt?: string; until?: string; error?: string; retryAt?: string }[];
}
