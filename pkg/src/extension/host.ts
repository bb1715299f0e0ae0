import type { Agent } from "../client/agent.js";
import { invalid } from "../error.js";
import { toErrorJson } from "./failure.js";
import { PORT_NAME, type ConversationCommands, type Report, type Request } from "./messages.js";
import { Registry } from "./registry.js";
import { listenForWakeUps } from "./stay-awake.js";

/** How an extension's background reaches its agents, and how many conversations it keeps. */
export interface HostOptions {
  /**
   * Connects to the agent with this name for one turn, or throws to refuse. `pageOrigin` is set when
   * a content script asks. A page may have taken that over, so look the name up: never use it as a URL.
   */
  connect(agent: string, pageOrigin: string | undefined): Agent | Promise<Agent>;
  /**
   * How many idle conversations are kept for the extension, and for each page origin: 20.
   * One that the agent never answered does not count against those that it did.
   */
  limit?: number | undefined;
  /** With `false`, a turn ends with an `error` when the client's own retries are spent. */
  keepTrying?: boolean | undefined;
}

/**
 * Runs conversations in the background, serves relays, and resumes what a stopped worker left.
 * Call it at the top level of the background script. It needs the `alarms` permission.
 */
export function hostConversations({ connect, limit = 20, keepTrying = true }: HostOptions): ConversationCommands {
  if (!chrome.alarms) throw invalid("permissions", 'in the manifest must include "alarms"');
  if (!(limit >= 1)) throw invalid("limit", "must be at least 1");
  const registry = new Registry(connect, limit, keepTrying);
  listenForWakeUps();
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === PORT_NAME) serve(port, registry);
  });
  return registry.commandsFor(undefined);
}

function pageOriginOf({ origin = "null", documentId }: chrome.runtime.MessageSender = {}) {
  if (origin === location.origin) return undefined;
  // Sandboxed frames and local files all say "null", and have nothing to do with each other.
  return origin === "null" ? `null ${documentId ?? crypto.randomUUID()}` : origin;
}

function serve(port: chrome.runtime.Port, registry: Registry): void {
  const caller = pageOriginOf(port.sender);
  const commands = registry.commandsFor(caller);
  const closed = new AbortController();
  const post = (report: Report) => closed.signal.aborted || port.postMessage(report);
  port.onDisconnect.addListener(() => closed.abort());
  port.onMessage.addListener(async ({ call, command, parameters }: Request) => {
    try {
      if (!Object.hasOwn(commands, command)) throw invalid("command", "is unknown");
      post({ type: "answer", call, result: await Reflect.apply(commands[command], commands, parameters) });
    } catch (thrown) {
      post({ type: "answer", call, error: toErrorJson(thrown) });
    }
  });
  void registry.watch(caller, post, closed.signal);
}
