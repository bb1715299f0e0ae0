import { A2AError, type ErrorJson } from "../error.js";

export function toErrorJson(thrown: unknown): ErrorJson {
  if (thrown instanceof A2AError) return thrown.toJSON();
  return { code: "UNKNOWN", message: thrown instanceof Error ? thrown.message : String(thrown) };
}
