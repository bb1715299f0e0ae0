import { foreignOrigin } from "../address";
import { Code } from "../content/Json";
import { CopyButton } from "../controls/CopyButton";
import { Disclosure } from "../controls/Disclosure";
import { Time } from "../controls/Time";
import { asCurl, variableFor } from "./curl";
import type { Exchange, Note, WireLog } from "./log";
import { Body, headerLines, Reply } from "./ReplyView";
import type { WireReply } from "./reply";
import type { WireRequest } from "./request";

function Request({ request }: { request: WireRequest }) {
  const { method, url, headers, slots, body, file } = request;
  const secrets = slots.map(({ place, name }) => `${name}${place === "query" ? " (in the query)" : ""}: $${variableFor(name)}`);
  return (
    <>
      <div class="row">
        <h3 class="grow">Request</h3>
        <CopyButton label="Copy as curl" text={() => asCurl(request)} />
      </div>
      <Code>{[`${method} ${url}`, ...headerLines(headers), ...secrets].join("\n")}</Code>
      {file && <p class="muted">{`The body is ${file.name}, of ${file.size.toLocaleString()} bytes.`}</p>}
      <Body text={typeof body === "string" ? body : new TextDecoder().decode(body)} />
    </>
  );
}

function outcomeOf({ status, error, failure, isOver }: WireReply): [tone: string, label: string] {
  if (status === undefined) return failure ? ["bad", "No answer"] : ["busy", "Waiting"];
  if (status === 0) return ["neutral", "Hidden"];
  if (status >= 400) return ["bad", String(status)];
  if (error) return ["bad", `${status}, ${error}`];
  if (failure) return ["caution", `${status}, cut`];
  return [isOver ? "good" : "busy", String(status)];
}

function nameOf({ method, url, body }: WireRequest) {
  const rpcMethod = typeof body === "string" && /"method":"([\w/]+)"/.exec(body.slice(0, 100))?.[1];
  return rpcMethod || `${method} ${new URL(url).pathname}`;
}

function ExchangeRow({ request, reply, at }: Exchange & { at: string }) {
  const [tone, label] = outcomeOf(reply.value);
  const summary = (
    <>
      <span class={`badge ${tone}`}>{label}</span>
      <code class="clip grow" title={nameOf(request)}>
        {nameOf(request)}
      </code>
      <Time at={at} />
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Request request={request} />
      <Reply reply={reply.value} isCrossOrigin={!!foreignOrigin(request.url, location.href)} />
    </Disclosure>
  );
}

function NoteRow({ title, text, at }: Note & { at: string }) {
  const summary = (
    <>
      <span class="badge caution">Client</span>
      <span class="clip grow">{title}</span>
      <Time at={at} />
    </>
  );
  return (
    <Disclosure summary={summary}>
      <Body text={text} />
    </Disclosure>
  );
}

export function WirePane({ log: { entries } }: { log: WireLog }) {
  return (
    <div>
      <div class="row">
        <span class="muted grow">Newest first. Credentials are left out.</span>
        <button class="quiet" onClick={() => (entries.value = [])}>
          Clear
        </button>
      </div>
      {entries.value.length === 0 && <p class="empty muted">Requests to the agent appear here.</p>}
      {entries.value.toReversed().map((entry) => ("title" in entry ? <NoteRow key={entry.id} {...entry} /> : <ExchangeRow key={entry.id} {...entry} />))}
    </div>
  );
}
