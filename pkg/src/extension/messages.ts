/// <reference types="chrome" />
// What passes between a relay and the background. Ports carry JSON only.
import type { ErrorJson } from "../error.js";
import type { Part } from "../model.js";
import type { SavedConversation } from "../conversation/saved.js";

/** @internal */
export const PORT_NAME = "a2a-edge";

/** What a message can hold on its way through a port, which carries only JSON. */
export type RelayContent = string | Part | readonly (string | Part)[];

export interface HostedConversation extends SavedConversation {
  id: string;
  /** The name that `start` was given. */
  agent: string;
  /** Whether a turn is being sent or followed. */
  busy: boolean;
  /** A failure that belongs to no turn, such as an agent that could not be reached. */
  error?: ErrorJson | undefined;
  /** Why the agent cannot be reached, while the background keeps trying. `busy` is true meanwhile. */
  reconnecting?: ErrorJson | undefined;
}

/** Each resolves once the background has taken the work on. What comes of it arrives as changes. */
export interface ConversationCommands {
  /** Sends the first message of a new conversation, and gives its id. */
  start(agent: string, content: RelayContent): Promise<string>;
  /** Sends the next message, or the answer to a question. */
  send(id: string, content: RelayContent): Promise<void>;
  /** Follows the last task again, after its turn broke off. While reconnecting, it tries at once. */
  resume(id: string): Promise<void>;
  /** Repeats a last message that got no answer, unless its task shows that it arrived. */
  sendAgain(id: string): Promise<void>;
  /** Cancels the conversation's last task. */
  cancel(id: string): Promise<void>;
  /** Forgets a conversation. Its task goes on unless it was canceled. */
  remove(id: string): Promise<void>;
}

/** @internal */
export interface Request {
  call: number;
  command: keyof ConversationCommands;
  parameters: unknown[];
}

/** @internal */
export type Report =
  | { type: "all"; conversations: HostedConversation[] }
  // Without the first `unchanged` turns, which the relay has.
  | { type: "changed"; conversation: HostedConversation; unchanged: number }
  | { type: "removed"; id: string }
  | { type: "answer"; call: number; result?: unknown; error?: ErrorJson };
