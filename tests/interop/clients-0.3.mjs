// The official clients of 0.3 behind the interface of clients.mjs. Operations are that version's
// JSON-RPC methods, and values are its JSON. A failure has a JSON-RPC `code`, or else an HTTP `status`.
import * as sdk from "a2a-js-sdk-0.3/client";
import { startPythonClient } from "./clients.mjs";

const METHODS = {
  "message/send": "sendMessage",
  "message/stream": "sendMessageStream",
  "tasks/get": "getTask",
  "tasks/cancel": "cancelTask",
  "tasks/resubscribe": "resubscribeTask",
  "tasks/pushNotificationConfig/set": "setTaskPushNotificationConfig",
  "tasks/pushNotificationConfig/get": "getTaskPushNotificationConfig",
  "tasks/pushNotificationConfig/list": "listTaskPushNotificationConfig",
  "tasks/pushNotificationConfig/delete": "deleteTaskPushNotificationConfig",
};
const CODES = [
  [sdk.TaskNotFoundError, -32001],
  [sdk.TaskNotCancelableError, -32002],
  [sdk.UnsupportedOperationError, -32004],
];

const withCode = (error) => Object.assign(error, { code: CODES.find(([type]) => error instanceof type)?.[1] });

export function startOldJavaScriptClient() {
  async function connect({ url, binding, bearer }) {
    const Transport = binding === "JSONRPC" ? sdk.JsonRpcTransportFactory : sdk.RestTransportFactory;
    const client = await new sdk.ClientFactory({ transports: [new Transport()] }).createFromUrl(`${url}/`, ".well-known/agent-card.json");
    const options = { serviceParameters: bearer ? { Authorization: `Bearer ${bearer}` } : {} };
    const start = (method, params) =>
      method in METHODS ? client[METHODS[method]](params, options) : client.getAgentCard(options);
    return {
      card: client.agentCard,
      call: (method, params) => start(method, params).catch((error) => Promise.reject(withCode(error))),
      async *stream(method, params) {
        try {
          yield* start(method, params);
        } catch (error) {
          throw withCode(error);
        }
      },
    };
  }
  return { connect, stop() {} };
}

export const startOldPythonClient = () => startPythonClient("python_client_0_3.py", "python-0.3");
