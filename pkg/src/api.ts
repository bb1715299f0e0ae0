export { toAddress } from "./address.js";
export type { AgentSource } from "./agent-source.js";
export type { Agent, CallOptions, CardSignature, SendOptions } from "./agent.js";
export { cardWarnings } from "./card-warnings.js";
export { findAgents, type AgentMatch, type FindOptions, type SkillQuery } from "./catalogue.js";
export { connect, type AgentAddress } from "./connect.js";
export type { Content, MessageInit, PartInit } from "./content.js";
export {
  Conversation,
  type ConversationListener,
  type ConversationOptions,
  type ConversationState,
  type TurnOptions,
} from "./conversation.js";
export { A2AError, type ErrorCode, type ErrorJson } from "./error.js";
export { toFile, type FileOptions } from "./file.js";
export type * from "./model.js";
export type { SavedConversation } from "./saved-conversation.js";
export type {
  AddedBinding,
  ConnectOptions,
  Credentials,
  Exchange,
  Fetch,
  Notice,
  TokenSource,
  Verification,
} from "./settings.js";
export { textOf, textPieces, type TextOptions, type TextPiece } from "./text.js";
export type { Turn } from "./turn.js";
export type { Update } from "./updates.js";
export { receiveNotification, type Notification, type ReceiveOptions } from "./webhook.js";
