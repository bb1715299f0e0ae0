export { toAddress } from "./client/address.js";
export type { AgentSource } from "./client/agent-source.js";
export type { Agent, CallOptions, CardSignature, SendOptions } from "./client/agent.js";
export { cardWarnings } from "./cards/warnings.js";
export { findAgents, type AgentMatch, type FindOptions, type SkillQuery } from "./cards/catalogue.js";
export { connect, type AgentAddress } from "./client/connect.js";
export type { Content, MessageInit, PartInit } from "./content/message.js";
export {
  Conversation,
  type ConversationListener,
  type ConversationOptions,
  type ConversationState,
  type LoadOptions,
  type TurnOptions,
} from "./conversation/conversation.js";
export { A2AError, type ErrorCode, type ErrorJson } from "./error.js";
export { toFile, type FileOptions } from "./content/file.js";
export type * from "./model.js";
export { keepTrying, type KeepTryingOptions } from "./conversation/keep-trying.js";
export type { PackedConversation, PackOptions, SavedConversation } from "./conversation/saved.js";
export type {
  AddedBinding,
  ConnectOptions,
  Credentials,
  Exchange,
  Fetch,
  Notice,
  TokenSource,
  Verification,
} from "./client/settings.js";
export { joinChunks } from "./content/chunks.js";
export { partsOf, type TurnPart } from "./content/parts.js";
export { answerTool, type ToolAnswer, type ToolPart } from "./content/rich.js";
export { textPieces, type TextOptions, type TextPiece } from "./content/pieces.js";
export { closingOf, isReasoning, reasoningOf, textOf } from "./content/text.js";
export type { OmittedPart, Turn } from "./conversation/turn.js";
export type { Interim, Update } from "./boundary/updates.js";
export type { ConversationSummary } from "./routes/conversations.js";
export { fileLimitBytes, linkFile, type LinkFileOptions, type UploadProgress } from "./routes/files.js";
export { receiveNotification, type Notification, type ReceiveOptions } from "./client/webhook.js";
