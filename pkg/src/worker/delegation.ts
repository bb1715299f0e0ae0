import type { MessageInit } from "../content/message.js";
import type { Artifact, Message } from "../model.js";
import { toParts, type Output } from "./output.js";

/** Another agent, and how to reach it. It names secrets and bindings without holding them. */
export interface Remote {
  /** Its card is at or under this address. */
  url: string | URL;
  /** The name of a service binding to call through, so that only the URL's path counts. */
  service?: string | undefined;
  /** The name of a secret to send as a bearer token. */
  bearerSecret?: string | undefined;
  /** The name of a secret to send as the API key that the card asks for. */
  apiKeySecret?: string | undefined;
  /** Added to every call, and stored with the task, out of the caller's sight. */
  headers?: Record<string, string> | undefined;
}

/** What another agent gave for a delegation. */
export interface Delegated {
  /** The text of the artifacts, with a line break between them. If they have none, the message's. */
  text: string;
  artifacts: Artifact[];
  /** The agent's direct reply, or the message of its final status. */
  message?: Message;
  /** The remote task's id. Unset after a direct reply. */
  taskId?: string;
  /** The remote conversation, for a later message. */
  contextId?: string;
}

/** @internal */
export function writeRemote(remote: string | URL | Remote): string {
  return JSON.stringify(typeof remote === "string" || remote instanceof URL ? { url: remote } : (remote ?? null));
}

/** @internal */
export async function writeMessage(content: Output | MessageInit): Promise<string> {
  const init = ("parts" in Object(content) ? content : { parts: content }) as MessageInit;
  const { messageId = crypto.randomUUID(), role = "ROLE_USER" } = init;
  return JSON.stringify({ ...init, messageId, role, parts: await toParts(init.parts) });
}
