// Three clients behind one interface, so that one scenario suite drives them all.
//
// `connect({ url, binding, bearer })` gives `{ card, call(operation, params), stream(operation, params) }`.
// Values are the specification's JSON. A failure has the A2A reason as its `code`.
import { EventEmitter, on } from "node:events";
import * as sdk from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from "@a2a-js/sdk/client";
import { installPacked } from "../support/pack.mjs";
import { runPython } from "./peers.mjs";

export async function startPackedClient() {
  const project = installPacked();
  const library = await project.load();
  async function connect({ url, ...options }) {
    const agent = await library.connect(url, options);
    const operations = {
      SendMessage: ({ message, configuration }) => agent.send(message, configuration),
      SendStreamingMessage: ({ message, configuration }) => agent.stream(message, configuration),
      SubscribeToTask: ({ id }) => agent.subscribe(id),
      GetTask: ({ id, ...options }) => agent.getTask(id, options),
      ListTasks: (query) => agent.listTasks(query),
      CancelTask: ({ id }) => agent.cancelTask(id),
      CreateTaskPushNotificationConfig: (config) => agent.createPushConfig(config),
      GetTaskPushNotificationConfig: ({ taskId, id }) => agent.getPushConfig(taskId, id),
      ListTaskPushNotificationConfigs: ({ taskId }) => agent.listPushConfigs(taskId),
      DeleteTaskPushNotificationConfig: ({ taskId, id }) => agent.deletePushConfig(taskId, id),
      GetExtendedAgentCard: () => agent.getExtendedCard(),
    };
    const call = (operation, params) => operations[operation](params);
    async function* stream(operation, params) {
      for await (const { event } of call(operation, params)) yield event;
    }
    return { card: agent.card, call, stream };
  }
  return { library, connect, load: project.load, stop: project.remove };
}

const sendResult = {
  toJSON: (result) =>
    "messageId" in result
      ? { message: sdk.Message.toJSON(result) }
      : { task: sdk.Task.toJSON(result) },
};
const pushConfig = sdk.TaskPushNotificationConfig;

/** Each operation's method, and the types of its parameters and result. */
const SDK_OPERATIONS = {
  SendMessage: ["sendMessage", sdk.SendMessageRequest, sendResult],
  SendStreamingMessage: ["sendMessageStream", sdk.SendMessageRequest],
  SubscribeToTask: ["resubscribeTask", sdk.SubscribeToTaskRequest],
  GetTask: ["getTask", sdk.GetTaskRequest, sdk.Task],
  ListTasks: ["listTasks", sdk.ListTasksRequest, sdk.ListTasksResponse],
  CancelTask: ["cancelTask", sdk.CancelTaskRequest, sdk.Task],
  CreateTaskPushNotificationConfig: ["createTaskPushNotificationConfig", pushConfig, pushConfig],
  GetTaskPushNotificationConfig: [
    "getTaskPushNotificationConfig",
    sdk.GetTaskPushNotificationConfigRequest,
    pushConfig,
  ],
  ListTaskPushNotificationConfigs: [
    "listTaskPushNotificationConfig",
    sdk.ListTaskPushNotificationConfigsRequest,
    sdk.ListTaskPushNotificationConfigsResponse,
  ],
  DeleteTaskPushNotificationConfig: [
    "deleteTaskPushNotificationConfig",
    sdk.DeleteTaskPushNotificationConfigRequest,
  ],
};

export function startJavaScriptClient() {
  async function connect({ url, binding, bearer }) {
    const Transport = binding === "JSONRPC" ? JsonRpcTransportFactory : RestTransportFactory;
    // The SDK resolves the card's path as a relative URL, so a mount needs its final slash.
    const client = await new ClientFactory({ transports: [new Transport()] }).createFromUrl(
      `${url}/`,
    );
    const options = { serviceParameters: bearer ? { Authorization: `Bearer ${bearer}` } : {} };
    const withCode = (error) => Object.assign(error, { code: error.reason });
    function start(operation, params) {
      const [method, Params] = SDK_OPERATIONS[operation];
      return client[method](Params.fromJSON(params), options);
    }
    return {
      card: sdk.AgentCard.toJSON(client.agentCard),
      async call(operation, params) {
        const result = await start(operation, params).catch((error) =>
          Promise.reject(withCode(error)),
        );
        return SDK_OPERATIONS[operation][2]?.toJSON(result);
      },
      async *stream(operation, params) {
        try {
          for await (const event of start(operation, params))
            yield sdk.StreamResponse.toJSON(event);
        } catch (error) {
          throw withCode(error);
        }
      },
    };
  }
  return { connect, stop() {} };
}

export function startPythonClient(script = "python_client.py", environment = "python") {
  const python = runPython(script, environment);
  const answers = new EventEmitter();
  python.lines.on("line", (line) => {
    const answer = JSON.parse(line);
    answers.emit(`answer-${answer.id}`, answer);
  });
  const exit = new AbortController();
  python.ended.then((error) => exit.abort(error));
  let lastId = 0;

  async function connect(target) {
    async function* stream(operation, params) {
      const id = ++lastId;
      python.writeLine(JSON.stringify({ id, ...target, operation, params }));
      for await (const [{ value, error }] of on(answers, `answer-${id}`, { signal: exit.signal })) {
        if (error) throw Object.assign(new Error(), error);
        if (!value) return;
        yield value;
      }
    }
    const call = async (operation, params) => (await Array.fromAsync(stream(operation, params)))[0];
    return { card: await call("GetAgentCard"), call, stream };
  }
  return { connect, stop: python.stop };
}
