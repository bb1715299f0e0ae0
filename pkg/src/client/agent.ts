import { toMessage, type Content } from "../content/message.js";
import type { Connection, Pending } from "../generated/client.js";
import type * as a2a from "../model.js";
import { answers, onlyAnswer } from "../boundary/pending.js";
import { readResult, toJson, type Result } from "../boundary/json.js";
import { callSettings, relayNotices, type Fetch, type Hooks, type Notice } from "./settings.js";
import { follow, type Update } from "../boundary/updates.js";
import type { RouteOptions } from "../routes/call.js";
import { callConversation, listConversations, type ConversationSummary } from "../routes/conversations.js";
import type { UploadOptions } from "../routes/files.js";

/** What every call to an agent takes. */
export interface CallOptions {
  /** Aborts the request. A task goes on: `cancelTask` stops it. */
  signal?: AbortSignal | undefined;
  /** Overrides the connection's timeout. */
  timeoutMs?: number | undefined;
  /** Overrides how many failures in a row are tried again. It may be `Infinity`. */
  retries?: number | undefined;
  /** Hears of this call's retries and skipped events, as the connection's hook does too. */
  onNotice?: ((notice: Notice) => void) | undefined;
}

/** Where a message belongs, and how it should be answered. */
export interface SendOptions extends CallOptions, UploadOptions, a2a.SendMessageConfiguration {
  /** Continues a task, such as one that asked a question. */
  taskId?: string | undefined;
  /** The `messageId` of the question that this answers. Our agents refuse it if that is no longer open. */
  questionId?: string | undefined;
  /** Continues a conversation. */
  contextId?: string | undefined;
  /** Other tasks that give the message context. */
  referenceTaskIds?: string[] | undefined;
  /** The request's metadata. A message's own goes in the message. */
  metadata?: a2a.Metadata | undefined;
}

/** `uncovered` has the paths of members that the signature leaves out: anyone could have added them. */
export type CardSignature =
  | { status: "unchecked" | "unsigned" }
  | { status: "invalid"; reason: string }
  | { status: "verified"; keyId: string; uncovered: string[] };

/** @internal */
export interface Authorized {
  url: string;
  headers: Headers;
  redirect: RequestRedirect;
  token: string | undefined;
}

type Updates = AsyncGenerator<Update, void, undefined>;

/** A connection to one agent, from `connect`. */
export class Agent {
  /** The agent's card, in 1.0 form. */
  readonly card: a2a.AgentCard;
  /** The card's JSON as it was served. */
  readonly servedCard: Record<string, unknown>;
  /** Where the card was found. */
  readonly cardUrl: string;
  /** The interface in use, with its URL made absolute. */
  readonly interface: a2a.AgentInterface;
  /** What the `verify` option found. */
  readonly signature: CardSignature;
  // A function of the connection, since a private field cannot be read through Vue's proxies.
  private readonly start: (operation: string, params: object, options: CallOptions) => Pending;
  /** @internal The connection's `fetch` option. */
  readonly fetch: Fetch | undefined;
  /**
   * @internal Where a request for `path`, under the interface's URL, goes, and with which credentials. After a 401,
   * ask again with the `token` that was refused.
   */
  readonly authorize: (path: string, refused?: string) => Promise<Authorized>;

  /** @internal */
  constructor(connection: Connection, hooks: Hooks) {
    const [card, chosen, cardUrl, usesTokens, status, subject, ...uncovered] = connection.describe();
    this.card = card;
    this.servedCard = JSON.parse(new TextDecoder().decode(connection.servedCard()));
    this.cardUrl = cardUrl;
    this.interface = chosen;
    this.signature = { status };
    if (status === "invalid") this.signature = { status, reason: subject };
    if (status === "verified") this.signature = { status, keyId: subject, uncovered };
    this.start = (operation, params, options) =>
      connection.call(operation, toJson(params), callSettings(options), relayNotices(options.onNotice));
    this.fetch = hooks.fetch;
    this.authorize = async (path, refused) => {
      const token = usesTokens ? await hooks.tokenSource?.(refused) : undefined;
      const [url, headers, follows] = connection.authorise(under(chosen.url, path), token);
      return { url, headers: new Headers(headers), redirect: follows ? "follow" : "manual", token };
    };
  }

  /** Sends a message, and by default waits until the task finishes or pauses. */
  async send(content: Content, options: SendOptions = {}): Promise<a2a.SendMessageResponse> {
    return this.call("SendMessage", await sendRequest(this, content, options), options);
  }

  /** Sends a message and follows the task, across cuts, until it finishes or pauses. */
  stream(content: Content, options: SendOptions = {}): Updates {
    return this.follow("SendStreamingMessage", () => sendRequest(this, content, options), options);
  }

  /** Follows a task from its present state. A paused one is watched until it moves on. */
  subscribe(id: string, options: CallOptions = {}): Updates {
    return this.follow("SubscribeToTask", () => ({ id }), options);
  }

  /** The task as it stands. `historyLength` keeps only that many of its latest messages. */
  getTask(
    id: string,
    options: CallOptions & { historyLength?: number | undefined } = {},
  ): Promise<a2a.Task> {
    return this.call("GetTask", { id, historyLength: options.historyLength }, options);
  }

  /** One page of the caller's tasks, most recently changed first. */
  listTasks(query: a2a.ListTasksRequest & CallOptions = {}): Promise<a2a.ListTasksResponse> {
    return this.call("ListTasks", { ...query, signal: undefined }, query);
  }

  /** Every task that matches. A page is fetched when the loop reaches it. */
  async *tasks(
    query: a2a.ListTasksRequest & CallOptions = {},
  ): AsyncGenerator<a2a.Task, void, undefined> {
    let { pageToken } = query;
    do {
      const page = await this.listTasks({ ...query, pageToken });
      yield* page.tasks;
      // An agent that ignores the token would otherwise be read for ever.
      pageToken = page.nextPageToken === pageToken ? "" : page.nextPageToken;
    } while (pageToken);
  }

  /** The caller's conversations, most recently changed first. A page is fetched when the loop reaches it. */
  conversations(options: RouteOptions = {}): AsyncGenerator<ConversationSummary, void, undefined> {
    return listConversations(this, options);
  }

  /** Gives a conversation a title, of up to 200 characters. */
  renameConversation(contextId: string, title: string, options: RouteOptions = {}): Promise<ConversationSummary> {
    return callConversation(this, "POST", contextId, { ...options, body: { title } });
  }

  /** Deletes its tasks, state and files. Tasks that run are stopped. */
  async deleteConversation(contextId: string, options: RouteOptions = {}): Promise<void> {
    await callConversation(this, "DELETE", contextId, options);
  }

  /** Asks the agent to stop a task, and gives the task. */
  cancelTask(
    id: string,
    options: CallOptions & { metadata?: a2a.Metadata | undefined } = {},
  ): Promise<a2a.Task> {
    return this.call("CancelTask", { id, metadata: options.metadata }, options);
  }

  /** Has a task's events posted to a webhook. */
  createPushConfig(
    config: a2a.TaskPushNotificationConfig & { taskId: string },
    options: CallOptions = {},
  ): Promise<a2a.TaskPushNotificationConfig> {
    return this.call("CreateTaskPushNotificationConfig", config, options);
  }

  /** One of a task's webhooks. */
  getPushConfig(
    taskId: string,
    id: string,
    options: CallOptions = {},
  ): Promise<a2a.TaskPushNotificationConfig> {
    return this.call("GetTaskPushNotificationConfig", { taskId, id }, options);
  }

  /** One page of a task's webhooks. */
  listPushConfigs(
    taskId: string,
    options: CallOptions & Pick<a2a.ListTasksRequest, "pageSize" | "pageToken"> = {},
  ): Promise<a2a.ListTaskPushNotificationConfigsResponse> {
    const { pageSize, pageToken } = options;
    return this.call("ListTaskPushNotificationConfigs", { taskId, pageSize, pageToken }, options);
  }

  /** Removes a webhook from a task. */
  async deletePushConfig(taskId: string, id: string, options: CallOptions = {}): Promise<void> {
    await this.call("DeleteTaskPushNotificationConfig", { taskId, id }, options);
  }

  /** The card that the agent shows to authenticated callers. */
  getExtendedCard(options: CallOptions = {}): Promise<a2a.AgentCard> {
    return this.call("GetExtendedAgentCard", {}, options);
  }

  private async call<T>(operation: string, params: object, options: CallOptions): Promise<T> {
    const start = () => this.start(operation, params, options);
    return readResult(await onlyAnswer<Result<a2a.Task>>(start, options.signal), tasksIn) as T;
  }

  private follow(operation: string, params: () => object, options: CallOptions): Updates {
    return follow(async () => {
      const ready = await params();
      return answers(() => this.start(operation, ready, options), options.signal);
    }, options.signal);
  }
}

/** The queries of both are kept. */
function under(base: string, path: string): string {
  const [directory = "", query] = base.split(/\?(.*)/);
  return `${directory.replace(/\/*$/, "/")}${path}${query ? (path.includes("?") ? "&" : "?") + query : ""}`;
}

function tasksIn(result: a2a.Task & { task?: a2a.Task; tasks?: a2a.Task[] }): a2a.Task[] {
  return result.tasks ?? [result.task ?? result];
}

async function sendRequest(agent: Agent, content: Content, options: SendOptions) {
  const { acceptedOutputModes, historyLength, returnImmediately, taskPushNotificationConfig } =
    options;
  return {
    message: await toMessage(agent, content, options),
    configuration: {
      acceptedOutputModes,
      historyLength,
      returnImmediately,
      taskPushNotificationConfig,
    },
    metadata: options.metadata,
  };
}
