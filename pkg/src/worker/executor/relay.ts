import { isActive } from "../../conversation/task-state.js";
import type { Artifact, Message, Metadata, StreamResponse, Task, TaskStatus } from "../../model.js";
import type { Turn } from "../turn.js";
import type { Execution } from "./execution.js";
import type { Start } from "./start.js";

/** The status that ends a turn, with the metadata that came with it. */
export interface Ending {
  status: TaskStatus;
  metadata?: Metadata | undefined;
}

/** Writes an executor's events to the task, until one of them ends the turn. */
export class Relay {
  readonly #turn: Turn;
  readonly #start: Start;
  /** The artifacts that this run has written to. */
  readonly #written = new Set<string>();
  /** The messages that the history has. An executor repeats them each time that it publishes the task. */
  readonly #said: Set<string>;
  #showsMessage = false;
  /** From artifacts' events. The SDK adds it to the task's, as only a status does here. */
  #owed: Metadata = {};
  /** A whole task's status ends the turn only if no other follows: executors begin by publishing the paused task. */
  #lastWord: Ending | undefined;

  constructor(turn: Turn, start: Start) {
    this.#turn = turn;
    this.#start = start;
    this.#said = new Set(start.task?.history?.map(({ messageId }) => messageId));
    if (start.task && turn.pausedIn) this.#lastWord = { status: start.task.status };
  }

  async follow(execution: Execution): Promise<Ending> {
    for (let event = await execution.next(); event; event = await execution.next()) {
      const ending = await this.#write(event);
      if (ending) return { ...ending, metadata: this.#withOwed(ending.metadata) };
    }
    if (this.#lastWord) return { ...this.#lastWord, metadata: this.#withOwed() };
    throw new Error("The executor returned, and had published no final status, question or message");
  }

  async #write({ task, message, statusUpdate, artifactUpdate }: StreamResponse): Promise<Ending | undefined> {
    // Where there is a task, a message has to be one of its statuses.
    if (message) return { status: { state: this.#lastWord?.status.state ?? "TASK_STATE_COMPLETED", message } };
    if (task) await this.#writeTask(task);
    if (artifactUpdate) {
      const { artifact, append = false, lastChunk = false, metadata } = artifactUpdate;
      if (artifact) await this.#writeChunk(artifact, append, lastChunk, metadata);
    }
    if (statusUpdate) {
      const { status = { state: "TASK_STATE_WORKING" }, metadata } = statusUpdate;
      if (isFinal(status)) return { status, metadata };
      this.#lastWord = undefined;
      await this.#report(status.message, metadata);
    }
    return undefined;
  }

  async #writeTask({ status, history = [], artifacts = [], metadata }: Task): Promise<void> {
    const isNews = ({ role, messageId }: Message) => role === "ROLE_AGENT" && !this.#said.has(messageId);
    for (const message of history) {
      if (isNews(message) && message.messageId !== status?.message?.messageId) await this.#report(message);
    }
    for (const artifact of artifacts) {
      const isUnchanged = !this.#written.has(artifact.artifactId) && isSame(artifact, this.#earlier(artifact));
      if (!isUnchanged) await this.#writeChunk(artifact, false, false);
    }
    this.#lastWord = status && isFinal(status) ? { status } : undefined;
    const message = !this.#lastWord && status?.message && isNews(status.message) ? status.message : undefined;
    await this.#report(message, isSame(metadata, this.#start.task?.metadata) ? undefined : metadata);
  }

  /** The task is WORKING already, so a status that says no more than that is left out. */
  async #report(message: Message | undefined, metadata?: Metadata): Promise<void> {
    const news = this.#withOwed(metadata);
    if (!message && !news && !this.#showsMessage) return;
    this.#showsMessage = message !== undefined;
    if (message) this.#said.add(message.messageId);
    await this.#turn.status({ message, metadata: news });
  }

  /** A run's first chunk of an artifact undoes what an interrupted run wrote to it. */
  async #writeChunk(chunk: Artifact, append: boolean, last: boolean, metadata?: Metadata): Promise<void> {
    const isFirst = !this.#written.has(chunk.artifactId);
    const earlier = isFirst && append ? this.#earlier(chunk) : undefined;
    this.#written.add(chunk.artifactId);
    this.#owed = { ...this.#owed, ...metadata };
    if (earlier && this.#start.grown?.includes(chunk.artifactId)) await this.#turn.chunk({ artifact: earlier, append: false, lastChunk: false });
    await this.#turn.chunk({ artifact: chunk, append: append && (!isFirst || earlier !== undefined), lastChunk: last, metadata });
  }

  #withOwed(metadata?: Metadata): Metadata | undefined {
    const all = { ...this.#owed, ...metadata };
    this.#owed = {};
    return Object.keys(all).length > 0 ? all : undefined;
  }

  #earlier({ artifactId }: Artifact): Artifact | undefined {
    return this.#start.task?.artifacts?.find((artifact) => artifact.artifactId === artifactId);
  }
}

const isFinal = (status: TaskStatus) => status.state !== undefined && !isActive({ status });
const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);
