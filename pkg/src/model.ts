// The JSON of A2A 1.0, as its specification defines it.

/** Exactly one member of `T`. The others can be read, and are undefined. */
type OneOf<T> = { [K in keyof T]: Pick<T, K> & { [_ in Exclude<keyof T, K>]?: never } }[keyof T];

export type Metadata = Record<string, unknown>;

export type Role = "ROLE_USER" | "ROLE_AGENT";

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

export interface Artifact {
  artifactId: string;
  parts: Part[];
  name?: string;
  description?: string;
  metadata?: Metadata;
  extensions?: string[];
}

export interface TaskStatus {
  state: TaskState;
  message?: Message;
  timestamp?: string;
}

export interface Task {
  id: string;
  status: TaskStatus;
  contextId?: string;
  artifacts?: Artifact[];
  history?: Message[];
  metadata?: Metadata;
  /** Set by this client where the answer does not close with `status.message`. Read it with `closingOf`. */
  closing?: Message | null;
}

export interface TaskStatusUpdateEvent {
  taskId: string;
  status: TaskStatus;
  contextId?: string;
  metadata?: Metadata;
}

export interface TaskArtifactUpdateEvent {
  taskId: string;
  artifact: Artifact;
  contextId?: string;
  append?: boolean;
  lastChunk?: boolean;
  metadata?: Metadata;
}

export type StreamResponse = OneOf<{
  task: Task;
  message: Message;
  statusUpdate: TaskStatusUpdateEvent;
  artifactUpdate: TaskArtifactUpdateEvent;
}>;

export type SendMessageResponse = OneOf<{ task: Task; message: Message }>;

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

export interface ListTasksResponse {
  tasks: Task[];
  /** Empty on the last page. */
  nextPageToken: string;
  pageSize: number;
  totalSize: number;
}

export interface TaskPushNotificationConfig {
  url: string;
  id?: string;
  taskId?: string;
  tenant?: string;
  token?: string;
  authentication?: { scheme: string; credentials?: string };
}

export interface ListTaskPushNotificationConfigsResponse {
  configs: TaskPushNotificationConfig[];
  nextPageToken: string;
}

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

export interface AgentInterface {
  url: string;
  protocolBinding: string;
  protocolVersion: string;
  tenant?: string;
}

export interface AgentCapabilities {
  streaming?: boolean;
  pushNotifications?: boolean;
  extensions?: AgentExtension[];
  extendedAgentCard?: boolean;
}

export interface AgentExtension {
  uri: string;
  description?: string;
  required?: boolean;
  params?: Metadata;
}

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

export type OAuthFlows = OneOf<{
  authorizationCode: OAuthFlow;
  clientCredentials: OAuthFlow;
  deviceCode: OAuthFlow;
  implicit: OAuthFlow;
  password: OAuthFlow;
}>;

export interface OAuthFlow {
  scopes: Record<string, string>;
  authorizationUrl?: string;
  deviceAuthorizationUrl?: string;
  tokenUrl?: string;
  refreshUrl?: string;
  pkceRequired?: boolean;
}
