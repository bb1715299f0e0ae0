export type { Agent, CallOptions, SendOptions } from "./agent.js";
export { connect, type ConnectOptions, type Credentials, type Notice } from "./connect.js";
export type { Content, MessageInit, PartInit } from "./content.js";
export { A2AError, type ErrorCode } from "./error.js";
export { toFile, type FileOptions } from "./file.js";
export type * from "./model.js";
export { textOf, textPieces, type TextOptions, type TextPiece } from "./text.js";
export type { Update } from "./updates.js";
export { receiveNotification, type Notification, type ReceiveOptions } from "./webhook.js";
