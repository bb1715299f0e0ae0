import type { Internals, StepReport } from "a2a-edge/operator";
import { Code } from "../content/Json";
import { Disclosure } from "../controls/Disclosure";
import { Time } from "../controls/Time";
import { Badge } from "./phases";
import { nameOf } from "./wording";

const UNITS = [["day", 86_400_000], ["hour", 3_600_000], ["minute", 60_000], ["second", 1000]] as const;

function lengthOf(from: string, to: string): string {
  const milliseconds = Date.parse(to) - Date.parse(from);
  const [unit, size] = UNITS.find(([, size]) => milliseconds >= size) ?? ["millisecond", 1];
  return (milliseconds / size).toLocaleString(undefined, { style: "unit", unit, maximumFractionDigits: 1 });
}

function Attempt({ startedAt, endedAt, until, error, retryAt }: StepReport["attempts"][number]) {
  return (
    <li>
      <span class="muted">
        <Time at={startedAt} format="full" />
        {startedAt && endedAt && `, took ${lengthOf(startedAt, endedAt)}`}
        {!endedAt && until && ", until "}
        {!endedAt && <Time at={until} format="full" />}
        {endedAt && retryAt && `, next try after ${lengthOf(endedAt, retryAt)}`}
      </span>
      {error && (
        <Disclosure summary={<span class="clip">{error.split("\n", 1)}</span>}>
          <Code>{error}</Code>
        </Disclosure>
      )}
    </li>
  );
}

function StepEntry(step: StepReport) {
  const { path, kind, turn, status, attempts } = step;
  return (
    <li>
      <div class="row">
        <strong class="grow owner">
          {path.with(-1, nameOf(step)).join(" › ")} <span class="muted">{`${kind}, turn ${turn}`}</span>
        </strong>
        <Badge of={status} />
      </div>
      <ol class="bare attempts">{attempts.map((attempt) => <Attempt {...attempt} />)}</ol>
    </li>
  );
}

function EventEntry({ name, at, taken }: Internals["events"][number]) {
  return (
    <li>
      <strong class="block owner">
        {name} <span class="muted">event received{!taken && ", not taken"}</span>
      </strong>
      <Time at={at} format="full" />
    </li>
  );
}

/** A task's steps and the events that it was sent, oldest first. */
export function Steps({ internals: { steps, events } }: { internals: Internals }) {
  const entries = [
    ...steps.map((step, index) => ({ at: step.attempts[0]?.startedAt ?? "", view: <StepEntry key={`step ${index}`} {...step} /> })),
    ...events.map((event, index) => ({ at: event.at, view: <EventEntry key={`event ${index}`} {...event} /> })),
  ];
  if (entries.length === 0) return <p class="muted">It has had no steps or events.</p>;
  return (
    <ol class="steps bare" aria-label="Steps and events">
      {entries.sort((one, other) => one.at.localeCompare(other.at)).map(({ view }) => view)}
    </ol>
  );
}
