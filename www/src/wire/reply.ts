export const MOST_CHARACTERS = 100_000;
const EVENT_END = /\r\n\r\n|\n\n|\r\r/;

export interface WireEvent {
  /** Its place in the stream, from 1. */
  number: number;
  afterMs: number;
  text: string;
}

export interface WireReply {
  status?: number;
  headers?: Headers;
  /** For an event stream, only what is not yet a whole event. */
  body: string;
  /** A stream's first events, and its last. */
  events: WireEvent[];
  /** The error that the reply holds, whatever its status. */
  error?: string | undefined;
  /** Why no more came, if the agent did not end it. */
  failure?: string | undefined;
  isOver?: boolean;
}

/** The lines of an event that are its data, and the others. */
export function fieldsOf(event: string) {
  const { data = [], others = [] } = Object.groupBy(event.split(/\r\n?|\n/), (line) => (line.startsWith("data:") ? "data" : "others"));
  return { data: data.map((line) => line.replace(/^data: ?/, "")).join("\n"), others };
}

export function parsed(json: string) {
  try {
    return Object(JSON.parse(json));
  } catch {
    return undefined;
  }
}

function errorIn(json: string): string | undefined {
  const error = json.includes('"error"') && parsed(json)?.error;
  return error ? `error ${error.code ?? ""}`.trim() : undefined;
}

function errorInEvent(event: string): string | undefined {
  if (!event.includes("error")) return undefined;
  const { data, others } = fieldsOf(event);
  return errorIn(data) ?? (others.some((line) => /^event: ?error$/.test(line)) ? "error" : undefined);
}

/** gRPC-Web gives its status in a header, or in text at the end of the body. */
function grpcError(headers: Headers, end: string): string | undefined {
  const code = headers.get("grpc-status") ?? /grpc-status: ?(\d+)/.exec(end)?.[1];
  return Number(code) > 0 ? `gRPC ${code}` : undefined;
}

/** Text past the limit is dropped, but for its end, which may hold the start of an event's end, or a gRPC status. */
const bounded = (text: string) => (text.length > MOST_CHARACTERS + 1000 ? text.slice(0, MOST_CHARACTERS) + text.slice(-1000) : text);

function withEvents(reply: WireReply, text: string, afterMs: number): WireReply {
  const whole = text.split(EVENT_END);
  const body = bounded(whole.pop() ?? "");
  const events = [...reply.events];
  let kept = events.reduce((sum, event) => sum + event.text.length, 0);
  let { error } = reply;
  for (const event of whole.filter(Boolean)) {
    const last = events.at(-1);
    if (last && kept - last.text.length > MOST_CHARACTERS) kept -= events.pop()?.text.length ?? 0;
    events.push({ number: (last?.number ?? 0) + 1, afterMs, text: bounded(event) });
    kept += bounded(event).length;
    error ??= errorInEvent(event);
  }
  return { ...reply, body, events, error };
}

export function withHead(reply: WireReply, { status, headers }: Response): WireReply {
  return { ...reply, status, headers, error: grpcError(headers, "") };
}

/** The reply with the next piece of its body. */
export function withText(reply: WireReply, piece: string, afterMs: number): WireReply {
  const { headers = new Headers() } = reply;
  const type = headers.get("content-type") ?? "";
  const text = reply.body + piece;
  if (type.startsWith("text/event-stream")) return withEvents(reply, text, afterMs);
  return { ...reply, body: bounded(text), error: type.startsWith("application/grpc") ? grpcError(headers, text) : errorIn(text) };
}
