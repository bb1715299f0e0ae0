import type { MessageInit } from "../content/message.js";
import type { Message, Metadata, Part, Task, TaskState } from "../model.js";
import { ArtifactWriter, type ArtifactOptions } from "./artifact.js";
import type { Caller } from "./access.js";
import { ChunkWriter, type Source } from "./chunks.js";
import { writeMessage, writeRemote, type Delegated, type Remote } from "./delegation.js";
import { toEngine } from "./failure.js";
import { toParts, type Output } from "./output.js";
import type { Session } from "./session.js";

/** What `T` is after a trip through JSON, as a step's result takes on every run. */
export type Stored<T> = T extends { toJSON(): infer Json }
  ? Json
  : T extends object
    ? { [Key in keyof T]: Stored<T[Key]> }
    : T;

type StepResult<T> = T extends undefined ? null : Stored<T>;

/** @internal */
export interface Surroundings<Env> {
  session: Session;
  /** From crates/worker-wasm/src/run_state.rs, which writes `null` for what is unset. */
  facts: Turn;
  env: Env;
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
  readonly #session: Session;

  /** @internal */
  constructor({ session, facts, env }: Surroundings<Env>) {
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
    this.#session = session;
  }

  /** The message's text parts, joined by line breaks. */
  get text(): string {
    return this.message.parts.flatMap((part) => part.text ?? []).join("\n");
  }

  /** Aborted when the run is over, as when its task is canceled. Pass it to `fetch`. */
  get signal(): AbortSignal {
    return this.#session.signal;
  }

  /** The conversation's other tasks, oldest first: the latest `limit`, or as many as fit in `taskBytes`. */
  async contextTasks(limit = 10): Promise<Task[]> {
    return JSON.parse(await this.#session.wait((run) => run.contextTasks(limit)));
  }

  /** The tasks that the message references. Ids that the caller has no task for are left out. */
  async referencedTasks(): Promise<Task[]> {
    return JSON.parse(await this.#session.wait((run) => run.referencedTasks()));
  }

  /** A part's bytes, whatever its kind. A URL is fetched under `fileUrls` and `limits.fileBytes`. */
  fileBytes(part: Part): Promise<Uint8Array<ArrayBuffer>> {
    return this.#session.wait((run) => run.fileBytes(JSON.stringify(part ?? null)));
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
  readonly #surroundings: Surroundings<Env>;
  readonly #session: Session;
  /** Which step this view of the turn belongs to. Outside all steps it is 0. */
  readonly #section: number;
  #answer: ChunkWriter | undefined;

  /** @internal */
  constructor(surroundings: Surroundings<Env>, section: number) {
    super(surroundings);
    const { session, facts } = surroundings;
    this.taskId = facts.taskId;
    this.pausedIn = facts.pausedIn ?? undefined;
    this.resumedWith = facts.resumedWith;
    this.#surroundings = surroundings;
    this.#session = session;
    this.#section = section;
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
    this.#answer ??= new ChunkWriter(this.#session, (run, chunk, isText) => run.say(this.#section, chunk, isText), true);
    await this.#answer.write(content);
  }

  /** Starts a new artifact, which exists from its first write. */
  artifact(name: string, options: ArtifactOptions = {}): ArtifactWriter {
    return new ArtifactWriter(this.#session, this.#section, name, options);
  }

  /** Tells the caller how the work is going, in a WORKING status. */
  async progress(message: Output): Promise<void> {
    const parts = JSON.stringify(await toParts(message));
    await this.#session.wait<unknown>((run) => run.progress(parts));
  }

  /**
   * Runs `work` and stores its result as JSON. When a resumable turn runs again, a finished step
   * gives that result without running or emitting; an interrupted one starts over, and its
   * artifacts replace those that it had begun.
   *
   * `name` must be unique in the turn. Write a step's output through the turn that `work` is given.
   */
  async step<T>(name: string, work: (step: Turn<Env>) => T | Promise<T>): Promise<StepResult<T>> {
    const thrown: unknown[] = [];
    const attempt = async (section: number) => {
      try {
        // Off the engine's stack, as the agent's code always is.
        const result = await Promise.resolve(new Turn(this.#surroundings, section)).then(work);
        return JSON.stringify(result) ?? "null";
      } catch (error) {
        thrown.push(error);
        throw toEngine(error);
      }
    };
    try {
      return JSON.parse(await this.#session.wait((run) => run.step(this.#section, String(name), attempt)));
    } catch (error) {
      throw thrown.length > 0 ? thrown[0] : error;
    }
  }

  /**
   * Waits until `milliseconds` after the first time that this line was reached.
   *
   * In a resumable turn and outside all steps, a wait of more than ten seconds ends the run and lets
   * the object sleep: the promise never settles, and an alarm runs the turn again. Anywhere else it
   * is a plain `sleep`. `name` is a step's name.
   */
  durableSleep(name: string, milliseconds: number): Promise<void> {
    return this.#session.sleep((run) => run.durableSleep(this.#section, String(name), milliseconds), forever);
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

/** A run that is put aside has not failed, so the agent's `catch` must not see it. */
function forever(): Promise<never> {
  return new Promise(() => {});
}
