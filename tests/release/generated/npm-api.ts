// The npm package's declarations at release 405b738, each held against today's. Never edit this.
// What a program gives must still be accepted, and what it is given must still fit. Inside a declaration a public
// name means today's type, as it does in a program, so additions and private moves pass.
import type { ChatTransport, UIMessage, UIMessageChunk } from "ai";
import type * as main from "a2a-edge";
import type * as slim from "a2a-edge/slim";
import type * as react from "a2a-edge/react";
import type * as aiSdk from "a2a-edge/ai-sdk";
import type * as oauth from "a2a-edge/oauth";
import type * as grpcWeb from "a2a-edge/grpc-web";
import type * as extension from "a2a-edge/extension";
import type * as worker from "a2a-edge/worker";

type Fits<From extends To, To> = From;
type Keys<T> = T extends unknown ? keyof T : never;
type At<T, Key> = T extends unknown ? (Key extends keyof T ? T[Key] : never) : never;
type Argument<F, Index extends number> = F extends (...all: infer All) => unknown ? All[Index] : F extends new (...all: infer All) => unknown ? All[Index] : never;
type Sample = { sample: string };

// Types that the release used without exporting them.
type Updates = AsyncGenerator<main.Update, void, undefined>;
interface Facts {
  status?: number | undefined;
  field?: string | undefined;
  details?: unknown[] | undefined;
}
type OneOf<T> = { [K in keyof T]: Pick<T, K> & { [_ in Exclude<keyof T, K>]?: never; }; }[keyof T];
type Described<T> = T & { description?: string; };
interface StoreOptions {
  contextId?: string | undefined;
  storageKey?: string | undefined;
  storage?: Pick<Storage, "getItem" | "setItem"> | undefined;
}
interface ConversationView extends main.ConversationState {
  error: Error | undefined;
  send: (content: main.Content, options?: main.TurnOptions) => Promise<main.Turn | undefined>;
  resume: () => Promise<main.Turn | undefined>;
  cancel: () => Promise<void>;
  reset: () => void;
}
type ChatRequest<Method extends "sendMessages" | "reconnectToStream"> = Parameters<ChatTransport<UIMessage>[Method]>[0];
type Scheme<Env> = ({ keys: Record<string, string | (Grants & { secrets: readonly string[]; })>; in?: worker.Place; } | { jwt: worker.Jwt; } | { certificates: { issuer: string; subjects?: Record<string, worker.Identity & { name: string; }>; }; } | { custom: (credential: worker.Credential<Env>) => worker.Identity | undefined | Promise<worker.Identity | undefined>; in?: worker.Place; }) & { scopes?: readonly string[]; name?: string; and?: Scheme<Env>; };
interface Grants {
  scopes?: readonly string[];
  tenants?: readonly string[];
  claims?: main.Metadata;
}
interface Access<Env> {
  auth?: worker.Auth<Env> | readonly worker.Auth<Env>[] | undefined;
  skillOf?: (message: main.Message) => string | undefined;
  extendedCard?: (identity: worker.Identity & Required<Grants>) => worker.Card;
  extensions?: readonly main.AgentExtension[] | undefined;
  rateLimits?: readonly (({ calls: number; } | { messages: number; }) & { periodMs: number; })[] | undefined;
  signCard?: { hosts: readonly string[]; secrets: readonly string[]; } | undefined;
  approvalSecret?: string | undefined;
  auditLog?: boolean | undefined;
}
type Eventually<T> = T | Promise<T>;
type Described_ = "defaultInputModes" | "defaultOutputModes" | "provider" | "documentationUrl" | "iconUrl";
type StepResult<T> = T extends undefined ? null : worker.Stored<T>;

type main_toAddress = (typed: string) => string;
type main_toAddress_holds = [
  Fits<typeof main.toAddress, main_toAddress>,
  Fits<Parameters<main_toAddress>, Parameters<typeof main.toAddress>>,
];

type main_AgentSource = main.Agent | Promise<main.Agent> | (() => main.Agent | Promise<main.Agent>);
type main_AgentSource_holds = [
  Fits<main_AgentSource, main.AgentSource>,
];

interface main_Agent {
  readonly card: main.AgentCard;
  readonly servedCard: Record<string, unknown>;
  readonly cardUrl: string;
  readonly interface: main.AgentInterface;
  readonly signature: main.CardSignature;
  send: (content: main.Content, options?: main.SendOptions) => Promise<main.SendMessageResponse>;
  stream: (content: main.Content, options?: main.SendOptions) => Updates;
  subscribe: (id: string, options?: main.CallOptions) => Updates;
  getTask: (id: string, options?: main.CallOptions & { historyLength?: number | undefined; }) => Promise<main.Task>;
  listTasks: (query?: main.ListTasksRequest & main.CallOptions) => Promise<main.ListTasksResponse>;
  tasks: (query?: main.ListTasksRequest & main.CallOptions) => AsyncGenerator<main.Task, void, undefined>;
  cancelTask: (id: string, options?: main.CallOptions & { metadata?: main.Metadata | undefined; }) => Promise<main.Task>;
  createPushConfig: (config: main.TaskPushNotificationConfig & { taskId: string; }, options?: main.CallOptions) => Promise<main.TaskPushNotificationConfig>;
  getPushConfig: (taskId: string, id: string, options?: main.CallOptions) => Promise<main.TaskPushNotificationConfig>;
  listPushConfigs: (taskId: string, options?: main.CallOptions & Pick<main.ListTasksRequest, "pageSize" | "pageToken">) => Promise<main.ListTaskPushNotificationConfigsResponse>;
  deletePushConfig: (taskId: string, id: string, options?: main.CallOptions) => Promise<void>;
  getExtendedCard: (options?: main.CallOptions) => Promise<main.AgentCard>;
}
type main_Agent_holds = [
  Fits<main.Agent, main_Agent>,
  Fits<Keys<main_Agent>, Keys<main.Agent>>,
  Fits<"historyLength", Keys<Argument<At<main.Agent, "getTask">, 1>>>,
  Fits<"metadata", Keys<Argument<At<main.Agent, "cancelTask">, 1>>>,
  Fits<"taskId", Keys<Argument<At<main.Agent, "createPushConfig">, 0>>>,
  Fits<Parameters<main_Agent["send"]>, Parameters<main.Agent["send"]>>,
  Fits<Parameters<main_Agent["stream"]>, Parameters<main.Agent["stream"]>>,
  Fits<Parameters<main_Agent["subscribe"]>, Parameters<main.Agent["subscribe"]>>,
  Fits<Parameters<main_Agent["getTask"]>, Parameters<main.Agent["getTask"]>>,
  Fits<Parameters<main_Agent["listTasks"]>, Parameters<main.Agent["listTasks"]>>,
  Fits<Parameters<main_Agent["tasks"]>, Parameters<main.Agent["tasks"]>>,
  Fits<Parameters<main_Agent["cancelTask"]>, Parameters<main.Agent["cancelTask"]>>,
  Fits<Parameters<main_Agent["createPushConfig"]>, Parameters<main.Agent["createPushConfig"]>>,
  Fits<Parameters<main_Agent["getPushConfig"]>, Parameters<main.Agent["getPushConfig"]>>,
  Fits<Parameters<main_Agent["listPushConfigs"]>, Parameters<main.Agent["listPushConfigs"]>>,
  Fits<Parameters<main_Agent["deletePushConfig"]>, Parameters<main.Agent["deletePushConfig"]>>,
  Fits<Parameters<main_Agent["getExtendedCard"]>, Parameters<main.Agent["getExtendedCard"]>>,
];

interface main_CallOptions {
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
}
type main_CallOptions_holds = [
  Fits<main_CallOptions, main.CallOptions>,
  Fits<Keys<main_CallOptions>, Keys<main.CallOptions>>,
];

type main_CardSignature = { status: "unchecked" | "unsigned"; } | { status: "invalid"; reason: string; } | { status: "verified"; keyId: string; uncovered: string[]; };
type main_CardSignature_holds = [
  Fits<main.CardSignature, main_CardSignature>,
  Fits<main_CardSignature, main.CardSignature>,
  Fits<"status", Keys<main.CardSignature>>,
  Fits<"status" | "reason", Keys<main.CardSignature>>,
  Fits<"status" | "keyId" | "uncovered", Keys<main.CardSignature>>,
];

interface main_SendOptions extends main.CallOptions, main.SendMessageConfiguration {
  taskId?: string | undefined;
  contextId?: string | undefined;
  referenceTaskIds?: string[] | undefined;
  metadata?: main.Metadata | undefined;
}
type main_SendOptions_holds = [
  Fits<main_SendOptions, main.SendOptions>,
  Fits<Keys<main_SendOptions>, Keys<main.SendOptions>>,
];

type main_cardWarnings = (options: main.Agent) => string[];
type main_cardWarnings_holds = [
  Fits<typeof main.cardWarnings, main_cardWarnings>,
  Fits<Parameters<main_cardWarnings>, Parameters<typeof main.cardWarnings>>,
];

type main_findAgents = (catalogue: string | URL | readonly main.AgentAddress[], options?: main.FindOptions) => Promise<main.AgentMatch[]>;
type main_findAgents_holds = [
  Fits<typeof main.findAgents, main_findAgents>,
  Fits<Parameters<main_findAgents>, Parameters<typeof main.findAgents>>,
];

interface main_AgentMatch {
  address: main.AgentAddress;
  card: main.AgentCard;
  skills: main.AgentSkill[];
}
type main_AgentMatch_holds = [
  Fits<main.AgentMatch, main_AgentMatch>,
  Fits<Keys<main_AgentMatch>, Keys<main.AgentMatch>>,
];

interface main_FindOptions extends main.SkillQuery, Pick<main.ConnectOptions, "fetch" | "signal" | "timeoutMs"> {
  onSkip?: ((address: main.AgentAddress, error: main.A2AError) => void) | undefined;
}
type main_FindOptions_holds = [
  Fits<main_FindOptions, main.FindOptions>,
  Fits<Keys<main_FindOptions>, Keys<main.FindOptions>>,
];

interface main_SkillQuery {
  skill?: string | undefined;
  tag?: string | undefined;
  inputMode?: string | undefined;
  outputMode?: string | undefined;
}
type main_SkillQuery_holds = [
  Fits<main_SkillQuery, main.SkillQuery>,
  Fits<Keys<main_SkillQuery>, Keys<main.SkillQuery>>,
];

type main_connect = (address: main.AgentAddress, options?: main.ConnectOptions) => Promise<main.Agent>;
type main_connect_holds = [
  Fits<typeof main.connect, main_connect>,
  Fits<Parameters<main_connect>, Parameters<typeof main.connect>>,
];

type main_AgentAddress = string | URL | main.AgentCard;
type main_AgentAddress_holds = [
  Fits<main_AgentAddress, main.AgentAddress>,
];

type main_Content = main.PartInit | readonly main.PartInit[] | main.MessageInit;
type main_Content_holds = [
  Fits<main_Content, main.Content>,
];

interface main_MessageInit extends Partial<Omit<main.Message, "parts">> {
  parts: readonly main.PartInit[];
}
type main_MessageInit_holds = [
  Fits<main_MessageInit, main.MessageInit>,
  Fits<Keys<main_MessageInit>, Keys<main.MessageInit>>,
];

type main_PartInit = string | main.Part | Blob | Uint8Array | ArrayBuffer;
type main_PartInit_holds = [
  Fits<main_PartInit, main.PartInit>,
];

interface main_Conversation {
  readonly state: main.ConversationState;
  subscribe: (listener: main.ConversationListener) => () => void;
  send: (content: main.Content, options?: main.TurnOptions) => Promise<main.Turn>;
  resume: (options?: main.CallOptions) => Promise<main.Turn | undefined>;
  cancel: (options?: main.CallOptions) => Promise<void>;
  stop: () => void;
  save: () => main.SavedConversation;
}
type main_Conversation_holds = [
  Fits<main.Conversation, main_Conversation>,
  Fits<Keys<main_Conversation>, Keys<main.Conversation>>,
  Fits<Parameters<main_Conversation["subscribe"]>, Parameters<main.Conversation["subscribe"]>>,
  Fits<Parameters<main_Conversation["send"]>, Parameters<main.Conversation["send"]>>,
  Fits<Parameters<main_Conversation["resume"]>, Parameters<main.Conversation["resume"]>>,
  Fits<Parameters<main_Conversation["cancel"]>, Parameters<main.Conversation["cancel"]>>,
  Fits<typeof main.Conversation, new (agent: main.AgentSource, options?: main.ConversationOptions) => main.Conversation>,
  Fits<[agent: main.AgentSource, options?: main.ConversationOptions], ConstructorParameters<typeof main.Conversation>>,
];

type main_ConversationListener = (state: main.ConversationState, update?: main.Update) => void;
type main_ConversationListener_holds = [
  Fits<main_ConversationListener, main.ConversationListener>,
];

interface main_ConversationOptions {
  contextId?: string | undefined;
  saved?: main.SavedConversation | null | undefined;
}
type main_ConversationOptions_holds = [
  Fits<main_ConversationOptions, main.ConversationOptions>,
  Fits<Keys<main_ConversationOptions>, Keys<main.ConversationOptions>>,
];

interface main_ConversationState {
  contextId: string | undefined;
  turns: readonly main.Turn[];
  busy: boolean;
}
type main_ConversationState_holds = [
  Fits<main.ConversationState, main_ConversationState>,
  Fits<main_ConversationState, main.ConversationState>,
  Fits<Keys<main_ConversationState>, Keys<main.ConversationState>>,
];

type main_TurnOptions = Omit<main.SendOptions, "taskId" | "contextId" | "returnImmediately">;
type main_TurnOptions_holds = [
  Fits<main_TurnOptions, main.TurnOptions>,
  Fits<Keys<main_TurnOptions>, Keys<main.TurnOptions>>,
];

interface main_A2AError extends Error {
  readonly name: "A2AError";
  readonly code: main.ErrorCode;
  readonly status: number | undefined;
  readonly field: string | undefined;
  readonly details: unknown[];
  toJSON: () => main.ErrorJson;
}
type main_A2AError_holds = [
  Fits<main.A2AError, main_A2AError>,
  Fits<Keys<main_A2AError>, Keys<main.A2AError>>,
  Fits<typeof main.A2AError, new (code: main.ErrorCode, message: string, options?: Facts & { cause?: unknown; }) => main.A2AError>,
  Fits<[code: main.ErrorCode, message: string, options?: Facts & { cause?: unknown; }], ConstructorParameters<typeof main.A2AError>>,
  Fits<"cause", Keys<Argument<typeof main.A2AError, 2>>>,
  Fits<typeof main.A2AError.fromJSON, (json: main.ErrorJson) => main.A2AError>,
  Fits<[json: main.ErrorJson], Parameters<typeof main.A2AError.fromJSON>>,
];

type main_ErrorCode = "TASK_NOT_FOUND" | "TASK_NOT_CANCELABLE" | "PUSH_NOTIFICATION_NOT_SUPPORTED" | "UNSUPPORTED_OPERATION" | "CONTENT_TYPE_NOT_SUPPORTED" | "INVALID_AGENT_RESPONSE" | "EXTENDED_AGENT_CARD_NOT_CONFIGURED" | "EXTENSION_SUPPORT_REQUIRED" | "VERSION_NOT_SUPPORTED" | "INVALID_PARAMS" | "PARSE_ERROR" | "INVALID_REQUEST" | "METHOD_NOT_FOUND" | "INTERNAL_ERROR" | "UNAUTHENTICATED" | "PERMISSION_DENIED" | "TOO_LARGE" | "RESOURCE_EXHAUSTED" | "UNAVAILABLE" | "UNKNOWN" | "DISCOVERY" | "CARD_NOT_VERIFIED" | "NETWORK" | "TIMEOUT" | "OUTCOME_UNKNOWN" | "CONVERSATION_BUSY" | "WASM_UNAVAILABLE" | (string & {});
type main_ErrorCode_holds = [
  Fits<main.ErrorCode, main_ErrorCode>,
  Fits<main_ErrorCode, main.ErrorCode>,
];

interface main_ErrorJson extends Facts {
  code: main.ErrorCode;
  message: string;
}
type main_ErrorJson_holds = [
  Fits<main.ErrorJson, main_ErrorJson>,
  Fits<main_ErrorJson, main.ErrorJson>,
  Fits<Keys<main_ErrorJson>, Keys<main.ErrorJson>>,
];

type main_toFile = (part: main.Part, options?: main.FileOptions) => Promise<File>;
type main_toFile_holds = [
  Fits<typeof main.toFile, main_toFile>,
  Fits<Parameters<main_toFile>, Parameters<typeof main.toFile>>,
];

interface main_FileOptions {
  fetch?: main.Fetch | undefined;
  signal?: AbortSignal | undefined;
}
type main_FileOptions_holds = [
  Fits<main_FileOptions, main.FileOptions>,
  Fits<Keys<main_FileOptions>, Keys<main.FileOptions>>,
];

interface main_SavedConversation {
  version: 1;
  contextId?: string | undefined;
  turns: (Omit<main.Turn, "error"> & { error?: main.ErrorJson | undefined; })[];
}
type main_SavedConversation_holds = [
  Fits<main.SavedConversation, main_SavedConversation>,
  Fits<main_SavedConversation, main.SavedConversation>,
  Fits<Keys<main_SavedConversation>, Keys<main.SavedConversation>>,
  Fits<"error", Keys<At<At<main.SavedConversation, "turns">, number>>>,
];

interface main_AddedBinding {
  readonly name: "GRPC-WEB";
}
type main_AddedBinding_holds = [
  Fits<main.AddedBinding, main_AddedBinding>,
  Fits<main_AddedBinding, main.AddedBinding>,
  Fits<Keys<main_AddedBinding>, Keys<main.AddedBinding>>,
];

interface main_ConnectOptions {
  auth?: string | main.Credentials | undefined;
  headers?: HeadersInit | undefined;
  extensions?: readonly string[] | undefined;
  trustedOrigins?: readonly string[] | undefined;
  binding?: "JSONRPC" | "HTTP+JSON" | main.AddedBinding | undefined;
  protocolVersion?: "1.0" | "0.3" | undefined;
  cardUrl?: string | URL | undefined;
  fetch?: main.Fetch | undefined;
  signal?: AbortSignal | undefined;
  timeoutMs?: number | undefined;
  idleTimeoutMs?: number | undefined;
  retries?: number | undefined;
  verify?: "optional" | "required" | main.Verification | undefined;
  onExchange?: ((step: main.Exchange) => void) | undefined;
  onNotice?: ((notice: main.Notice) => void) | undefined;
}
type main_ConnectOptions_holds = [
  Fits<main_ConnectOptions, main.ConnectOptions>,
  Fits<Keys<main_ConnectOptions>, Keys<main.ConnectOptions>>,
];

interface main_Credentials {
  bearer?: string | main.TokenSource | undefined;
  apiKey?: string | undefined;
  basic?: { username: string; password: string; } | undefined;
  schemes?: Record<string, string> | undefined;
}
type main_Credentials_holds = [
  Fits<main_Credentials, main.Credentials>,
  Fits<Keys<main_Credentials>, Keys<main.Credentials>>,
  Fits<"username" | "password", Keys<At<main.Credentials, "basic">>>,
];

type main_Exchange = { id: number; } & ({ type: "request"; method: string; url: string; headers: Headers; body: string; } | { type: "response"; status: number; headers: Headers; } | { type: "data"; bytes: Uint8Array; } | { type: "failure"; message: string; });
type main_Exchange_holds = [
  Fits<main.Exchange, main_Exchange>,
  Fits<main_Exchange, main.Exchange>,
  Fits<Keys<main_Exchange>, Keys<main.Exchange>>,
  Fits<"id", Keys<main.Exchange>>,
  Fits<"type" | "method" | "url" | "headers" | "body", Keys<main.Exchange>>,
  Fits<"type" | "status" | "headers", Keys<main.Exchange>>,
  Fits<"type" | "bytes", Keys<main.Exchange>>,
  Fits<"type" | "message", Keys<main.Exchange>>,
];

type main_Fetch = (url: string, init: RequestInit) => Response | Promise<Response>;
type main_Fetch_holds = [
  Fits<main_Fetch, main.Fetch>,
];

type main_Notice = { type: "retrying"; error: main.A2AError; delayMs: number; } | { type: "skippedEvent"; data: string; };
type main_Notice_holds = [
  Fits<main_Notice, main.Notice>,
  Fits<"type" | "error" | "delayMs", Keys<main.Notice>>,
  Fits<"type" | "data", Keys<main.Notice>>,
];

type main_TokenSource = (request: { refused: string | undefined; }) => string | Promise<string>;
type main_TokenSource_holds = [
  Fits<main_TokenSource, main.TokenSource>,
  Fits<"refused", Keys<Argument<main.TokenSource, 0>>>,
];

interface main_Verification {
  required?: boolean | undefined;
  keys?: readonly (JsonWebKey & { kid?: string; })[] | undefined;
  keySets?: readonly string[] | undefined;
}
type main_Verification_holds = [
  Fits<main_Verification, main.Verification>,
  Fits<Keys<main_Verification>, Keys<main.Verification>>,
  Fits<"kid", Keys<At<At<main.Verification, "keys">, number>>>,
];

type main_textOf = (source: main.Message | main.Artifact | main.Task | main.SendMessageResponse) => string;
type main_textOf_holds = [
  Fits<typeof main.textOf, main_textOf>,
  Fits<Parameters<main_textOf>, Parameters<typeof main.textOf>>,
];

type main_textPieces = (updates: AsyncIterable<main.Update>, options?: main.TextOptions) => AsyncGenerator<main.TextPiece, void, undefined>;
type main_textPieces_holds = [
  Fits<typeof main.textPieces, main_textPieces>,
  Fits<Parameters<main_textPieces>, Parameters<typeof main.textPieces>>,
];

interface main_TextOptions {
  after?: main.Task | undefined;
}
type main_TextOptions_holds = [
  Fits<main_TextOptions, main.TextOptions>,
  Fits<Keys<main_TextOptions>, Keys<main.TextOptions>>,
];

interface main_TextPiece {
  id: string;
  text: string;
  replace: boolean;
}
type main_TextPiece_holds = [
  Fits<main.TextPiece, main_TextPiece>,
  Fits<main_TextPiece, main.TextPiece>,
  Fits<Keys<main_TextPiece>, Keys<main.TextPiece>>,
];

interface main_Turn {
  message: main.Message;
  task?: main.Task | undefined;
  reply?: main.Message | undefined;
  text: string;
  error?: main.A2AError | undefined;
}
type main_Turn_holds = [
  Fits<main.Turn, main_Turn>,
  Fits<main_Turn, main.Turn>,
  Fits<Keys<main_Turn>, Keys<main.Turn>>,
];

interface main_Update {
  event: main.StreamResponse;
  task: main.Task | undefined;
}
type main_Update_holds = [
  Fits<main.Update, main_Update>,
  Fits<main_Update, main.Update>,
  Fits<Keys<main_Update>, Keys<main.Update>>,
];

type main_receiveNotification = (request: Request, expected: main.ReceiveOptions) => Promise<main.Notification>;
type main_receiveNotification_holds = [
  Fits<typeof main.receiveNotification, main_receiveNotification>,
  Fits<Parameters<main_receiveNotification>, Parameters<typeof main.receiveNotification>>,
];

interface main_Notification {
  event: main.StreamResponse;
  deliveryId: string | undefined;
}
type main_Notification_holds = [
  Fits<main.Notification, main_Notification>,
  Fits<Keys<main_Notification>, Keys<main.Notification>>,
];

type main_ReceiveOptions = Pick<main.TaskPushNotificationConfig, "token" | "authentication" | "taskId">;
type main_ReceiveOptions_holds = [
  Fits<main_ReceiveOptions, main.ReceiveOptions>,
  Fits<Keys<main_ReceiveOptions>, Keys<main.ReceiveOptions>>,
];

type main_Metadata = Record<string, unknown>;
type main_Metadata_holds = [
  Fits<main.Metadata, main_Metadata>,
  Fits<main_Metadata, main.Metadata>,
];

type main_Role = "ROLE_USER" | "ROLE_AGENT";
type main_Role_holds = [
  Fits<main.Role, main_Role>,
  Fits<main_Role, main.Role>,
];

type main_TaskState = "TASK_STATE_SUBMITTED" | "TASK_STATE_WORKING" | "TASK_STATE_COMPLETED" | "TASK_STATE_FAILED" | "TASK_STATE_CANCELED" | "TASK_STATE_INPUT_REQUIRED" | "TASK_STATE_REJECTED" | "TASK_STATE_AUTH_REQUIRED";
type main_TaskState_holds = [
  Fits<main.TaskState, main_TaskState>,
  Fits<main_TaskState, main.TaskState>,
];

type main_Part = OneOf<{ text: string; raw: string; url: string; data: unknown; }> & { filename?: string; mediaType?: string; metadata?: main.Metadata; };
type main_Part_holds = [
  Fits<main.Part, main_Part>,
  Fits<main_Part, main.Part>,
  Fits<Keys<main_Part>, Keys<main.Part>>,
  Fits<"filename" | "mediaType" | "metadata", Keys<main.Part>>,
];

interface main_Message {
  messageId: string;
  role: main.Role;
  parts: main.Part[];
  contextId?: string | undefined;
  taskId?: string | undefined;
  metadata?: main.Metadata;
  extensions?: string[];
  referenceTaskIds?: string[] | undefined;
}
type main_Message_holds = [
  Fits<main.Message, main_Message>,
  Fits<main_Message, main.Message>,
  Fits<Keys<main_Message>, Keys<main.Message>>,
];

interface main_Artifact {
  artifactId: string;
  parts: main.Part[];
  name?: string;
  description?: string;
  metadata?: main.Metadata;
  extensions?: string[];
}
type main_Artifact_holds = [
  Fits<main.Artifact, main_Artifact>,
  Fits<main_Artifact, main.Artifact>,
  Fits<Keys<main_Artifact>, Keys<main.Artifact>>,
];

interface main_TaskStatus {
  state: main.TaskState;
  message?: main.Message;
  timestamp?: string;
}
type main_TaskStatus_holds = [
  Fits<main.TaskStatus, main_TaskStatus>,
  Fits<main_TaskStatus, main.TaskStatus>,
  Fits<Keys<main_TaskStatus>, Keys<main.TaskStatus>>,
];

interface main_Task {
  id: string;
  status: main.TaskStatus;
  contextId?: string;
  artifacts?: main.Artifact[];
  history?: main.Message[];
  metadata?: main.Metadata;
}
type main_Task_holds = [
  Fits<main.Task, main_Task>,
  Fits<main_Task, main.Task>,
  Fits<Keys<main_Task>, Keys<main.Task>>,
];

interface main_TaskStatusUpdateEvent {
  taskId: string;
  status: main.TaskStatus;
  contextId?: string;
  metadata?: main.Metadata;
}
type main_TaskStatusUpdateEvent_holds = [
  Fits<main.TaskStatusUpdateEvent, main_TaskStatusUpdateEvent>,
  Fits<main_TaskStatusUpdateEvent, main.TaskStatusUpdateEvent>,
  Fits<Keys<main_TaskStatusUpdateEvent>, Keys<main.TaskStatusUpdateEvent>>,
];

interface main_TaskArtifactUpdateEvent {
  taskId: string;
  artifact: main.Artifact;
  contextId?: string;
  append?: boolean;
  lastChunk?: boolean;
  metadata?: main.Metadata;
}
type main_TaskArtifactUpdateEvent_holds = [
  Fits<main.TaskArtifactUpdateEvent, main_TaskArtifactUpdateEvent>,
  Fits<main_TaskArtifactUpdateEvent, main.TaskArtifactUpdateEvent>,
  Fits<Keys<main_TaskArtifactUpdateEvent>, Keys<main.TaskArtifactUpdateEvent>>,
];

type main_StreamResponse = OneOf<{ task: main.Task; message: main.Message; statusUpdate: main.TaskStatusUpdateEvent; artifactUpdate: main.TaskArtifactUpdateEvent; }>;
type main_StreamResponse_holds = [
  Fits<main.StreamResponse, main_StreamResponse>,
  Fits<main_StreamResponse, main.StreamResponse>,
  Fits<Keys<main_StreamResponse>, Keys<main.StreamResponse>>,
];

type main_SendMessageResponse = OneOf<{ task: main.Task; message: main.Message; }>;
type main_SendMessageResponse_holds = [
  Fits<main.SendMessageResponse, main_SendMessageResponse>,
  Fits<main_SendMessageResponse, main.SendMessageResponse>,
  Fits<Keys<main_SendMessageResponse>, Keys<main.SendMessageResponse>>,
];

interface main_SendMessageConfiguration {
  acceptedOutputModes?: string[] | undefined;
  taskPushNotificationConfig?: main.TaskPushNotificationConfig | undefined;
  historyLength?: number | undefined;
  returnImmediately?: boolean | undefined;
}
type main_SendMessageConfiguration_holds = [
  Fits<main_SendMessageConfiguration, main.SendMessageConfiguration>,
  Fits<Keys<main_SendMessageConfiguration>, Keys<main.SendMessageConfiguration>>,
];

interface main_ListTasksRequest {
  contextId?: string | undefined;
  status?: main.TaskState | undefined;
  pageSize?: number | undefined;
  pageToken?: string | undefined;
  historyLength?: number | undefined;
  statusTimestampAfter?: string | Date | undefined;
  includeArtifacts?: boolean | undefined;
}
type main_ListTasksRequest_holds = [
  Fits<main_ListTasksRequest, main.ListTasksRequest>,
  Fits<Keys<main_ListTasksRequest>, Keys<main.ListTasksRequest>>,
];

interface main_ListTasksResponse {
  tasks: main.Task[];
  nextPageToken: string;
  pageSize: number;
  totalSize: number;
}
type main_ListTasksResponse_holds = [
  Fits<main.ListTasksResponse, main_ListTasksResponse>,
  Fits<main_ListTasksResponse, main.ListTasksResponse>,
  Fits<Keys<main_ListTasksResponse>, Keys<main.ListTasksResponse>>,
];

interface main_TaskPushNotificationConfig {
  url: string;
  id?: string;
  taskId?: string;
  tenant?: string;
  token?: string;
  authentication?: { scheme: string; credentials?: string; };
}
type main_TaskPushNotificationConfig_holds = [
  Fits<main.TaskPushNotificationConfig, main_TaskPushNotificationConfig>,
  Fits<main_TaskPushNotificationConfig, main.TaskPushNotificationConfig>,
  Fits<Keys<main_TaskPushNotificationConfig>, Keys<main.TaskPushNotificationConfig>>,
  Fits<"scheme" | "credentials", Keys<At<main.TaskPushNotificationConfig, "authentication">>>,
];

interface main_ListTaskPushNotificationConfigsResponse {
  configs: main.TaskPushNotificationConfig[];
  nextPageToken: string;
}
type main_ListTaskPushNotificationConfigsResponse_holds = [
  Fits<main.ListTaskPushNotificationConfigsResponse, main_ListTaskPushNotificationConfigsResponse>,
  Fits<main_ListTaskPushNotificationConfigsResponse, main.ListTaskPushNotificationConfigsResponse>,
  Fits<Keys<main_ListTaskPushNotificationConfigsResponse>, Keys<main.ListTaskPushNotificationConfigsResponse>>,
];

interface main_AgentCard {
  name: string;
  description: string;
  version: string;
  supportedInterfaces: main.AgentInterface[];
  capabilities: main.AgentCapabilities;
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: main.AgentSkill[];
  provider?: { organization: string; url: string; };
  documentationUrl?: string;
  iconUrl?: string;
  securitySchemes?: Record<string, main.SecurityScheme>;
  securityRequirements?: main.SecurityRequirement[];
  signatures?: main.AgentCardSignature[];
}
type main_AgentCard_holds = [
  Fits<main.AgentCard, main_AgentCard>,
  Fits<main_AgentCard, main.AgentCard>,
  Fits<Keys<main_AgentCard>, Keys<main.AgentCard>>,
  Fits<"organization" | "url", Keys<At<main.AgentCard, "provider">>>,
];

interface main_AgentInterface {
  url: string;
  protocolBinding: string;
  protocolVersion: string;
  tenant?: string;
}
type main_AgentInterface_holds = [
  Fits<main.AgentInterface, main_AgentInterface>,
  Fits<main_AgentInterface, main.AgentInterface>,
  Fits<Keys<main_AgentInterface>, Keys<main.AgentInterface>>,
];

interface main_AgentCapabilities {
  streaming?: boolean;
  pushNotifications?: boolean;
  extensions?: main.AgentExtension[];
  extendedAgentCard?: boolean;
}
type main_AgentCapabilities_holds = [
  Fits<main.AgentCapabilities, main_AgentCapabilities>,
  Fits<main_AgentCapabilities, main.AgentCapabilities>,
  Fits<Keys<main_AgentCapabilities>, Keys<main.AgentCapabilities>>,
];

interface main_AgentExtension {
  uri: string;
  description?: string;
  required?: boolean;
  params?: main.Metadata;
}
type main_AgentExtension_holds = [
  Fits<main.AgentExtension, main_AgentExtension>,
  Fits<main_AgentExtension, main.AgentExtension>,
  Fits<Keys<main_AgentExtension>, Keys<main.AgentExtension>>,
];

interface main_AgentSkill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples?: string[];
  inputModes?: string[];
  outputModes?: string[];
  securityRequirements?: main.SecurityRequirement[];
}
type main_AgentSkill_holds = [
  Fits<main.AgentSkill, main_AgentSkill>,
  Fits<main_AgentSkill, main.AgentSkill>,
  Fits<Keys<main_AgentSkill>, Keys<main.AgentSkill>>,
];

interface main_AgentCardSignature {
  protected: string;
  signature: string;
  header?: main.Metadata;
}
type main_AgentCardSignature_holds = [
  Fits<main.AgentCardSignature, main_AgentCardSignature>,
  Fits<main_AgentCardSignature, main.AgentCardSignature>,
  Fits<Keys<main_AgentCardSignature>, Keys<main.AgentCardSignature>>,
];

interface main_SecurityRequirement {
  schemes: Record<string, { list?: string[]; }>;
}
type main_SecurityRequirement_holds = [
  Fits<main.SecurityRequirement, main_SecurityRequirement>,
  Fits<main_SecurityRequirement, main.SecurityRequirement>,
  Fits<Keys<main_SecurityRequirement>, Keys<main.SecurityRequirement>>,
];

type main_SecurityScheme = OneOf<{ apiKeySecurityScheme: Described<{ location: "header" | "query" | "cookie"; name: string; }>; httpAuthSecurityScheme: Described<{ scheme: string; bearerFormat?: string; }>; oauth2SecurityScheme: Described<{ flows: main.OAuthFlows; oauth2MetadataUrl?: string; }>; openIdConnectSecurityScheme: Described<{ openIdConnectUrl: string; }>; mtlsSecurityScheme: Described<object>; }>;
type main_SecurityScheme_holds = [
  Fits<main.SecurityScheme, main_SecurityScheme>,
  Fits<main_SecurityScheme, main.SecurityScheme>,
  Fits<Keys<main_SecurityScheme>, Keys<main.SecurityScheme>>,
];

type main_OAuthFlows = OneOf<{ authorizationCode: main.OAuthFlow; clientCredentials: main.OAuthFlow; deviceCode: main.OAuthFlow; implicit: main.OAuthFlow; password: main.OAuthFlow; }>;
type main_OAuthFlows_holds = [
  Fits<main.OAuthFlows, main_OAuthFlows>,
  Fits<main_OAuthFlows, main.OAuthFlows>,
  Fits<Keys<main_OAuthFlows>, Keys<main.OAuthFlows>>,
];

interface main_OAuthFlow {
  scopes: Record<string, string>;
  authorizationUrl?: string;
  deviceAuthorizationUrl?: string;
  tokenUrl?: string;
  refreshUrl?: string;
  pkceRequired?: boolean;
}
type main_OAuthFlow_holds = [
  Fits<main.OAuthFlow, main_OAuthFlow>,
  Fits<main_OAuthFlow, main.OAuthFlow>,
  Fits<Keys<main_OAuthFlow>, Keys<main.OAuthFlow>>,
];

type slim_loadWasm = (source: slim.WasmSource | Promise<slim.WasmSource>) => Promise<void>;
type slim_loadWasm_holds = [
  Fits<typeof slim.loadWasm, slim_loadWasm>,
  Fits<Parameters<slim_loadWasm>, Parameters<typeof slim.loadWasm>>,
];

type slim_WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;
type slim_WasmSource_holds = [
  Fits<slim_WasmSource, slim.WasmSource>,
];

type react_useConversation = (agent: main.AgentSource, options?: react.UseConversationOptions) => react.UseConversation;
type react_useConversation_holds = [
  Fits<typeof react.useConversation, react_useConversation>,
  Fits<Parameters<react_useConversation>, Parameters<typeof react.useConversation>>,
];

type react_UseConversationOptions = StoreOptions;
type react_UseConversationOptions_holds = [
  Fits<react_UseConversationOptions, react.UseConversationOptions>,
  Fits<Keys<react_UseConversationOptions>, Keys<react.UseConversationOptions>>,
];

type react_UseConversation = ConversationView;
type react_UseConversation_holds = [
  Fits<react.UseConversation, react_UseConversation>,
  Fits<Keys<react_UseConversation>, Keys<react.UseConversation>>,
];

interface aiSdk_A2AMetadata {
  a2a: { contextId?: string | undefined; taskId?: string | undefined; state?: main.TaskState | undefined; };
}
type aiSdk_A2AMetadata_holds = [
  Fits<aiSdk.A2AMetadata, aiSdk_A2AMetadata>,
  Fits<aiSdk_A2AMetadata, aiSdk.A2AMetadata>,
  Fits<Keys<aiSdk_A2AMetadata>, Keys<aiSdk.A2AMetadata>>,
  Fits<"contextId" | "taskId" | "state", Keys<At<aiSdk.A2AMetadata, "a2a">>>,
];

interface aiSdk_A2AChatTransportOptions {
  agent: main.AgentSource;
  cancelOnStop?: boolean | undefined;
  loadMessages?: ((chatId: string) => UIMessage[] | Promise<UIMessage[]>) | undefined;
}
type aiSdk_A2AChatTransportOptions_holds = [
  Fits<aiSdk_A2AChatTransportOptions, aiSdk.A2AChatTransportOptions>,
  Fits<Keys<aiSdk_A2AChatTransportOptions>, Keys<aiSdk.A2AChatTransportOptions>>,
];

interface aiSdk_A2AChatTransport {
  readonly resumeStreamIsReplay: true;
  sendMessages: (request: ChatRequest<"sendMessages">) => Promise<ReadableStream<UIMessageChunk>>;
  reconnectToStream: (request: ChatRequest<"reconnectToStream">) => Promise<ReadableStream<UIMessageChunk> | null>;
}
type aiSdk_A2AChatTransport_holds = [
  Fits<aiSdk.A2AChatTransport, aiSdk_A2AChatTransport>,
  Fits<Keys<aiSdk_A2AChatTransport>, Keys<aiSdk.A2AChatTransport>>,
  Fits<Parameters<aiSdk_A2AChatTransport["sendMessages"]>, Parameters<aiSdk.A2AChatTransport["sendMessages"]>>,
  Fits<Parameters<aiSdk_A2AChatTransport["reconnectToStream"]>, Parameters<aiSdk.A2AChatTransport["reconnectToStream"]>>,
  Fits<typeof aiSdk.A2AChatTransport, new (options: aiSdk.A2AChatTransportOptions) => aiSdk.A2AChatTransport>,
  Fits<[options: aiSdk.A2AChatTransportOptions], ConstructorParameters<typeof aiSdk.A2AChatTransport>>,
];

type oauth_finishSignIn = (options?: oauth.SessionOptions) => Promise<oauth.Session | undefined>;
type oauth_finishSignIn_holds = [
  Fits<typeof oauth.finishSignIn, oauth_finishSignIn>,
  Fits<Parameters<oauth_finishSignIn>, Parameters<typeof oauth.finishSignIn>>,
];

type oauth_signInWithIdentity = (card: main.AgentCard, options: oauth.SignInOptions) => Promise<oauth.Session>;
type oauth_signInWithIdentity_holds = [
  Fits<typeof oauth.signInWithIdentity, oauth_signInWithIdentity>,
  Fits<Parameters<oauth_signInWithIdentity>, Parameters<typeof oauth.signInWithIdentity>>,
];

type oauth_signInWithPopup = (card: main.AgentCard, options: oauth.BrowserOptions) => Promise<oauth.Session>;
type oauth_signInWithPopup_holds = [
  Fits<typeof oauth.signInWithPopup, oauth_signInWithPopup>,
  Fits<Parameters<oauth_signInWithPopup>, Parameters<typeof oauth.signInWithPopup>>,
];

type oauth_signInWithRedirect = (card: main.AgentCard, options: oauth.BrowserOptions) => Promise<void>;
type oauth_signInWithRedirect_holds = [
  Fits<typeof oauth.signInWithRedirect, oauth_signInWithRedirect>,
  Fits<Parameters<oauth_signInWithRedirect>, Parameters<typeof oauth.signInWithRedirect>>,
];

interface oauth_BrowserOptions extends oauth.SignInOptions {
  redirectUri?: string | undefined;
}
type oauth_BrowserOptions_holds = [
  Fits<oauth_BrowserOptions, oauth.BrowserOptions>,
  Fits<Keys<oauth_BrowserOptions>, Keys<oauth.BrowserOptions>>,
];

type oauth_signInAsClient = (card: main.AgentCard, options: oauth.ClientOptions) => Promise<oauth.Session>;
type oauth_signInAsClient_holds = [
  Fits<typeof oauth.signInAsClient, oauth_signInAsClient>,
  Fits<Parameters<oauth_signInAsClient>, Parameters<typeof oauth.signInAsClient>>,
];

interface oauth_ClientOptions extends oauth.SignInOptions {
  clientSecret: string;
}
type oauth_ClientOptions_holds = [
  Fits<oauth_ClientOptions, oauth.ClientOptions>,
  Fits<Keys<oauth_ClientOptions>, Keys<oauth.ClientOptions>>,
];

type oauth_signInWithDeviceCode = (card: main.AgentCard, options: oauth.DeviceOptions) => Promise<oauth.Session>;
type oauth_signInWithDeviceCode_holds = [
  Fits<typeof oauth.signInWithDeviceCode, oauth_signInWithDeviceCode>,
  Fits<Parameters<oauth_signInWithDeviceCode>, Parameters<typeof oauth.signInWithDeviceCode>>,
];

interface oauth_DeviceCode {
  code: string;
  url: string;
  completeUrl: string | undefined;
}
type oauth_DeviceCode_holds = [
  Fits<oauth.DeviceCode, oauth_DeviceCode>,
  Fits<Keys<oauth_DeviceCode>, Keys<oauth.DeviceCode>>,
];

interface oauth_DeviceOptions extends oauth.SignInOptions {
  onCode: (code: oauth.DeviceCode) => void;
}
type oauth_DeviceOptions_holds = [
  Fits<oauth_DeviceOptions, oauth.DeviceOptions>,
  Fits<Keys<oauth_DeviceOptions>, Keys<oauth.DeviceOptions>>,
];

type oauth_offersOf = (card: main.AgentCard) => oauth.Offer[];
type oauth_offersOf_holds = [
  Fits<typeof oauth.offersOf, oauth_offersOf>,
  Fits<Parameters<oauth_offersOf>, Parameters<typeof oauth.offersOf>>,
];

type oauth_Flow = "authorizationCode" | "clientCredentials" | "deviceCode";
type oauth_Flow_holds = [
  Fits<oauth.Flow, oauth_Flow>,
  Fits<oauth_Flow, oauth.Flow>,
];

interface oauth_Offer {
  scheme: string;
  flows: oauth.Flow[];
  origins: string[];
  scopes: string[];
}
type oauth_Offer_holds = [
  Fits<oauth.Offer, oauth_Offer>,
  Fits<Keys<oauth_Offer>, Keys<oauth.Offer>>,
];

interface oauth_SignInOptions extends oauth.SessionOptions {
  provider: string | readonly string[];
  clientId: string;
  scheme?: string | undefined;
  scopes?: readonly string[] | undefined;
  parameters?: Record<string, string> | undefined;
  signal?: AbortSignal | undefined;
}
type oauth_SignInOptions_holds = [
  Fits<oauth_SignInOptions, oauth.SignInOptions>,
  Fits<Keys<oauth_SignInOptions>, Keys<oauth.SignInOptions>>,
];

interface oauth_Session {
  readonly bearer: main.TokenSource;
  save: () => oauth.SavedSession;
}
type oauth_Session_holds = [
  Fits<oauth.Session, oauth_Session>,
  Fits<Keys<oauth_Session>, Keys<oauth.Session>>,
  Fits<typeof oauth.Session, new (saved: oauth.SavedSession, options?: oauth.SessionOptions) => oauth.Session>,
  Fits<[saved: oauth.SavedSession, options?: oauth.SessionOptions], ConstructorParameters<typeof oauth.Session>>,
];

interface oauth_SavedSession {
  version: 1;
  accessToken: string;
  refreshToken?: string | undefined;
  renewAt?: number | undefined;
}
type oauth_SavedSession_holds = [
  Fits<oauth.SavedSession, oauth_SavedSession>,
  Fits<oauth_SavedSession, oauth.SavedSession>,
  Fits<Keys<oauth_SavedSession>, Keys<oauth.SavedSession>>,
];

interface oauth_SessionOptions {
  clientSecret?: string | undefined;
  fetch?: main.Fetch | undefined;
  onRenewal?: ((saved: oauth.SavedSession) => void) | undefined;
}
type oauth_SessionOptions_holds = [
  Fits<oauth_SessionOptions, oauth.SessionOptions>,
  Fits<Keys<oauth_SessionOptions>, Keys<oauth.SessionOptions>>,
];

type grpcWeb_grpcWeb = main.AddedBinding;
type grpcWeb_grpcWeb_holds = [
  Fits<typeof grpcWeb.grpcWeb, grpcWeb_grpcWeb>,
];

type extension_hostConversations = (options: extension.HostOptions) => extension.ConversationCommands;
type extension_hostConversations_holds = [
  Fits<typeof extension.hostConversations, extension_hostConversations>,
  Fits<Parameters<extension_hostConversations>, Parameters<typeof extension.hostConversations>>,
];

interface extension_HostOptions {
  connect: (agent: string, pageOrigin: string | undefined) => main.Agent | Promise<main.Agent>;
  limit?: number | undefined;
}
type extension_HostOptions_holds = [
  Fits<extension_HostOptions, extension.HostOptions>,
  Fits<Keys<extension_HostOptions>, Keys<extension.HostOptions>>,
];

interface extension_ConversationCommands {
  start: (agent: string, content: extension.RelayContent) => Promise<string>;
  send: (id: string, content: extension.RelayContent) => Promise<void>;
  resume: (id: string) => Promise<void>;
  cancel: (id: string) => Promise<void>;
  remove: (id: string) => Promise<void>;
}
type extension_ConversationCommands_holds = [
  Fits<extension.ConversationCommands, extension_ConversationCommands>,
  Fits<Keys<extension_ConversationCommands>, Keys<extension.ConversationCommands>>,
  Fits<Parameters<extension_ConversationCommands["start"]>, Parameters<extension.ConversationCommands["start"]>>,
  Fits<Parameters<extension_ConversationCommands["send"]>, Parameters<extension.ConversationCommands["send"]>>,
  Fits<Parameters<extension_ConversationCommands["resume"]>, Parameters<extension.ConversationCommands["resume"]>>,
  Fits<Parameters<extension_ConversationCommands["cancel"]>, Parameters<extension.ConversationCommands["cancel"]>>,
  Fits<Parameters<extension_ConversationCommands["remove"]>, Parameters<extension.ConversationCommands["remove"]>>,
];

interface extension_HostedConversation extends main.SavedConversation {
  id: string;
  agent: string;
  busy: boolean;
  error?: main.ErrorJson | undefined;
}
type extension_HostedConversation_holds = [
  Fits<extension.HostedConversation, extension_HostedConversation>,
  Fits<extension_HostedConversation, extension.HostedConversation>,
  Fits<Keys<extension_HostedConversation>, Keys<extension.HostedConversation>>,
];

type extension_RelayContent = string | main.Part | readonly (string | main.Part)[];
type extension_RelayContent_holds = [
  Fits<extension_RelayContent, extension.RelayContent>,
];

type extension_openRelay = (onChange?: (conversations: extension.HostedConversation[]) => void) => extension.Relay;
type extension_openRelay_holds = [
  Fits<typeof extension.openRelay, extension_openRelay>,
  Fits<Parameters<extension_openRelay>, Parameters<typeof extension.openRelay>>,
];

interface extension_Relay extends extension.ConversationCommands {
  close: () => void;
}
type extension_Relay_holds = [
  Fits<extension.Relay, extension_Relay>,
  Fits<Keys<extension_Relay>, Keys<extension.Relay>>,
];

type worker_Auth<Env = unknown> = Scheme<Env> | { anonymous: true; };
type worker_Auth_holds = [
  Fits<worker_Auth<Sample>, worker.Auth<Sample>>,
  Fits<"anonymous", Keys<worker.Auth<Sample>>>,
];

interface worker_Caller {
  name?: string | undefined;
  issuer?: string | undefined;
}
type worker_Caller_holds = [
  Fits<worker.Caller, worker_Caller>,
  Fits<worker_Caller, worker.Caller>,
  Fits<Keys<worker_Caller>, Keys<worker.Caller>>,
];

interface worker_Credential<Env = unknown> {
  value: string;
  method: string;
  url: string;
  headers: Headers;
  env: Env;
}
type worker_Credential_holds = [
  Fits<worker.Credential<Sample>, worker_Credential<Sample>>,
  Fits<Keys<worker_Credential<Sample>>, Keys<worker.Credential<Sample>>>,
];

interface worker_Identity extends worker.Caller, Grants {
}
type worker_Identity_holds = [
  Fits<worker.Identity, worker_Identity>,
  Fits<worker_Identity, worker.Identity>,
  Fits<Keys<worker_Identity>, Keys<worker.Identity>>,
];

interface worker_Jwt {
  issuer: string;
  audience: string;
  keySet?: string;
  algorithms?: readonly ("RS256" | "ES256" | "EdDSA")[];
  tenantClaim?: string;
  flow?: { authorizationCode: { authorizationUrl: string; tokenUrl: string; }; } | { clientCredentials: { tokenUrl: string; }; } | { deviceCode: { deviceAuthorizationUrl: string; tokenUrl: string; }; };
}
type worker_Jwt_holds = [
  Fits<worker_Jwt, worker.Jwt>,
  Fits<Keys<worker_Jwt>, Keys<worker.Jwt>>,
  Fits<"authorizationCode", Keys<At<worker.Jwt, "flow">>>,
  Fits<"authorizationUrl" | "tokenUrl", Keys<At<At<worker.Jwt, "flow">, "authorizationCode">>>,
  Fits<"clientCredentials", Keys<At<worker.Jwt, "flow">>>,
  Fits<"tokenUrl", Keys<At<At<worker.Jwt, "flow">, "clientCredentials">>>,
  Fits<"deviceCode", Keys<At<worker.Jwt, "flow">>>,
  Fits<"deviceAuthorizationUrl" | "tokenUrl", Keys<At<At<worker.Jwt, "flow">, "deviceCode">>>,
];

type worker_Place = "bearer" | "basic" | { header: string; } | { query: string; } | { cookie: string; };
type worker_Place_holds = [
  Fits<worker_Place, worker.Place>,
  Fits<"header", Keys<worker.Place>>,
  Fits<"query", Keys<worker.Place>>,
  Fits<"cookie", Keys<worker.Place>>,
];

interface worker_ArtifactOptions {
  description?: string | undefined;
  mediaType?: string | undefined;
  metadata?: main.Metadata | undefined;
}
type worker_ArtifactOptions_holds = [
  Fits<worker_ArtifactOptions, worker.ArtifactOptions>,
  Fits<Keys<worker_ArtifactOptions>, Keys<worker.ArtifactOptions>>,
];

interface worker_ArtifactWriter {
  write: (content: worker.Output | worker.Source) => Promise<void>;
  replace: (content: worker.Output) => Promise<void>;
  finish: (content: worker.Output) => Promise<void>;
}
type worker_ArtifactWriter_holds = [
  Fits<worker.ArtifactWriter, worker_ArtifactWriter>,
  Fits<Keys<worker_ArtifactWriter>, Keys<worker.ArtifactWriter>>,
  Fits<Parameters<worker_ArtifactWriter["write"]>, Parameters<worker.ArtifactWriter["write"]>>,
  Fits<Parameters<worker_ArtifactWriter["replace"]>, Parameters<worker.ArtifactWriter["replace"]>>,
  Fits<Parameters<worker_ArtifactWriter["finish"]>, Parameters<worker.ArtifactWriter["finish"]>>,
];

type worker_Source = AsyncIterable<worker.Output> | ReadableStream<worker.Output> | Generator<worker.Output>;
type worker_Source_holds = [
  Fits<worker_Source, worker.Source>,
];

type worker_defineAgent = <Env = unknown>(definition: worker.AgentDefinition<Env> & { path?: string | undefined; }) => worker.AgentWorker<Env>;
type worker_defineAgent_holds = [
  Fits<typeof worker.defineAgent, worker_defineAgent>,
  Fits<Parameters<worker_defineAgent>, Parameters<typeof worker.defineAgent>>,
  Fits<"path", Keys<Argument<typeof worker.defineAgent, 0>>>,
];

type worker_defineAgents = <Env = unknown>(byPath: Record<string, worker.AgentDefinition<Env> & { id: string; }>) => worker.AgentWorker<Env>;
type worker_defineAgents_holds = [
  Fits<typeof worker.defineAgents, worker_defineAgents>,
  Fits<Parameters<worker_defineAgents>, Parameters<typeof worker.defineAgents>>,
];

interface worker_AgentWorker<Env = unknown> {
  fetch: (this: unknown, request: Request, env: Env, context?: unknown) => Promise<Response>;
  handles: (this: unknown, request: Request) => boolean;
  readonly A2aTasks: worker.TaskObjectClass<Env>;
}
type worker_AgentWorker_holds = [
  Fits<worker.AgentWorker<Sample>, worker_AgentWorker<Sample>>,
  Fits<Keys<worker_AgentWorker<Sample>>, Keys<worker.AgentWorker<Sample>>>,
  Fits<Parameters<worker_AgentWorker<Sample>["fetch"]>, Parameters<worker.AgentWorker<Sample>["fetch"]>>,
  Fits<Parameters<worker_AgentWorker<Sample>["handles"]>, Parameters<worker.AgentWorker<Sample>["handles"]>>,
];

type worker_TaskObjectClass<Env> = new (state: unknown, env: Env) => { fetch: (request: Request) => Promise<Response>; alarm: () => void; };
type worker_TaskObjectClass_holds = [
  Fits<worker.TaskObjectClass<Sample>, worker_TaskObjectClass<Sample>>,
];

interface worker_AgentDefinition<Env = unknown> extends Access<Env> {
  id?: string | undefined;
  card: worker.Card;
  run: (turn: worker.Turn<Env>) => Eventually<worker.Outcome | undefined> | Eventually<void>;
  reply?: (incoming: worker.Incoming<Env>) => Eventually<worker.Output | undefined>;
  resumable?: boolean | ((message: main.Message) => boolean) | undefined;
  limits?: worker.Limits | undefined;
  shards?: readonly { caller: worker.Caller; count: number; }[] | undefined;
  origins?: readonly string[] | undefined;
  webhooks?: worker.UrlPolicy | undefined;
  fileUrls?: worker.UrlPolicy | undefined;
  streaming?: boolean | undefined;
  pushNotifications?: boolean | undefined;
  duplicateDetection?: boolean | undefined;
  shareAnonymousTasks?: boolean | undefined;
  strictCard?: boolean | undefined;
  grpcFrontEnd?: string | undefined;
}
type worker_AgentDefinition_holds = [
  Fits<worker_AgentDefinition<Sample>, worker.AgentDefinition<Sample>>,
  Fits<Keys<worker_AgentDefinition<Sample>>, Keys<worker.AgentDefinition<Sample>>>,
  Fits<"caller" | "count", Keys<At<At<worker.AgentDefinition<Sample>, "shards">, number>>>,
];

interface worker_Card extends Partial<Pick<main.AgentCard, "version" | Described_>> {
  name: string;
  description: string;
  skills?: worker.Skill[];
}
type worker_Card_holds = [
  Fits<worker_Card, worker.Card>,
  Fits<Keys<worker_Card>, Keys<worker.Card>>,
];

interface worker_Limits {
  requestBytes?: number;
  jsonDepth?: number;
  jsonValues?: number;
  taskBytes?: number;
  fileBytes?: number;
  objectBytes?: number;
  runningTasks?: number;
  subscribers?: number;
  pushConfigs?: number;
  attempts?: number;
  runTimeMs?: number;
  idleStreamMs?: number;
  stalledStreamMs?: number;
  webhookTimeoutMs?: number;
  webhookRetryMs?: number;
  retentionMs?: number;
}
type worker_Limits_holds = [
  Fits<worker_Limits, worker.Limits>,
  Fits<Keys<worker_Limits>, Keys<worker.Limits>>,
];

interface worker_Skill extends Omit<main.AgentSkill, "tags" | "securityRequirements"> {
  tags?: string[];
  scopes?: string[];
}
type worker_Skill_holds = [
  Fits<worker_Skill, worker.Skill>,
  Fits<Keys<worker_Skill>, Keys<worker.Skill>>,
];

interface worker_UrlPolicy {
  only?: readonly string[];
  trust?: readonly string[];
}
type worker_UrlPolicy_holds = [
  Fits<worker_UrlPolicy, worker.UrlPolicy>,
  Fits<Keys<worker_UrlPolicy>, Keys<worker.UrlPolicy>>,
];

interface worker_Delegated {
  text: string;
  artifacts: main.Artifact[];
  message?: main.Message;
  taskId?: string;
  contextId?: string;
}
type worker_Delegated_holds = [
  Fits<worker.Delegated, worker_Delegated>,
  Fits<Keys<worker_Delegated>, Keys<worker.Delegated>>,
];

interface worker_Remote {
  url: string | URL;
  service?: string | undefined;
  bearerSecret?: string | undefined;
  apiKeySecret?: string | undefined;
  headers?: Record<string, string> | undefined;
}
type worker_Remote_holds = [
  Fits<worker_Remote, worker.Remote>,
  Fits<Keys<worker_Remote>, Keys<worker.Remote>>,
];

interface worker_Failure extends Error {
  readonly name: "Failure";
}
type worker_Failure_holds = [
  Fits<worker.Failure, worker_Failure>,
  Fits<Keys<worker_Failure>, Keys<worker.Failure>>,
  typeof worker.Failure,
];

interface worker_Outcome {
}
type worker_Outcome_holds = [
  Fits<worker.Outcome, worker_Outcome>,
  Fits<Keys<worker_Outcome>, Keys<worker.Outcome>>,
  typeof worker.Outcome,
  Fits<typeof worker.Outcome.completed, (message?: worker.Output) => worker.Outcome>,
  Fits<[message?: worker.Output], Parameters<typeof worker.Outcome.completed>>,
  Fits<typeof worker.Outcome.ask, (question: worker.Output) => worker.Outcome>,
  Fits<[question: worker.Output], Parameters<typeof worker.Outcome.ask>>,
  Fits<typeof worker.Outcome.needAuth, (instructions: worker.Output) => worker.Outcome>,
  Fits<[instructions: worker.Output], Parameters<typeof worker.Outcome.needAuth>>,
  Fits<typeof worker.Outcome.awaitAuth, (instructions: worker.Output) => worker.Outcome>,
  Fits<[instructions: worker.Output], Parameters<typeof worker.Outcome.awaitAuth>>,
  Fits<typeof worker.Outcome.rejected, (reason: worker.Output) => worker.Outcome>,
  Fits<[reason: worker.Output], Parameters<typeof worker.Outcome.rejected>>,
  Fits<typeof worker.Outcome.failed, (reason: worker.Output) => worker.Outcome>,
  Fits<[reason: worker.Output], Parameters<typeof worker.Outcome.failed>>,
];

type worker_Output = main.PartInit | readonly main.PartInit[];
type worker_Output_holds = [
  Fits<worker_Output, worker.Output>,
];

type worker_approval = (env: unknown, handle: string, options?: Pick<worker.TasksOptions, "agent">) => worker.Approval;
type worker_approval_holds = [
  Fits<typeof worker.approval, worker_approval>,
  Fits<Parameters<worker_approval>, Parameters<typeof worker.approval>>,
];

type worker_tasks = (env: unknown, options?: worker.TasksOptions) => worker.Tasks;
type worker_tasks_holds = [
  Fits<typeof worker.tasks, worker_tasks>,
  Fits<Parameters<worker_tasks>, Parameters<typeof worker.tasks>>,
];

interface worker_Approval {
  readonly caller: worker.Caller;
  readonly tenant: string | undefined;
  readonly taskId: string;
  resume: (data?: unknown) => Promise<void>;
}
type worker_Approval_holds = [
  Fits<worker.Approval, worker_Approval>,
  Fits<Keys<worker_Approval>, Keys<worker.Approval>>,
  Fits<Parameters<worker_Approval["resume"]>, Parameters<worker.Approval["resume"]>>,
];

interface worker_Tasks {
  resume: (taskId: string, data?: unknown) => Promise<void>;
  delete: (taskId: string) => Promise<void>;
  deleteAll: () => Promise<void>;
}
type worker_Tasks_holds = [
  Fits<worker.Tasks, worker_Tasks>,
  Fits<Keys<worker_Tasks>, Keys<worker.Tasks>>,
  Fits<Parameters<worker_Tasks["resume"]>, Parameters<worker.Tasks["resume"]>>,
  Fits<Parameters<worker_Tasks["delete"]>, Parameters<worker.Tasks["delete"]>>,
];

interface worker_TasksOptions {
  agent?: string | undefined;
  caller?: string | worker.Caller | undefined;
  tenant?: string | undefined;
}
type worker_TasksOptions_holds = [
  Fits<worker_TasksOptions, worker.TasksOptions>,
  Fits<Keys<worker_TasksOptions>, Keys<worker.TasksOptions>>,
];

interface worker_Incoming<Env = unknown> {
  readonly message: main.Message;
  readonly contextId: string;
  readonly caller: worker.Caller;
  readonly tenant: string | undefined;
  readonly scopes: string[];
  readonly claims: main.Metadata;
  readonly extensions: string[];
  readonly traceparent: string | undefined;
  readonly acceptedOutputModes: string[];
  readonly requestMetadata: main.Metadata;
  readonly env: Env;
  readonly text: string;
  readonly signal: AbortSignal;
  contextTasks: (limit?: number) => Promise<main.Task[]>;
  referencedTasks: () => Promise<main.Task[]>;
  fileBytes: (part: main.Part) => Promise<Uint8Array<ArrayBuffer>>;
  sleep: (milliseconds: number) => Promise<void>;
}
type worker_Incoming_holds = [
  Fits<worker.Incoming<Sample>, worker_Incoming<Sample>>,
  Fits<Keys<worker_Incoming<Sample>>, Keys<worker.Incoming<Sample>>>,
  Fits<Parameters<worker_Incoming<Sample>["contextTasks"]>, Parameters<worker.Incoming<Sample>["contextTasks"]>>,
  Fits<Parameters<worker_Incoming<Sample>["fileBytes"]>, Parameters<worker.Incoming<Sample>["fileBytes"]>>,
  Fits<Parameters<worker_Incoming<Sample>["sleep"]>, Parameters<worker.Incoming<Sample>["sleep"]>>,
];

type worker_Stored<T> = T extends { toJSON: () => infer Json; } ? Json : T extends object ? { [Key in keyof T]: worker.Stored<T[Key]>; } : T;
type worker_Stored_holds = [
  Fits<worker.Stored<Sample>, worker_Stored<Sample>>,
  Fits<worker_Stored<Sample>, worker.Stored<Sample>>,
];

interface worker_Turn<Env = unknown> extends worker.Incoming<Env> {
  readonly taskId: string;
  readonly pausedIn: main.TaskState | undefined;
  readonly resumedWith: unknown;
  task: () => Promise<main.Task>;
  history: () => Promise<main.Message[]>;
  approvalHandle: (lifetimeMs: number) => string;
  artifact: (name: string, options?: worker.ArtifactOptions) => worker.ArtifactWriter;
  progress: (message: worker.Output) => Promise<void>;
  step: <T>(name: string, work: (step: worker.Turn<Env>) => T | Promise<T>) => Promise<StepResult<T>>;
  durableSleep: (name: string, milliseconds: number) => Promise<void>;
  delegate: (name: string, remote: string | URL | worker.Remote, content: worker.Output | main.MessageInit) => Promise<worker.Delegated>;
}
type worker_Turn_holds = [
  Fits<worker.Turn<Sample>, worker_Turn<Sample>>,
  Fits<Keys<worker_Turn<Sample>>, Keys<worker.Turn<Sample>>>,
  Fits<Parameters<worker_Turn<Sample>["approvalHandle"]>, Parameters<worker.Turn<Sample>["approvalHandle"]>>,
  Fits<Parameters<worker_Turn<Sample>["artifact"]>, Parameters<worker.Turn<Sample>["artifact"]>>,
  Fits<Parameters<worker_Turn<Sample>["progress"]>, Parameters<worker.Turn<Sample>["progress"]>>,
  Fits<Parameters<worker_Turn<Sample>["step"]>, Parameters<worker.Turn<Sample>["step"]>>,
  Fits<Parameters<worker_Turn<Sample>["durableSleep"]>, Parameters<worker.Turn<Sample>["durableSleep"]>>,
  Fits<Parameters<worker_Turn<Sample>["delegate"]>, Parameters<worker.Turn<Sample>["delegate"]>>,
];

type exported_again = [
  Fits<typeof slim.toAddress, typeof main.toAddress>,
  Fits<slim.AgentSource, main.AgentSource>,
  Fits<slim.Agent, main.Agent>,
  Fits<slim.CallOptions, main.CallOptions>,
  Fits<slim.CardSignature, main.CardSignature>,
  Fits<slim.SendOptions, main.SendOptions>,
  Fits<typeof slim.cardWarnings, typeof main.cardWarnings>,
  Fits<typeof slim.findAgents, typeof main.findAgents>,
  Fits<slim.AgentMatch, main.AgentMatch>,
  Fits<slim.FindOptions, main.FindOptions>,
  Fits<slim.SkillQuery, main.SkillQuery>,
  Fits<typeof slim.connect, typeof main.connect>,
  Fits<slim.AgentAddress, main.AgentAddress>,
  Fits<slim.Content, main.Content>,
  Fits<slim.MessageInit, main.MessageInit>,
  Fits<slim.PartInit, main.PartInit>,
  Fits<typeof slim.Conversation, typeof main.Conversation>,
  Fits<slim.ConversationListener, main.ConversationListener>,
  Fits<slim.ConversationOptions, main.ConversationOptions>,
  Fits<slim.ConversationState, main.ConversationState>,
  Fits<slim.TurnOptions, main.TurnOptions>,
  Fits<typeof slim.A2AError, typeof main.A2AError>,
  Fits<slim.ErrorCode, main.ErrorCode>,
  Fits<slim.ErrorJson, main.ErrorJson>,
  Fits<typeof slim.toFile, typeof main.toFile>,
  Fits<slim.FileOptions, main.FileOptions>,
  Fits<slim.SavedConversation, main.SavedConversation>,
  Fits<slim.AddedBinding, main.AddedBinding>,
  Fits<slim.ConnectOptions, main.ConnectOptions>,
  Fits<slim.Credentials, main.Credentials>,
  Fits<slim.Exchange, main.Exchange>,
  Fits<slim.Fetch, main.Fetch>,
  Fits<slim.Notice, main.Notice>,
  Fits<slim.TokenSource, main.TokenSource>,
  Fits<slim.Verification, main.Verification>,
  Fits<typeof slim.textOf, typeof main.textOf>,
  Fits<typeof slim.textPieces, typeof main.textPieces>,
  Fits<slim.TextOptions, main.TextOptions>,
  Fits<slim.TextPiece, main.TextPiece>,
  Fits<slim.Turn, main.Turn>,
  Fits<slim.Update, main.Update>,
  Fits<typeof slim.receiveNotification, typeof main.receiveNotification>,
  Fits<slim.Notification, main.Notification>,
  Fits<slim.ReceiveOptions, main.ReceiveOptions>,
  Fits<slim.Metadata, main.Metadata>,
  Fits<slim.Role, main.Role>,
  Fits<slim.TaskState, main.TaskState>,
  Fits<slim.Part, main.Part>,
  Fits<slim.Message, main.Message>,
  Fits<slim.Artifact, main.Artifact>,
  Fits<slim.TaskStatus, main.TaskStatus>,
  Fits<slim.Task, main.Task>,
  Fits<slim.TaskStatusUpdateEvent, main.TaskStatusUpdateEvent>,
  Fits<slim.TaskArtifactUpdateEvent, main.TaskArtifactUpdateEvent>,
  Fits<slim.StreamResponse, main.StreamResponse>,
  Fits<slim.SendMessageResponse, main.SendMessageResponse>,
  Fits<slim.SendMessageConfiguration, main.SendMessageConfiguration>,
  Fits<slim.ListTasksRequest, main.ListTasksRequest>,
  Fits<slim.ListTasksResponse, main.ListTasksResponse>,
  Fits<slim.TaskPushNotificationConfig, main.TaskPushNotificationConfig>,
  Fits<slim.ListTaskPushNotificationConfigsResponse, main.ListTaskPushNotificationConfigsResponse>,
  Fits<slim.AgentCard, main.AgentCard>,
  Fits<slim.AgentInterface, main.AgentInterface>,
  Fits<slim.AgentCapabilities, main.AgentCapabilities>,
  Fits<slim.AgentExtension, main.AgentExtension>,
  Fits<slim.AgentSkill, main.AgentSkill>,
  Fits<slim.AgentCardSignature, main.AgentCardSignature>,
  Fits<slim.SecurityRequirement, main.SecurityRequirement>,
  Fits<slim.SecurityScheme, main.SecurityScheme>,
  Fits<slim.OAuthFlows, main.OAuthFlows>,
  Fits<slim.OAuthFlow, main.OAuthFlow>,
  Fits<typeof worker.A2AError, typeof main.A2AError>,
  Fits<worker.Artifact, main.Artifact>,
  Fits<worker.Message, main.Message>,
  Fits<worker.Metadata, main.Metadata>,
  Fits<worker.Part, main.Part>,
  Fits<worker.Task, main.Task>,
  Fits<worker.TaskState, main.TaskState>,
];
