import type { StepReport, TaskPhase, OwnerFilter } from "./model.js";

export const PHASES = ["running", "sleeping", "paused", "completed", "failed", "canceled", "rejected"] as const satisfies TaskPhase[];

/** An owner in words, such as `bob (https://login.example) in acme`. */
export function describeOwner({ caller, issuer, tenant }: OwnerFilter): string {
  return [caller ?? "anonymous callers", issuer && `(${issuer})`, tenant && `in ${tenant}`].filter(Boolean).join(" ");
}

/** What an erasure did, in words. */
export function describeErasure(whose: OwnerFilter, { namesake }: { namesake?: OwnerFilter | undefined }): string {
  return `Erased ${describeOwner(whose)}.${namesake ? ` There are still tasks of ${describeOwner(namesake)}.` : ""}`;
}

/** A step's own name. For a wait it is the event's, without the count that tells one wait from the next. */
export function nameOf({ kind, path }: StepReport): string {
  const name = path.at(-1) ?? "";
  return kind === "event" ? name.replace(/ \(event \d+\)$/, "") : name;
}
