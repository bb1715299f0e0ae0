import type { TaskPhase } from "a2a-edge/operator";

/** For a task's phases and a step's statuses. Any other is neutral. */
const TONES: Record<string, string> = {
  running: "busy",
  sleeping: "busy",
  waiting: "busy",
  paused: "caution",
  completed: "good",
  finished: "good",
  failed: "bad",
  rejected: "bad",
};

export const labelOf = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

export const isOpen = (phase: TaskPhase) => phase === "running" || phase === "sleeping" || phase === "paused";

export function Badge({ of }: { of: string }) {
  return <span class={`badge ${TONES[of] ?? "neutral"}`}>{labelOf(of)}</span>;
}
