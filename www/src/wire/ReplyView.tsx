import { useMemo } from "preact/hooks";
import { Code, indented, JsonText } from "../content/Json";
import { Disclosure } from "../controls/Disclosure";
import { fieldsOf, MOST_CHARACTERS, parsed, type WireEvent, type WireReply } from "./reply";

export function Body({ text }: { text: string }) {
  const json = useMemo(() => text.length <= MOST_CHARACTERS && parsed(text) && indented(text), [text]);
  if (!text) return null;
  if (json) return <JsonText json={json} />;
  return (
    <>
      <Code>{text.slice(0, MOST_CHARACTERS)}</Code>
      {text.length > MOST_CHARACTERS && <p class="muted">These are the first {MOST_CHARACTERS.toLocaleString()} characters.</p>}
    </>
  );
}

export const headerLines = (headers: [string, string][]) => headers.map(([name, value]) => `${name}: ${value}`);

/** Such as "statusUpdate TASK_STATE_WORKING", in any binding and version. */
function labelOf(data: string): string | undefined {
  const json = parsed(data);
  if (json?.error) return "error";
  const event = Object(json?.result ?? json);
  const [name] = Object.keys(event);
  const state = (event.kind ? event : name && event[name])?.status?.state;
  return name && [event.kind ?? name, state].filter((word) => typeof word === "string").join(" ");
}

function Event({ event }: { event: WireEvent }) {
  return useMemo(() => {
    const { data, others } = fieldsOf(event.text);
    const summary = (
      <>
        <span class="muted">{event.number}</span>
        <code class="clip grow">{labelOf(data) || event.text.slice(0, 80)}</code>
        <span class="muted fixed">{(event.afterMs / 1000).toFixed(2)} s</span>
      </>
    );
    return (
      <Disclosure summary={summary}>
        {others.length > 0 && <Code>{others.join("\n")}</Code>}
        <Body text={data} />
      </Disclosure>
    );
  }, [event]);
}

function Events({ events }: { events: WireEvent[] }) {
  const leftOut = (events.at(-1)?.number ?? 0) - events.length;
  if (events.length === 0) return null;
  return (
    <div class="events" role="group" aria-label="Events">
      {events.map((event) => (
        <Event key={event.number} event={event} />
      ))}
      {leftOut > 0 && <p class="muted">The log did not keep the {leftOut.toLocaleString()} events before the last.</p>}
    </div>
  );
}

export function Reply({ reply, isCrossOrigin }: { reply: WireReply; isCrossOrigin: boolean }) {
  const { status, headers, body, events, failure } = reply;
  if (status === 0) return <p class="muted">The server answered. The browser hides the reply to a probe without CORS, and a redirect that it does not follow.</p>;
  return (
    <>
      <h3>Reply</h3>
      {headers && <Code>{[`HTTP ${status}`, ...headerLines([...headers])].join("\n")}</Code>}
      {headers && isCrossOrigin && <p class="muted">The browser shows only the headers that the agent exposes to other origins.</p>}
      <Events events={events} />
      <Body text={body} />
      {failure && <p class="notice bad">{failure}</p>}
    </>
  );
}
