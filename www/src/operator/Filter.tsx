import type { OwnerFilter, TaskPhase } from "a2a-edge/operator";
import { Option } from "../controls/Option";
import { labelOf } from "./phases";
import { go, query } from "./query";
import { revision } from "./session";
import { PHASES } from "./wording";

type Query = typeof query.value;

const MINUTES = { "1 minute": 1, "10 minutes": 10, "1 hour": 60, "1 day": 1440, "1 week": 10_080 };

export const whoseOf = ({ caller, issuer, tenant, anonymous }: Query): OwnerFilter =>
  anonymous ? { anonymous: true, tenant } : { caller, issuer, tenant };

export const filterOf = (given: Query) => ({
  ...whoseOf(given),
  phase: given.phase as TaskPhase | undefined,
  contextId: given.context,
  minutes: Number(given.minutes) || undefined,
});

function Field({ name, label }: { name: string; label: string }) {
  return (
    <label>
      {label}
      <input name={name} defaultValue={query.value[name] ?? ""} autocapitalize="off" spellcheck={false} />
    </label>
  );
}

function Choice({ name, label, options }: { name: string; label: string; options: [label: string, value: string | number][] }) {
  return (
    <label>
      {label}
      <select name={name}>
        {[["Any", ""], ...options].map(([text, value]) => (
          <Option value={value} label={text} isInitial={String(value) === query.value[name]} />
        ))}
      </select>
    </label>
  );
}

export function Filter() {
  function submit(event: SubmitEvent) {
    event.preventDefault();
    const typed = [...new FormData(event.currentTarget as HTMLFormElement)].map(([name, value]) => [name, String(value).trim()]);
    go({ anonymous: "", ...Object.fromEntries(typed) });
    revision.value += 1;
  }
  return (
    <form class="filter" role="search" onSubmit={submit}>
      <Choice name="phase" label="Phase" options={PHASES.map((phase) => [labelOf(phase), phase])} />
      <Choice name="minutes" label="For at least" options={Object.entries(MINUTES)} />
      <Field name="caller" label="Caller" />
      <Field name="issuer" label="Issuer" />
      <Field name="tenant" label="Tenant" />
      <Field name="context" label="Conversation" />
      <Field key={query.value.task} name="task" label="Open task by id" />
      <label class="row">
        <input type="checkbox" name="anonymous" value="true" defaultChecked={!!query.value.anonymous} />
        Anonymous
      </label>
      <button class="primary">Find</button>
    </form>
  );
}
