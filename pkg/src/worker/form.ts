import { Validator, type OutputUnit } from "@cfworker/json-schema";

/** Keywords whose error only says that something inside it failed. */
const WRAPPERS = new Set(["properties", "items", "prefixItems", "allOf", "$ref", "if", "patternProperties", "dependentSchemas"]);

/** @internal If the data does not fit: the names that lead to the fault, and then what is wrong. */
export function misfit(schema: string, data: string): string[] | undefined {
  try {
    const { errors } = new Validator(JSON.parse(schema), "2020-12").validate(JSON.parse(data));
    const fault = errors.find(({ keyword }) => !WRAPPERS.has(keyword)) ?? errors[0];
    return fault && [...pathOf(fault), fault.error];
  } catch (error) {
    return [`The agent's schema is not valid: ${String(error)}`];
  }
}

function pathOf({ instanceLocation, keyword, error }: OutputUnit): string[] {
  const names = instanceLocation.split("/").slice(1).map((name) => decodeURI(name).replaceAll("~1", "/").replaceAll("~0", "~"));
  // These are faults of the object, and name their member only in the text.
  const member = ["required", "additionalProperties"].includes(keyword) ? /"(.*)"/s.exec(error)?.[1] : undefined;
  return member === undefined ? names : [...names, member];
}
