import type { ListedTask, Operator } from "a2a-edge/operator";
import { useState } from "preact/hooks";
import { Problem } from "../controls/Problem";
import { Time } from "../controls/Time";
import { useAnswer } from "../controls/use-answer";
import { filterOf } from "./Filter";
import { Badge } from "./phases";
import { go, hrefWith, query } from "./query";
import { revision } from "./session";
import { describeOwner } from "./wording";

const END_OF_ID = 8;

function Row({ task: { id, phase, owner, since, wakesAt } }: { task: ListedTask }) {
  function open(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ task: id });
  }
  return (
    <tr aria-current={id === query.value.task}>
      <td>
        <a href={hrefWith({ task: id })} title={id} data-task={id} onClick={open}>
          <code>…{id.slice(-END_OF_ID)}</code>
        </a>
      </td>
      <td class="owner">{describeOwner(owner)}</td>
      <td>
        <Badge of={phase} />
        {wakesAt && (
          <span class="muted block">
            until <Time at={wakesAt} format="full" />
          </span>
        )}
      </td>
      <td>
        <Time at={since} format="full" />
      </td>
    </tr>
  );
}

export function TaskList({ operator }: { operator: Operator }) {
  const [pageTokens, setPageTokens] = useState<string[]>([]);
  const { minutes, ...filter } = filterOf(query.value);
  const before = minutes ? new Date(Date.now() - minutes * 60_000) : undefined;
  const { answer: page, failure } = useAnswer(
    (signal) => operator.list({ ...filter, before, pageToken: pageTokens.at(-1), signal }),
    [pageTokens, revision.value],
  );
  const next = page?.nextPageToken;
  return (
    <div>
      <div class="row">
        <span class="muted grow" role="status">
          {page ? `${page.tasks.length || "No"} ${page.tasks.length === 1 ? "task" : "tasks"}${next || pageTokens.length > 0 ? " on this page" : ""}` : !failure && "Loading…"}
        </span>
        {pageTokens.length > 0 && (
          <button class="quiet" onClick={() => setPageTokens(pageTokens.slice(0, -1))}>
            Newer
          </button>
        )}
        {next && (
          <button class="quiet" onClick={() => next === pageTokens.at(-1) || setPageTokens([...pageTokens, next])}>
            Older
          </button>
        )}
        <button class="quiet" onClick={() => (revision.value += 1)}>
          Refresh
        </button>
      </div>
      {failure && <Problem title="Could not list tasks" failure={failure} />}
      {!!page?.tasks.length && (
        <table>
          <thead>
            <tr>
              {["Task", "Caller", "Phase", "Since"].map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page.tasks.map((task) => (
              <Row key={task.id} task={task} />
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
