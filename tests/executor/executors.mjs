// Executors on the official SDK's API, which know nothing of a2a-edge. A task's first word picks one.
import { AgentCard, Artifact, Message, Part, Role, TaskState } from "@a2a-js/sdk";
import { AgentEvent } from "@a2a-js/sdk/server";

const { TASK_STATE_SUBMITTED, TASK_STATE_WORKING, TASK_STATE_COMPLETED, TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED } = TaskState;

export const EXTENSION = "urn:test:receipts:v1";

export const cardAt = (url) =>
  AgentCard.fromJSON({
    name: "Executors",
    description: "Written for the official SDK",
    version: "2.1.0",
    supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    capabilities: { streaming: true, extensions: [{ uri: EXTENSION }] },
    defaultInputModes: ["text/plain", "application/octet-stream", "application/json"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "all", name: "All", description: "Does what its message names", tags: ["test"], examples: ["report"] }],
  });

const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const textOf = (message) => message.parts[0].content.value;
const text = (value) => Part.fromJSON({ text: value });

/** Ways to publish, for one call of `execute`. */
function publisher({ taskId, contextId, userMessage, task }, bus) {
  const message = (value, more) => ({ ...Message.fromJSON(more ?? {}), messageId: `said: ${value}`, role: Role.ROLE_AGENT, parts: [text(value)], taskId, contextId });
  const statusOf = (state, said) => ({ state, message: typeof said === "string" ? message(said) : said, timestamp: new Date().toISOString() });
  return {
    message,
    statusOf,
    open: (more) =>
      bus.publish(AgentEvent.task(task ?? { id: taskId, contextId, status: statusOf(TASK_STATE_SUBMITTED), history: [userMessage], artifacts: [], ...more })),
    status: (state, said, metadata) => bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: statusOf(state, said), metadata })),
    chunk: (artifact, flags) =>
      bus.publish(AgentEvent.artifactUpdate({ taskId, contextId, artifact: Artifact.fromJSON(artifact), append: false, lastChunk: false, ...flags })),
  };
}

export class Executors {
  /** What `cancelTask` has to stop, by task. */
  #running = new Map();
  #canceled = [];
  #credentials = new Map();

  async execute(request, bus) {
    const [name, ...words] = textOf(request.task?.history[0] ?? request.userMessage).split(" ");
    await this[name]({ ...publisher(request, bus), request, bus, words });
  }

  async cancelTask(taskId, bus) {
    this.#canceled.push(taskId);
    this.#running.get(taskId)?.abort();
    bus.publish(AgentEvent.statusUpdate({ taskId, contextId: "", status: { state: TaskState.TASK_STATE_CANCELED } }));
  }

  async report({ open, status, chunk, message, bus }) {
    open({ metadata: { kind: "report", pages: 0 } });
    status(TASK_STATE_WORKING, message("Reading", { metadata: { stage: 1 }, extensions: [EXTENSION] }));
    chunk({ artifactId: "body", parts: [{ text: "One. " }] });
    chunk({ artifactId: "figures", name: "Figures", extensions: [EXTENSION], parts: [{ data: { draft: true } }] });
    await wait(5);
    chunk({ artifactId: "body", name: "Report", metadata: { words: 2 }, parts: [{ text: "Two. " }] }, { append: true });
    status(TASK_STATE_WORKING, undefined, { pages: 2 });
    chunk({ artifactId: "figures", description: "Final", parts: [{ data: [1, 2] }, { url: "https://files.example/a.png", mediaType: "image/png" }] });
    chunk({ artifactId: "body", parts: [{ text: "Three.", metadata: { last: true } }] }, { append: true, lastChunk: true, metadata: { cost: 3 } });
    status(TASK_STATE_COMPLETED, "Done", { model: "none" });
    bus.finished();
  }

  async echo({ open, status, chunk, request }) {
    open();
    chunk({ artifactId: "echo", parts: request.userMessage.parts.map(Part.toJSON) });
    status(TASK_STATE_COMPLETED);
  }

  async whole({ open, statusOf, message, request }) {
    const artifacts = [Artifact.fromJSON({ artifactId: "all", parts: [{ text: "At once" }] })];
    const [thought, done] = [message("Thinking"), message("Here")];
    open({ status: statusOf(TASK_STATE_COMPLETED, done), history: [request.userMessage, thought, done], artifacts, metadata: { whole: true } });
  }

  async reply({ message, bus }) {
    await wait(5);
    bus.publish(AgentEvent.message({ ...message("Hello", { metadata: { cached: true } }), taskId: "" }));
  }

  async interview({ open, status, chunk, request: { task, userMessage } }) {
    open();
    const asked = task?.history.filter(({ role }) => role === Role.ROLE_AGENT).length ?? 0;
    const seen = { state: task?.status.state, question: task?.status.message?.messageId, history: task?.history.map(textOf), metadata: task?.metadata };
    chunk({ artifactId: "notes", parts: [{ text: textOf(userMessage) }, { data: JSON.parse(JSON.stringify(seen)) }] }, { append: true });
    if (asked < 2) status(TASK_STATE_INPUT_REQUIRED, `Question ${asked + 1}`, { asked: asked + 1 });
    else status(TASK_STATE_COMPLETED);
  }

  async end({ open, status, words: [state, ...said] }) {
    open();
    status(TaskState[`TASK_STATE_${state}`], said.join(" ") || undefined);
  }

  async context({ open, status, chunk, request }) {
    const { context, referenceTasks, userMessage, taskId, contextId } = request;
    const data = {
      ids: [taskId, contextId, userMessage.taskId, userMessage.contextId],
      user: [context.user.isAuthenticated, context.user.userName],
      extensions: context.requestedExtensions,
      metadata: [request.request.metadata, userMessage.metadata],
      modes: request.request.configuration?.acceptedOutputModes,
      referenced: referenceTasks?.map(({ status, artifacts }) => [status.state, artifacts.map(({ artifactId }) => artifactId)]),
    };
    open();
    chunk({ artifactId: "context", parts: [{ data }] });
    status(TASK_STATE_COMPLETED);
  }

  /** Counts up to its number, or until it is canceled. */
  async count({ open, status, chunk, request: { taskId, task }, words: [count, pause] }) {
    const { signal } = this.#running.set(taskId, new AbortController()).get(taskId);
    open();
    if (pause && !task) {
      chunk({ artifactId: "numbers", parts: [{ text: "from" }] });
      return status(TASK_STATE_INPUT_REQUIRED, "Ready?");
    }
    for (let number = 0; number < count && !signal.aborted; number += 1) {
      chunk({ artifactId: "numbers", parts: [{ text: String(number) }] }, { append: true });
      await wait(20);
    }
    if (!signal.aborted) status(TASK_STATE_COMPLETED);
  }

  async canceled({ message, bus, words: [taskId] }) {
    bus.publish(AgentEvent.message({ ...message(String(this.#canceled.filter((id) => id === taskId).length)), taskId: "" }));
  }

  /** Its credential comes by another way than a message to the task. */
  async authorise({ open, status, chunk, request: { taskId } }) {
    open();
    status(TASK_STATE_AUTH_REQUIRED, "Sign in at the link");
    const credential = await new Promise((resolve) => this.#credentials.set(taskId, resolve));
    status(TASK_STATE_WORKING);
    chunk({ artifactId: "secret", parts: [{ text: credential }] });
    status(TASK_STATE_COMPLETED);
  }

  async grant({ message, bus, words: [taskId] }) {
    this.#credentials.get(taskId)("granted");
    bus.publish(AgentEvent.message({ ...message("Thanks"), taskId: "" }));
  }

  async throw({ open, chunk, words: [when] }) {
    if (when === "later") {
      open();
      chunk({ artifactId: "partial", parts: [{ text: "So far" }] });
    }
    throw new Error("the database's password is hunter2");
  }

  async forget({ open }) {
    open();
  }

  async old({ bus }) {
    bus.publish({ kind: "status-update", status: { state: "completed" }, final: true });
  }
}
