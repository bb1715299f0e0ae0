// The JSON of A2A 1.0, as its specification defines it.

/** Exactly one member of `T`. The others can be read, and are undefined. */
type OneOf<T> = { [K in keyof T]: Pick<T, K> & { [_ in Exclude<keyof T, K>]?: never } }[keyof T];

/** Any JSON object. An extension keeps its data here, under its URI. */
export type Metadata = Record<string, unknown>;

/** Who wrote a message: the caller, or the agent. */
export type Role = "ROLE_USER" | "ROLE_AGENT";

/** Where a task stands. The two that end in `REQUIRED` are pauses, which a message can end. */
export type TaskState =
  | "TASK_STATE_SUBMITTED"
  | "TASK_STATE_WORKING"
  | "TASK_STATE_COMPLETED"
  | "TASK_STATE_FAILED"
  | "TASK_STATE_CANCELED"
  | "TASK_STATE_INPUT_REQUIRED"
  | "TASK_STATE_REJECTED"
  | "TASK_STATE_AUTH_REQUIRED";

/** `raw` is base64. */
export type Part = OneOf<{ text: string; raw: string; url: string; data: unknown }> & {
  filename?: string;
  mediaType?: string;
  metadata?: Metadata;
};

/** What one side says in a turn. */
export interface Message {
  messageId: string;
  role: Role;
  parts: Part[];
  contextId?: string | undefined;
  taskId?: string | undefined;
  metadata?: Metadata;
  extensions?: string[];
  referenceTaskIds?: string[] | undefined;
}

/** A piece of a task's output. */
export interface Artifact {
  artifactId: string;
  parts: Part[];
  name?: string;
  description?: string;
  metadata?: Metadata;
  extensions?: string[];
}

/** A task's state, with what the agent said on entering it. */
export interface TaskStatus {
  state: TaskState;
  message?: Message;
  timestamp?: string;
}

/** Work that an agent has taken on, with its messages and its output so far. */
export interface Task {
  id: string;
  status: TaskStatus;
  contextId?: string;
  artifacts?: Artifact[];
  history?: Message[];
  metadata?: Metadata;
  /** @internal Set by this client where the answer does not close with `status.message`. Read it with `closingOf`. */
  closing?: Message | null;
}

/** Tells a stream or a webhook that a task has a new status. */
export interface TaskStatusUpdateEvent {
  taskId: string;
  status: TaskStatus;
  contextId?: string;
  metadata?: Metadata;
}

/** Carries an artifact or, with `append`, the next chunk of one. */
export interface TaskArtifactUpdateEvent {
  taskId: string;
  artifact: Artifact;
  contextId?: string;
  append?: boolean;
  lastChunk?: boolean;
  metadata?: Metadata;
}

/** One event of a stream, or the body of one webhook delivery. */
export type StreamResponse = OneOf<{
  task: Task;
  message: Message;
  statusUpdate: TaskStatusUpdateEvent;
  artifactUpdate: TaskArtifactUpdateEvent;
}>;

/** What a send gives: a task, or a direct reply that made none. */
export type SendMessageResponse = OneOf<{ task: Task; message: Message }>;

/** How a caller wants a message to be answered. */
export interface SendMessageConfiguration {
  /** The media types that the caller can use. */
  acceptedOutputModes?: string[] | undefined;
  /** A webhook for the task's events. */
  taskPushNotificationConfig?: TaskPushNotificationConfig | undefined;
  /** The most messages of history to return. Unset means all. */
  historyLength?: number | undefined;
  /** Answer once the task exists, without waiting for it to finish or pause. */
  returnImmediately?: boolean | undefined;
}

/** Which tasks to list, and how much of each. */
export interface ListTasksRequest {
  contextId?: string | undefined;
  status?: TaskState | undefined;
  /** From 1 to 100. */
  pageSize?: number | undefined;
  pageToken?: string | undefined;
  historyLength?: number | undefined;
  statusTimestampAfter?: string | Date | undefined;
  includeArtifacts?: boolean | undefined;
}

/** One page of tasks. */
export interface ListTasksResponse {
  tasks: Task[];
  /** Empty on the last page. */
  nextPageToken: string;
  pageSize: number;
  totalSize: number;
}

/** A webhook for a task's events, with the credentials to send it. */
export interface TaskPushNotificationConfig {
  url: string;
  id?: string;
  taskId?: string;
  tenant?: string;
  token?: string;
  authentication?: { scheme: string; credentials?: string };
}

/** One page of a task's webhooks. */
export interface ListTaskPushNotificationConfigsResponse {
  configs: TaskPushNotificationConfig[];
  nextPageToken: string;
}

/** What an agent publishes about itself: what it does, where it answers and who may call. */
export interface AgentCard {
  name: string;
  description: string;
  version: string;
  supportedInterfaces: AgentInterface[];
  capabilities: AgentCapabilities;
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: AgentSkill[];
  provider?: { organization: string; url: string };
  documentationUrl?: string;
  iconUrl?: string;
  securitySchemes?: Record<string, SecurityScheme>;
  /** A caller must meet any one of these. */
  securityRequirements?: SecurityRequirement[];
  signatures?: AgentCardSignature[];
}

/** One address of an agent, with the binding and the version that it speaks there. */
export interface AgentInterface {
  url: string;
  protocolBinding: string;
  protocolVersion: string;
  tenant?: string;
}

/** The optional parts of the protocol that an agent has. */
export interface AgentCapabilities {
  streaming?: boolean;
  pushNotifications?: boolean;
  extensions?: AgentExtension[];
  extendedAgentCard?: boolean;
}

/** A protocol extension that a card declares. */
export interface AgentExtension {
  uri: string;
  description?: string;
  required?: boolean;
  params?: Metadata;
}

/** One thing that an agent can do. */
export interface AgentSkill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples?: string[];
  inputModes?: string[];
  outputModes?: string[];
  securityRequirements?: SecurityRequirement[];
}

/** A JSON Web Signature of a card, without its payload. */
export interface AgentCardSignature {
  protected: string;
  signature: string;
  header?: Metadata;
}

/** Schemes that must all be satisfied together, each with its scopes. */
export interface SecurityRequirement {
  schemes: Record<string, { list?: string[] }>;
}

type Described<T> = T & { description?: string };

/** A scheme that the client cannot read is kept as it came, with none of these members. */
export type SecurityScheme = OneOf<{
  apiKeySecurityScheme: Described<{ location: "header" | "query" | "cookie"; name: string }>;
  httpAuthSecurityScheme: Described<{ scheme: string; bearerFormat?: string }>;
  oauth2SecurityScheme: Described<{ flows: OAuthFlows; oauth2MetadataUrl?: string }>;
  openIdConnectSecurityScheme: Described<{ openIdConnectUrl: string }>;
  mtlsSecurityScheme: Described<object>;
}>;

/** The one OAuth flow of a scheme. */
export type OAuthFlows = OneOf<{
  authorizationCode: OAuthFlow;
  clientCredentials: OAuthFlow;
  deviceCode: OAuthFlow;
  implicit: OAuthFlow;
  password: OAuthFlow;
}>;

/** An OAuth flow's endpoints and scopes. */
export interface OAuthFlow {
  scopes: Record<string, string>;
  authorizationUrl?: string;
  deviceAuthorizationUrl?: string;
  tokenUrl?: string;
  refreshUrl?: string;
  pkceRequired?: boolean;
}
