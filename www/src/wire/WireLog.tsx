import { Json } from "../content/Json";
import { CopyButton } from "../controls/CopyButton";
import { Disclosure } from "../controls/Disclosure";
import { Time } from "../controls/Time";
import { asCurl, variableFor } from "./curl";
import { exchanges, MOST_CHARACTERS, type Exchange, type WireReply, type WireRequest } from "./log";

function Body({ text }: { text: string }) {
  if (!text) return null;
  try {
    if (text.length <= MOST_CHARACTERS) return <Json value={JSON.parse(text)} />;
  } catch {
    // An event stream or an error page is shown as it came.
  }
  return (
    <pre class="code" tabIndex={0}>
      {text.slice(0, MOST_CHARACTERS)}
    </pre>
  );
}

function Request({ request }: { request: WireRequest }) {
  const secrets = request.slots.map(({ place, name }) => `${name}${place === "query" ? " (in the query)" : ""}: $${variableFor(name)}`);
  const headers = [...request.headers.map(([name, value]) => `${name}: ${value}`), ...secrets];
  return (
    <>
      <div class="row">
        <h3 class="grow">Request</h3>
        <CopyButton label="Copy as curl" text={() => asCurl(request)} />
      </div>
      <pre class="code" tabIndex={0}>
        {[`${request.method} ${request.url}`, ...headers].join("\n")}
      </pre>
      <Body text={request.body} />
    </>
  );
}

function Reply({ reply }: { reply: WireReply }) {
  return (
    <>
      <h3>
        Reply <span class="muted">{reply.contentType}</span>
      </h3>
      <Body text={reply.body} />
      {reply.truncated && <p class="muted">The log keeps the first {MOST_CHARACTERS.toLocaleString()} characters.</p>}
      {reply.failure && <p class="notice bad">{reply.failure}</p>}
      {reply.note && <p class="notice caution">{reply.note}</p>}
    </>
  );
}

function Outcome({ reply: { status, failure } }: { reply: WireReply }) {
  if (status === undefined) return <span class={`badge ${failure ? "bad" : "busy"}`}>{failure ? "Failed" : "…"}</span>;
  return <span class={`badge ${status < 400 ? "good" : "bad"}`}>{status}</span>;
}

function Entry({ exchange: { request, reply, sentAt } }: { exchange: Exchange }) {
  const rpcMethod = /"method":"([\w/]+)"/.exec(request.body.slice(0, 100))?.[1];
  const summary = (
    <>
      <Outcome reply={reply.value} />
      <code class="clip grow">{rpcMethod ?? `${request.method} ${new URL(request.url).pathname}`}</code>
      <Time at={sentAt} />
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Request request={request} />
      <Reply reply={reply.value} />
    </Disclosure>
  );
}

export function WireLog() {
  if (exchanges.value.length === 0) return <p class="empty muted">Requests to the agent appear here.</p>;
  return (
    <div>
      <div class="row">
        <span class="muted grow">Newest first. Credentials are left out.</span>
        <button class="quiet" onClick={() => (exchanges.value = [])}>
          Clear
        </button>
      </div>
      {exchanges.value.toReversed().map((exchange) => (
        <Entry key={exchange.id} exchange={exchange} />
      ))}
    </div>
  );
}
