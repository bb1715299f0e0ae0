// From a JSON Schema to fields, and from what was entered in them to data. The agent checks the result.

/** Past these, a schema is answered as JSON, so that no agent can freeze the page. */
const DEEPEST = 3;
const MOST_FIELDS = 200;
const MOST_CHOICES = 1000;

const INPUT_TYPES: Record<string, string> = { date: "date", email: "email", uri: "url" };

export interface Choice {
  label: string;
  value: unknown;
}

export type Field = {
  /** The names that lead to it, with dots between, as an agent's refusal has them. */
  path: string;
  key: string;
  /** Its name in the form, which no schema's text is part of. */
  id: string;
  label: string;
  description: string | undefined;
  isRequired: boolean;
  initial: unknown;
} & (
  | { kind: "text"; type: string }
  | { kind: "number"; isWhole: boolean; min: number | undefined; max: number | undefined }
  | { kind: "switch" | "json" }
  | { kind: "one" | "some"; choices: Choice[] }
  | { kind: "group"; fields: Field[] }
);

type Schema = Record<string, unknown>;

export const asObject = (value: unknown): Schema => (typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Schema) : {});
const asText = (value: unknown) => (typeof value === "string" && value ? value : undefined);
const asNumber = (value: unknown) => (typeof value === "number" ? value : undefined);
const labelOf = (value: unknown) => asText(value) ?? JSON.stringify(value);

function choicesOf(schema: Schema): Choice[] | undefined {
  const titled = [schema.oneOf ?? schema.anyOf].flat().map(asObject);
  const choices = Array.isArray(schema.enum)
    ? schema.enum.map((value) => ({ label: labelOf(value), value }))
    : titled.every((each) => "const" in each) && titled.map((each) => ({ label: asText(each.title) ?? labelOf(each.const), value: each.const }));
  return choices && choices.length > 0 && choices.length <= MOST_CHOICES ? choices : undefined;
}

export function fieldOf(root: unknown): Field {
  let count = 0;
  function describe(given: unknown, keys: string[], isRequired: boolean): Field {
    const schema = asObject(given);
    const key = keys.at(-1) ?? "";
    const label = asText(schema.title) ?? (key || "Answer");
    const common = { path: keys.join("."), key, id: `field-${count++}`, label, description: asText(schema.description), isRequired, initial: schema.default };
    const [type, ...others] = [schema.type].flat().filter((each) => each !== "null");
    const [one, some] = [choicesOf(schema), type === "array" && choicesOf(asObject(schema.items))];
    const properties = Object.entries(asObject(schema.properties));
    if (one) return { ...common, kind: "one", choices: one };
    if (some) return { ...common, kind: "some", choices: some };
    if (others.length > 0) return { ...common, kind: "json" };
    if (type === "string") return { ...common, kind: "text", type: new Map(Object.entries(INPUT_TYPES)).get(String(schema.format)) ?? "text" };
    if (type === "number" || type === "integer") {
      return { ...common, kind: "number", isWhole: type === "integer", min: asNumber(schema.minimum), max: asNumber(schema.maximum) };
    }
    if (type === "boolean") {
      // A box that is not ticked could not tell "no" from "no answer".
      return isRequired ? { ...common, kind: "switch" } : { ...common, kind: "one", choices: [{ label: "Yes", value: true }, { label: "No", value: false }] };
    }
    if (properties.length === 0 || keys.length >= DEEPEST || count + properties.length > MOST_FIELDS) return { ...common, kind: "json" };
    const required = Array.isArray(schema.required) ? schema.required.slice(0, MOST_FIELDS) : [];
    // An object's members may be sorted on their way here. A list keeps its author's order.
    const placeOf = (name: string) => (required.includes(name) ? required.indexOf(name) : required.length);
    properties.sort(([one], [other]) => placeOf(one) - placeOf(other));
    return { ...common, kind: "group", fields: properties.map(([name, each]) => describe(each, [...keys, name], isRequired && required.includes(name))) };
  }
  return describe(root, [], true);
}

/** A field's content cannot be made into data. */
export class Unreadable extends Error {
  constructor(
    readonly field: Field,
    message: string,
  ) {
    super(message);
  }
}

/** `undefined` for a field that was left empty. */
export function valueOf(field: Field, form: FormData): unknown {
  const text = String(form.get(field.id) ?? "").trim();
  const unlessEmpty = (value: unknown, size: number) => (size > 0 || field.isRequired ? value : undefined);
  switch (field.kind) {
    case "switch":
      return form.has(field.id);
    case "some":
      return unlessEmpty(form.getAll(field.id).map((place) => field.choices[Number(place)]?.value), form.getAll(field.id).length);
    case "group": {
      const entries = field.fields.map((each) => [each.key, valueOf(each, form)]).filter(([, value]) => value !== undefined);
      return unlessEmpty(Object.fromEntries(entries), entries.length);
    }
  }
  if (!text) return undefined;
  if (field.kind === "one") return field.choices[Number(text)]?.value;
  if (field.kind === "text") return text;
  try {
    return field.kind === "number" ? Number(text) : JSON.parse(text);
  } catch (thrown) {
    throw new Unreadable(field, `This is not JSON: ${(thrown as Error).message}`);
  }
}

/** The innermost field that a path, such as `guests[0].name`, is in. */
export function fieldAt(field: Field, path: string): Field {
  const isAround = (each: Field) => path.startsWith(each.path) && /^($|[.[])/.test(path.slice(each.path.length));
  const inner = field.kind === "group" ? field.fields.filter(isAround).sort((one, other) => other.path.length - one.path.length)[0] : undefined;
  return inner ? fieldAt(inner, path) : field;
}
