import type { AgentCard, AgentSkill, Message, TaskState } from "../model.js";
import type { Access, Caller } from "./access.js";
import type { Outcome } from "./outcome.js";
import type { Output } from "./output.js";
import type { Incoming, Turn } from "./turn.js";

type Eventually<T> = T | Promise<T>;

/** An agent, with who may call it and within what limits. `Env` is the Worker's bindings. */
export interface AgentDefinition<Env = unknown> extends Access<Env> {
  /** Names the agent's storage, so it must never change. Its path and its card's name may. */
  id?: string | undefined;
  card: Card;
  /**
   * Handles one message of a task. A task's turns never overlap, and outlive their requests.
   * Returning nothing completes the task, and throwing fails it.
   */
  run(turn: Turn<Env>): Eventually<Outcome | void>; // eslint-disable-line @typescript-eslint/no-invalid-void-type -- `run` may return a `say`
  /**
   * Answers a message directly, with no task. It is asked first, about each message that continues
   * no task, while the caller waits. `undefined` goes on to `run`.
   */
  reply?(incoming: Incoming<Env>): Eventually<Output | undefined>;
  /** Whether a turn is run again after a crash, skipping its finished steps. If not, it fails. */
  resumable?: boolean | ((message: Message) => boolean) | undefined;
  /**
   * Is told each time that a task enters a state: in order, at least once, and in the task's object.
   * If it throws it is tried again as a webhook is, and later changes wait.
   */
  onStateChange?(change: StateChange, env: Env): unknown;
  /** The binding of an R2 bucket, for uploads and for files that the agent stores. */
  files?: string | undefined;
  /** Whether a direct reply and its message are kept in their conversation, as a finished task is. On by default. */
  keepReplies?: boolean | undefined;
  /** The binding of a D1 database, in which to keep a row for each task of every caller. */
  view?: string | undefined;
  /**
   * Turns the operator's API on: each operator's name, with the name of the secret that holds their
   * key of 32 random characters or more. Operators can read, cancel and erase every caller's tasks.
   */
  operators?: Record<string, string> | undefined;
  limits?: Limits | undefined;
  /**
   * How many objects a caller's tasks are spread over, from 1 to 256. By default a caller has one,
   * and the anonymous caller, `{}`, has 16. Raise it freely; lowering it hides the tasks beyond.
   */
  shards?: readonly { caller: Caller; count: number }[] | undefined;
  /** Lets browsers call only from these origins, and with cookies. By default any may, without. */
  origins?: readonly string[] | undefined;
  /** Where push notifications may go. */
  webhooks?: UrlPolicy | undefined;
  /** Where `fileBytes` may fetch from. */
  fileUrls?: UrlPolicy | undefined;
  /**
   * How an answer that was said in pieces is closed, for the frameworks that call the agent: by an
   * update with the whole artifact (the default), by the COMPLETED status's message, or not at all.
   */
  closing?: "artifact" | "status" | "none" | undefined;
  /** On by default. */
  streaming?: boolean | undefined;
  /** On by default. */
  pushNotifications?: boolean | undefined;
  /** Whether a repeated message gets the first one's task or reply. On by default. */
  duplicateDetection?: boolean | undefined;
  /** Treats all anonymous callers as one, so that **anyone can list and read every task**. */
  shareAnonymousTasks?: boolean | undefined;
  /** Leaves the members of A2A 0.3 out of the card, so that clients of 0.3 cannot discover the agent. */
  strictCard?: boolean | undefined;
  /** Lists plain gRPC on the card, at this address. Something there must translate it to gRPC-Web. */
  grpcFrontEnd?: string | undefined;
}

/** A task has entered a state. */
export interface StateChange {
  /** The same when this change is told again, and on no other. */
  id: string;
  taskId: string;
  contextId: string;
  caller: Caller;
  tenant: string | undefined;
  state: TaskState;
  /** When, in ISO 8601. */
  at: string;
}

type Described = "defaultInputModes" | "defaultOutputModes" | "provider" | "documentationUrl" | "iconUrl";

/**
 * What an agent says about itself. URLs, capabilities and security are filled in. By default it is
 * at version 1.0.0, takes and gives `text/plain`, and has one skill made from its description.
 */
export interface Card extends Partial<Pick<AgentCard, "version" | Described>> {
  name: string;
  description: string;
  skills?: Skill[];
}

/** By default, its only tag is its id. */
export interface Skill extends Omit<AgentSkill, "tags" | "securityRequirements"> {
  tags?: string[];
  /** Required of whoever uses the skill. Without `skillOf`, every message needs them. */
  scopes?: string[];
}

/** Which addresses a caller can make the agent contact. By default: HTTPS, to a public host name. */
export interface UrlPolicy {
  /** These public hosts alone. `*.example.com` stands for its subdomains. */
  only?: readonly string[];
  /** Also these hosts, even if private and even over plain HTTP. For development. */
  trust?: readonly string[];
}

/** Counts hold in each of a caller's shards. For anonymous callers they hold per address. */
export interface Limits {
  /** A request's body: 8 MiB. */
  requestBytes?: number;
  /** How deeply a request's JSON nests: 64. */
  jsonDepth?: number;
  /** How many values a request's JSON holds: 200,000. */
  jsonValues?: number;
  /** A task as stored, with its history and replaced artifacts: 32 MiB. */
  taskBytes?: number;
  /** A file that is read whole from a URL part: 16 MiB. */
  fileBytes?: number;
  /** One upload to the bucket: 100 MiB. Cloudflare's plans limit it too. */
  uploadBytes?: number;
  /** The size of a caller's files in the bucket at which no more are taken: 10 GiB. */
  bucketBytes?: number;
  /** How long a link to a file in the bucket lasts: an hour. */
  fileLinkMs?: number;
  /** A conversation's state, as JSON: 256 KiB. At most 1 MiB. */
  stateBytes?: number;
  /** The size at which an object refuses new tasks: 1 GiB. */
  objectBytes?: number;
  /** A caller's tasks that run at once: 256. */
  runningTasks?: number;
  /** A caller's open streams and blocking sends: 1,024. */
  subscribers?: number;
  /** A task's push configurations: 10. */
  pushConfigs?: number;
  /** How often a resumable turn is started without finishing a step: 5. */
  attempts?: number;
  /** One run of a turn, not counting durable sleep: an hour. */
  runTimeMs?: number;
  /** How long after a commit more output waits for the next: 50. Less shows a paced stream sooner, and writes more billed rows. */
  groupCommitMs?: number;
  /** How long a stream stays open on a paused or sleeping task: 5 minutes. */
  idleStreamMs?: number;
  /** How long a subscriber may leave a piece of its stream unread: a minute. */
  stalledStreamMs?: number;
  /** How long a webhook or `onStateChange` has to answer: 10 seconds. */
  webhookTimeoutMs?: number;
  /** How long one notification, change of state or remote cancel is tried: 24 hours. */
  webhookRetryMs?: number;
  /** How long a finished or paused task, or a direct reply, is kept after its last change: 30 days. */
  retentionMs?: number;
}
