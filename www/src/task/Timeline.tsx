import type { TaskState, TaskStatus } from "a2a-edge";
import { Time } from "../controls/Time";
import { lookOf } from "./states";

export function StateBadge({ state }: { state: TaskState }) {
  const { label, tone } = lookOf(state);
  return <span class={`badge ${tone}`}>{label}</span>;
}

/** States within one second share the time that is shown after the last of them. */
const secondOf = (timestamp = "") => Math.floor(Date.parse(timestamp) / 1000);

/** When the task entered each state. */
export function Timeline({ statuses }: { statuses: TaskStatus[] }) {
  const changes = statuses.filter(({ state }, index) => state !== statuses[index - 1]?.state);
  return (
    <ol class="timeline bare row wrap" aria-label="Timeline">
      {changes.map(({ state, timestamp }, index) => {
        const isLast = index === changes.length - 1;
        return (
          <li key={index} class="row wrap" aria-current={isLast}>
            {isLast ? <StateBadge state={state} /> : <span class="muted">{lookOf(state).label}</span>}
            {(isLast || secondOf(timestamp) !== secondOf(changes[index + 1]?.timestamp)) && <Time at={timestamp} />}
          </li>
        );
      })}
    </ol>
  );
}
