import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import { scriptedModel } from "./scripted-model";

export interface ModelSettings {
  MODEL?: string;
  MODEL_URL: string;
  MODEL_API_KEY?: string;
}

/** Any provider of the AI SDK can take this one's place. */
export function modelFor({ MODEL, MODEL_URL, MODEL_API_KEY }: ModelSettings): LanguageModel {
  return MODEL ? createOpenAICompatible({ name: "model", baseURL: MODEL_URL, apiKey: MODEL_API_KEY })(MODEL) : scriptedModel;
}
