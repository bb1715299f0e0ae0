// Runs an agent on Vercel's AI SDK: a conversation in, and a `streamText` result out.
export { streamAnswer, type StreamAnswerOptions } from "./answer.js";
export { modelMessages, type ModelMessagesOptions } from "./messages.js";
