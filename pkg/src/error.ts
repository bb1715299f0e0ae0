/** Why a call failed. Later versions may add codes. */
export type ErrorCode =
  // The nine errors of A2A.
  | "TASK_NOT_FOUND"
  | "TASK_NOT_CANCELABLE"
  | "PUSH_NOTIFICATION_NOT_SUPPORTED"
  | "UNSUPPORTED_OPERATION"
  | "CONTENT_TYPE_NOT_SUPPORTED"
  | "INVALID_AGENT_RESPONSE"
  | "EXTENDED_AGENT_CARD_NOT_CONFIGURED"
  | "EXTENSION_SUPPORT_REQUIRED"
  | "VERSION_NOT_SUPPORTED"
  // Those of JSON-RPC and HTTP.
  | "INVALID_PARAMS"
  | "PARSE_ERROR"
  | "INVALID_REQUEST"
  | "METHOD_NOT_FOUND"
  | "INTERNAL_ERROR"
  | "UNAUTHENTICATED"
  | "PERMISSION_DENIED"
  | "TOO_LARGE"
  | "RESOURCE_EXHAUSTED"
  | "UNAVAILABLE"
  | "UNKNOWN"
  // The client's own.
  | "DISCOVERY"
  | "CARD_NOT_VERIFIED"
  | "NETWORK"
  | "TIMEOUT"
  | "OUTCOME_UNKNOWN"
  | "CONVERSATION_BUSY"
  | "CANCELED"
  | "WASM_UNAVAILABLE"
  | (string & {});

interface Facts {
  status?: number | undefined;
  field?: string | undefined;
  details?: unknown[] | undefined;
  retryAfterMs?: number | undefined;
}

/** The JSON of an {@link A2AError}. */
export interface ErrorJson extends Facts {
  code: ErrorCode;
  message: string;
}

/** Every failure but an abort, which rejects with its signal's reason. */
export class A2AError extends Error {
  override readonly name = "A2AError";
  readonly code: ErrorCode;
  /** The HTTP status, if there was an answer. */
  readonly status: number | undefined;
  /** The path of the field at fault, such as `message.parts[0].raw`. */
  readonly field: string | undefined;
  /** The detail objects that the agent sent with the error. */
  readonly details: unknown[];
  /** How long the agent asked the caller to wait, with `Retry-After`. */
  readonly retryAfterMs: number | undefined;

  constructor(code: ErrorCode, message: string, options: Facts & { cause?: unknown } = {}) {
    super(message, options);
    this.code = code;
    this.status = options.status ?? undefined;
    this.field = options.field ?? undefined;
    this.details = options.details ?? [];
    this.retryAfterMs = options.retryAfterMs ?? undefined;
  }

  /** Rebuilds an error from what `toJSON` gave. */
  static fromJSON(json: ErrorJson): A2AError {
    return new A2AError(json.code, json.message, json);
  }

  /** The error as plain data, for storage or a message port. */
  toJSON(): ErrorJson {
    const { code, message, status, field, details, retryAfterMs } = this;
    return { code, message, status, field, details, ...(retryAfterMs !== undefined && { retryAfterMs }) };
  }
}

/** @internal */
export function invalid(field: string, problem: string): A2AError {
  return new A2AError("INVALID_PARAMS", `${field} ${problem}`, { field });
}

/** @internal A failure, as the boundary gives it. */
export type Failure = [ErrorCode, string, number?, string?, unknown[]?, number?];

/** @internal */
export function readFailure([code, message, status, field, details, retryAfterMs]: Failure): A2AError {
  return new A2AError(code, message, { status, field, details, retryAfterMs });
}

/** @internal */
export function fromBoundary(thrown: unknown): unknown {
  return Array.isArray(thrown) ? readFailure(thrown as Failure) : thrown;
}
