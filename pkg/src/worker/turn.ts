import type { MessageInit } from "../content/message.js";
import type { Message, Metadata, Part, Task, TaskArtifactUpdateEvent, TaskState } from "../model.js";
import { ArtifactWriter, type ArtifactOptions } from "./artifact.js";
import type { Caller } from "./access.js";
import { ChunkWriter, type Source } from "./chunks.js";
import { writeMessage, writeRemote, type Delegated, type Remote } from "./delegation.js";
import { storeFile, type StoreFileOptions, type FileSource } from "./files.js";
import { toParts, type Output, type Status } from "./output.js";
import type { Session } from "./session.js";
import { forever, runStep, type Attempt, type StepOptions } from "./step.js";

/** What `T` is after a trip through JSON, as a step's result takes on every run. */
export type Stored<T> = T extends { toJSON(): infer Json }
  ? Json
  : T extends object
    ? { [Key in keyof T]: Stored<T[Key]> }
    : T;

type StepResult<T> = T extends undefined ? null : Stored<T>;

/**
 * JSON that belongs to a conversation, and that no caller sees. It is limited by `stateBytes`, and goes
 * when the conversation goes. A rerun of the turn reads what its first run read, and does not write
 * again. What a superseded task set is undone.
 */
export interface ContextState {
  /** `undefined` for a key that is not set. */
  get<T = unknown>(key: string): Promise<T | undefined>;
  /** `undefined` or `null` unsets the key. */
  set(key: string, value: unknown): Promise<void>;
}

/** @internal */
export interface Surroundings<Env> {
  session: Session;
  /** From crates/worker-wasm/src/run_state.rs, which writes `null` for what is unset. */
  facts: Turn;
  env: Env;
  /** Within a step that has a timeout. */
  signal?: AbortSignal | undefined;
}

/** A message as an agent receives it, with its sender and its surroundings. */
export class Incoming<Env = unknown> {
  readonly message: Message;
  /** The conversation that it belongs to. */
  readonly contextId: string;
  readonly caller: Caller;
  /** The tenant that the message came under. */
  readonly tenant: string | undefined;
  /** The scopes that the caller held when they sent the message. */
  readonly scopes: string[];
  /** The claims of the credential that came with the message. */
  readonly claims: Metadata;
  /** The URIs of the extensions that the request activated. */
  readonly extensions: string[];
  /** The request's W3C `traceparent`, to pass on to the services that the agent calls. */
  readonly traceparent: string | undefined;
  /** The media types that the caller can use. Empty means any. */
  readonly acceptedOutputModes: string[];
  /** The request's metadata, which is not the message's. */
  readonly requestMetadata: Metadata;
  /** The Worker's bindings, variables and secrets. */
  readonly env: Env;
  /** @internal The id that the message's task has, or will have if it gets one. */
  readonly upcomingTaskId: string;
  readonly #session: Session;
  readonly #signal: AbortSignal | undefined;

  /** @internal */
  constructor({ session, facts, env, signal }: Surroundings<Env>) {
    this.message = facts.message;
    this.contextId = facts.contextId;
    this.caller = facts.caller;
    this.tenant = facts.tenant ?? undefined;
    this.scopes = facts.scopes;
    this.claims = facts.claims;
    this.extensions = facts.extensions;
    this.traceparent = facts.traceparent ?? undefined;
    this.acceptedOutputModes = facts.acceptedOutputModes;
    this.requestMetadata = facts.requestMetadata;
    this.env = env;
    this.upcomingTaskId = facts.taskId;
    this.#signal = signal;
    this.#session = session;
  }

  /** The message's text parts, joined by line breaks. */
  get text(): string {
    return this.message.parts.flatMap((part) => part.text ?? []).join("\n");
  }

  /** Aborted when the run is over, as when its task is canceled, or when a step times out. Pass it to `fetch`. */
  get signal(): AbortSignal {
    return this.#signal ?? this.#session.signal;
  }

  /** The conversation's other tasks, in the order that they began: the last `limit`, or as many as fit in `taskBytes`. */
  async contextTasks(limit = 10): Promise<Task[]> {
    return JSON.parse(await this.#session.wait((run) => run.contextTasks(limit)));
  }

  /** The tasks that the message references. Ids that the caller has no task for are left out. */
  async referencedTasks(): Promise<Task[]> {
    return JSON.parse(await this.#session.wait((run) => run.referencedTasks()));
  }

  /** A part's bytes, whatever its kind. An upload is read from the bucket, and any other URL is fetched under `fileUrls`, both within `limits.fileBytes`. */
  fileBytes(part: Part): Promise<Uint8Array<ArrayBuffer>> {
    return this.#session.wait((run) => run.fileBytes(JSON.stringify(part ?? null)));
  }

  /** The same as a stream, of any size. It is cut if it goes unread for a minute. */
  fileStream(part: Part): Promise<ReadableStream<Uint8Array>> {
    return this.#session.wait((run) => run.fileStream(JSON.stringify(part ?? null)));
  }

  /** Waits, with the object awake. For long waits see {@link Turn.durableSleep}. */
  sleep(milliseconds: number): Promise<void> {
    return this.#session.sleep((run) => run.sleep(milliseconds));
  }
}

/** One message of a task, and the means to work on it. Once the turn is over, its methods throw. */
export class Turn<Env = unknown> extends Incoming<Env> {
  readonly taskId: string;
  /** The pause that this turn ends. Unset on the first turn, and for a message that was not sent during a pause. */
  readonly pausedIn: TaskState | undefined;
  /** What the application resumed the task with, if that began this turn. */
  readonly resumedWith: unknown;
  /** Whether this turn began because a pause's `timeoutMs` passed. The message is then the previous turn's. */
  readonly timedOut: boolean;
  /** Which attempt at its step this is, from 1. Outside all steps it is 1. */
  readonly attempt: number;
  readonly #surroundings: Surroundings<Env>;
  readonly #session: Session;
  /** Which step this view of the turn belongs to. Outside all steps it is 0. */
  readonly #section: number;
  #answer: ChunkWriter | undefined;

  /** @internal */
  constructor(surroundings: Surroundings<Env>, { section, number }: Attempt = { section: 0, number: 1 }) {
    super(surroundings);
    const { session, facts } = surroundings;
    this.taskId = facts.taskId;
    this.pausedIn = facts.pausedIn ?? undefined;
    this.resumedWith = facts.resumedWith;
    this.timedOut = facts.timedOut;
    this.attempt = number;
    this.#surroundings = surroundings;
    this.#session = session;
    this.#section = section;
  }

  /** The conversation's state. */
  get state(): ContextState {
    const [session, section] = [this.#session, this.#section];
    return {
      get: async (key) => JSON.parse(await session.wait((run) => run.getState(section, String(key)))) ?? undefined,
      async set(key, value) {
        const json = JSON.stringify(value) ?? "null";
        await session.wait((run) => run.setState(section, String(key), json));
      },
    };
  }

  /** Gives the conversation a title, of up to 200 characters. One that its caller has given stays. */
  setTitle(title: string): Promise<void> {
    return this.#session.wait((run) => run.setTitle(this.#section, String(title)));
  }

  /**
   * Stores a file of any size in the agent's bucket, and gives a part with a link to it, to say or to
   * write to an artifact. The file goes with the task.
   */
  storeFile(source: FileSource, options: StoreFileOptions = {}): Promise<Part> {
    return storeFile(this.#session, source, options);
  }

  /** The task as it stands, with its history and its output so far. */
  async task(): Promise<Task> {
    return JSON.parse(await this.#session.wait((run) => run.task(true)));
  }

  /** The task's messages, from both sides, oldest first. */
  async history(): Promise<Message[]> {
    return JSON.parse(await this.#session.wait((run) => run.task(false))).history ?? [];
  }

  /**
   * A handle, safe in a URL, for the link of `Outcome.awaitAuth`. The route behind the link opens it
   * with `approval`. It ends only this turn's pause, once, and in time. It needs `approvalSecret`.
   */
  approvalHandle(lifetimeMs: number): string {
    return this.#session.call((run) => run.approvalHandle(lifetimeMs));
  }

  /**
   * Adds to the turn's answer: a chunk, or each chunk of a source as it comes, with its bytes read
   * as UTF-8. Text streams as it is said, and is one part in every snapshot.
   *
   * What a step says is an artifact of its own, so that a rerun can replace it.
   */
  async say(content: Output | Source): Promise<void> {
    this.#answer ??= new ChunkWriter(this.#session, (run, chunk, isText, from) => run.say(this.#section, chunk, isText, from), true, () => this.signal);
    await this.#answer.write(content);
  }

  /** Starts a new artifact, which exists from its first write. */
  artifact(name: string, options: ArtifactOptions = {}): ArtifactWriter {
    return new ArtifactWriter(this.#session, this.#section, name, options, () => this.signal);
  }

  /** Tells the caller how the work is going, in a WORKING status. A rerun does not repeat what it has told. */
  async progress(message: Output): Promise<void> {
    const parts = JSON.stringify(await toParts(message));
    await this.#session.wait<unknown>((run) => run.progress(this.#section, parts));
  }

  /** @internal A WORKING status as another framework made it. */
  async status(status: Status): Promise<void> {
    const json = JSON.stringify(status);
    await this.#session.wait<unknown>((run) => run.progress(this.#section, json));
  }

  /** @internal An artifact's event as another framework made it. */
  async chunk(event: Omit<TaskArtifactUpdateEvent, "taskId" | "contextId">): Promise<void> {
    const json = JSON.stringify({ ...event, taskId: this.taskId, contextId: this.contextId });
    await this.#session.wait<unknown>((run) => run.publish(json));
  }

  /**
   * Runs `work`, and stores its result as JSON, or its error. When a resumable turn runs again, a
   * step that has ended gives the same without running or emitting. An interrupted one starts over,
   * and its artifacts replace those that it had begun.
   *
   * `name` must be unique in the turn, but can be used again after a failure. Write a step's output
   * through the turn that `work` is given.
   */
  step<T>(name: string, work: (step: Turn<Env>) => T | Promise<T>, options: StepOptions = {}): Promise<StepResult<T>> {
    const attempt = (place: Attempt, timeout?: AbortSignal) => {
      const signal = timeout ? AbortSignal.any([this.signal, timeout]) : this.#surroundings.signal;
      return work(new Turn({ ...this.#surroundings, signal }, place));
    };
    return runStep(this.#session, this.#section, String(name), attempt, options) as Promise<StepResult<T>>;
  }

  /**
   * Waits until `milliseconds` after the first time that this line was reached. `name` is a step's name.
   *
   * When a resumable turn does nothing but wait like this, outside all steps and for more than ten
   * seconds, its run ends and the object sleeps: the promise never settles, and an alarm runs the
   * turn again. Otherwise it is a plain `sleep`.
   */
  durableSleep(name: string, milliseconds: number): Promise<void> {
    return this.#session.sleep((run) => run.durableSleep(this.#section, String(name), milliseconds), forever);
  }

  /**
   * The data of the oldest event of this name that no wait has taken, or `undefined` after
   * `timeoutMs`. By default it waits for as long as `limits.retentionMs`. `tasks(…).sendEvent`
   * delivers an event, before the wait or during it.
   *
   * The object sleeps as in `durableSleep`, and a rerun gets the same result. Each call takes one
   * event, so it can be used in a loop.
   */
  async waitForEvent<T = unknown>(name: string, { timeoutMs }: { timeoutMs?: number | undefined } = {}): Promise<T | undefined> {
    const taken = await this.#session.sleep((run) => run.waitForEvent(this.#section, String(name), timeoutMs), forever);
    return JSON.parse(taken)[0];
  }

  /**
   * Sends a message to another agent, and waits for its result. `name` is a step's name.
   *
   * - Its progress messages become this task's.
   * - If it asks for input or authorisation, this task pauses with the same question, and the
   *   promise never settles. The answer goes to that agent, and **this turn runs again from its
   *   start**, with its own message and skipping its finished steps.
   * - When a resumable turn runs again after a crash, it attaches to the same remote task.
   * - If this task ends first, in any way, the remote task is canceled.
   * - If the remote task does not complete, this throws a `Failure` with its reason. That is stored
   *   too, so try again under another name.
   */
  async delegate(name: string, remote: string | URL | Remote, content: Output | MessageInit): Promise<Delegated> {
    const [address, message] = [writeRemote(remote), await writeMessage(content)];
    const [text, delegated] = JSON.parse(
      await this.#session.wait((run) => run.delegate(this.#section, String(name), address, message), forever),
    );
    return { ...delegated, text };
  }
}
