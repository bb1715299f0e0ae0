import { Option } from "../controls/Option";
import type { Field } from "./fields";

export interface Fault {
  field: Field;
  message: string;
}

const isSame = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

function Control({ field, isFaulty }: { field: Field; isFaulty: boolean }) {
  const { id, initial, isRequired } = field;
  const common = { id, name: id, "aria-describedby": `${id}-notes`, "aria-invalid": isFaulty };
  const typed = { ...common, required: isRequired, defaultValue: typeof initial === "string" && field.kind === "text" ? initial : (JSON.stringify(initial) ?? "") };
  switch (field.kind) {
    case "text":
      return <input {...typed} type={field.type as "text"} autocomplete="off" />;
    case "number":
      return <input {...typed} type="number" step={field.isWhole ? 1 : "any"} min={field.isWhole && field.min !== undefined ? Math.ceil(field.min) : field.min} max={field.max} />;
    case "switch":
      return <input {...common} type="checkbox" defaultChecked={initial === true} />;
    case "one":
      return (
        <select {...common} required={isRequired}>
          <option value="" />
          {field.choices.map(({ label, value }, place) => (
            <Option value={place} label={label} isInitial={isSame(value, initial)} />
          ))}
        </select>
      );
    default:
      return <textarea {...typed} rows={3} spellcheck={false} placeholder="JSON" />;
  }
}

export function FieldView({ field, fault }: { field: Field; fault: Fault | undefined }) {
  const { id, label, description, isRequired, initial } = field;
  const isFaulty = fault?.field === field;
  const name = (
    <span>
      {label} {!isRequired && <span class="muted">optional</span>}
    </span>
  );
  const notes = (
    <div id={`${id}-notes`}>
      {description && <p class="muted">{description}</p>}
      {isFaulty && (
        <p class="fault" role="alert">
          {fault.message}
        </p>
      )}
    </div>
  );
  if (field.kind !== "group" && field.kind !== "some") {
    const control = <Control field={field} isFaulty={isFaulty} />;
    return (
      <div class="field">
        {field.kind === "switch" ? <label class="row">{control}{name}</label> : <label>{name}{control}</label>}
        {notes}
      </div>
    );
  }
  return (
    <fieldset id={id} class="stack" tabIndex={-1} aria-describedby={`${id}-notes`}>
      <legend>{name}</legend>
      {notes}
      {field.kind === "group"
        ? field.fields.map((each) => <FieldView key={each.id} field={each} fault={fault} />)
        : field.choices.map(({ label, value }, place) => (
            <label class="row">
              <input type="checkbox" name={id} value={place} defaultChecked={[initial].flat().some((each) => isSame(each, value))} />
              {label}
            </label>
          ))}
    </fieldset>
  );
}
