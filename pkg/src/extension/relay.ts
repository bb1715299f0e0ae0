import { A2AError } from "../error.js";
import { PORT_NAME } from "./messages.js";
import type { ConversationCommands, HostedConversation, Report, Request } from "./messages.js";

const RECONNECT_MS = 250;
const CHANCES_TO_RECONNECT = ["online", "visibilitychange"];

export interface Relay extends ConversationCommands {
  /** Stops listening. Conversations go on in the background. */
  close(): void;
}

/**
 * Reaches the background's conversations from a panel, a popup or a content script, without
 * WebAssembly or network access. `onChange` gets them all, oldest first, at once and at each change.
 */
export function openRelay(onChange: (conversations: HostedConversation[]) => void = () => {}): Relay {
  const conversations = new Map<string, HostedConversation>();
  const waiting = new Map<number, { resolve(result: unknown): void; reject(error: A2AError): void }>();
  let port: chrome.runtime.Port | undefined;
  let reconnection: ReturnType<typeof setTimeout> | undefined;
  let lastCall = 0;

  function receive(report: Report): void {
    if (report.type === "answer") {
      const caller = waiting.get(report.call);
      waiting.delete(report.call);
      return report.error ? caller?.reject(A2AError.fromJSON(report.error)) : caller?.resolve(report.result);
    }
    if (report.type === "all") {
      conversations.clear();
      for (const conversation of report.conversations) conversations.set(conversation.id, conversation);
      tryNow();
    } else if (report.type === "changed") {
      const { conversation, unchanged } = report;
      const earlier = conversations.get(conversation.id)?.turns.slice(0, unchanged) ?? [];
      conversations.set(conversation.id, { ...conversation, turns: [...earlier, ...conversation.turns] });
    } else {
      conversations.delete(report.id);
    }
    onChange([...conversations.values()]);
  }

  function abandon(cause: string): void {
    port = undefined;
    const error = new A2AError("OUTCOME_UNKNOWN", `The background did not answer: ${cause}`);
    for (const caller of waiting.values()) caller.reject(error);
    waiting.clear();
  }

  /** Connecting starts a stopped worker. */
  function connect(): chrome.runtime.Port {
    clearTimeout(reconnection);
    port = chrome.runtime.connect({ name: PORT_NAME });
    port.onMessage.addListener(receive);
    port.onDisconnect.addListener(() => {
      abandon(chrome.runtime.lastError?.message ?? "the browser stopped it");
      reconnection = setTimeout(connect, RECONNECT_MS);
    });
    return port;
  }

  const remote =
    <Result>(command: Request["command"]) =>
    (...parameters: unknown[]) =>
      new Promise<Result>((resolve, reject) => {
        const request: Request = { call: ++lastCall, command, parameters };
        (port ?? connect()).postMessage(request);
        waiting.set(request.call, { resolve, reject });
      });

  /** A service worker is never visible, and is not told when the browser is online again. */
  function tryNow(): void {
    for (const { id, reconnecting } of conversations.values()) if (reconnecting) remote("resume")(id).catch(() => {});
  }

  connect();
  for (const type of CHANCES_TO_RECONNECT) addEventListener(type, tryNow);
  return {
    start: remote("start"),
    send: remote("send"),
    resume: remote("resume"),
    sendAgain: remote("sendAgain"),
    cancel: remote("cancel"),
    remove: remote("remove"),
    close() {
      for (const type of CHANCES_TO_RECONNECT) removeEventListener(type, tryNow);
      clearTimeout(reconnection);
      port?.disconnect();
      abandon("the relay was closed");
    },
  };
}
