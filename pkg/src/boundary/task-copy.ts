// Applies the patches that crates/client-wasm/src/patch.rs describes. The folding rules are there.
import type * as a2a from "../model.js";
import { setClosing, type Closing } from "./json.js";
import type { Interim } from "./updates.js";
import { VersionedList } from "./versioned-list.js";

type ArtifactHead = Omit<a2a.Artifact, "parts">;

export type Patch = [...Change, Closing, ...([] | [Interim["type"], string, boolean])];

type Change =
  | [a2a.StreamResponse, "none", 0, null]
  | [{ task: a2a.Task }, "task", 0, a2a.Task | null]
  | [{ message: a2a.Message }, "message", 0, null]
  | [{ statusUpdate: a2a.TaskStatusUpdateEvent }, "status", 0 | 1 | 2, a2a.Metadata | null]
  | [{ artifactUpdate: a2a.TaskArtifactUpdateEvent }, "set", number, null]
  | [{ artifactUpdate: a2a.TaskArtifactUpdateEvent }, "extend", number, ArtifactHead | null];

/** The same appended chunk again, with another text. */
export function withText([{ artifactUpdate }, , index]: [a2a.StreamResponse, ...unknown[]], text: string): Patch {
  const update = artifactUpdate as a2a.TaskArtifactUpdateEvent;
  const artifact = { ...update.artifact, parts: [{ ...update.artifact.parts[0], text } as a2a.Part] };
  return [{ artifactUpdate: { ...update, artifact } }, "extend", index as number, null, 0];
}

interface OpenArtifact {
  head: ArtifactHead;
  parts: VersionedList<a2a.Part>;
}

/** JavaScript's copy of the task that Rust folds. */
export class TaskCopy {
  #head: Omit<a2a.Task, "artifacts" | "history">;
  #history: VersionedList<a2a.Message>;
  #artifacts: VersionedList<a2a.Artifact>;
  #open: OpenArtifact[];

  constructor({ artifacts = [], history, ...head }: a2a.Task, closing: Closing) {
    this.#head = head;
    setClosing(head, closing);
    this.#history = new VersionedList(history);
    this.#artifacts = new VersionedList(artifacts);
    this.#open = artifacts.map(open);
  }

  apply([event, kind, index, value, closing]: Patch): void {
    if (kind === "message") {
      this.#history.push(event.message);
    } else if (kind === "status") {
      const { status } = event.statusUpdate;
      this.#head.status = status;
      setClosing(this.#head, closing);
      if (value) this.#head.metadata = value;
      if (index && status.message) this.#history.set(this.#history.length + 1 - index, status.message);
    } else if (kind === "set") {
      this.#open[index] = open(event.artifactUpdate.artifact);
      this.#artifacts.set(index, event.artifactUpdate.artifact);
    } else if (kind === "extend") {
      const target = this.#open[index] as OpenArtifact;
      if (value) target.head = open(value).head;
      for (const part of event.artifactUpdate.artifact.parts) target.parts.push(part);
      const artifact = Object.assign({}, target.head) as a2a.Artifact;
      target.parts.defineOn(artifact, "parts");
      this.#artifacts.set(index, artifact);
    }
  }

  /** The task as it stands. Later patches leave it as it is. */
  snapshot(): a2a.Task {
    const task: a2a.Task = Object.assign({}, this.#head);
    if (!this.#artifacts.isEmpty) this.#artifacts.defineOn(task, "artifacts");
    if (!this.#history.isEmpty) this.#history.defineOn(task, "history");
    return task;
  }
}

function open({ parts, ...head }: ArtifactHead & { parts?: a2a.Part[] }): OpenArtifact {
  return { head, parts: new VersionedList(parts) };
}
