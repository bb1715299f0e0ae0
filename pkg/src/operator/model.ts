// The JSON of the operator's API.
import type { Task, TaskState } from "../model.js";
import type { Internals, StepReport, TaskPhase } from "../worker/internals.js";

export type { Internals, StepReport, TaskPhase };

/** Whose a task is. The anonymous caller has no name. */
export interface Owner {
  caller?: string | undefined;
  issuer?: string | undefined;
  tenant?: string | undefined;
}

/** Whose tasks are meant. */
export interface OwnerFilter extends Owner {
  /** The callers who have no name. */
  anonymous?: boolean | undefined;
}

/** Which tasks to list. */
export interface TaskFilter extends OwnerFilter {
  phase?: TaskPhase | undefined;
  contextId?: string | undefined;
  /** Only tasks that have been in their phase since before this time. */
  before?: Date | string | undefined;
  pageSize?: number | undefined;
  pageToken?: string | undefined;
}

/** A task's row in the view. */
export interface ListedTask {
  id: string;
  contextId: string;
  owner: Owner;
  state: TaskState;
  phase: TaskPhase;
  since: string;
  wakesAt?: string;
}

/** On the last page, `nextPageToken` is empty. */
export interface TaskPage {
  tasks: ListedTask[];
  nextPageToken: string;
}

/** A task, with whose it is and what its caller never sees. */
export interface TaskRecord {
  task: Task;
  internals: Internals;
  owner: Owner;
}
