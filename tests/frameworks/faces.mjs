// The ways in which our client gives an answer, each reduced to what its user sees of a turn.
import { A2AError, closingOf, Conversation, textOf, textPieces } from "a2a-edge";
import { stateOf } from "../agents/support.mjs";
import { tidy } from "./expecting.mjs";

const isPaused = (task) => task && stateOf(task) === "INPUT_REQUIRED";

const continuing = (task) => ({ contextId: task?.contextId, taskId: isPaused(task) ? task.id : undefined });

function seenIn({ task, text, error }) {
  if (error) return { error: error.code };
  const parts = [...(task.artifacts ?? []), closingOf(task) ?? []].flat().flatMap(({ parts }) => parts);
  const files = parts.filter(({ raw }) => raw).map(({ mediaType, raw }) => ({ mediaType, raw }));
  return tidy({ state: stateOf(task), text, files });
}

/** `open(agent)` gives a function that takes one turn, after the task that the last one left. */
const face = (calls, open) => ({
  calls,
  async converse(agent, messages, answerWith = (text) => text) {
    const takeTurn = open(agent);
    const seen = [];
    let last;
    for (const message of messages) {
      const turn = await takeTurn(isPaused(last) ? answerWith(message, last) : message, last).catch((error) => {
        if (error instanceof A2AError) return { error };
        throw error;
      });
      seen.push(seenIn(turn));
      last = turn.task;
    }
    return seen;
  },
});

export const faces = {
  send: face("blocking", (agent) => async (content, last) => {
    const { task } = await agent.send(content, continuing(last));
    return { task, text: textOf(task) };
  }),

  // As in a terminal, a piece that takes back another would show both.
  textPieces: face("streamed", (agent) => async (content, last) => {
    let task;
    async function* updates() {
      for await (const update of agent.stream(content, continuing(last))) {
        task = update.task;
        yield update;
      }
    }
    const pieces = await Array.fromAsync(textPieces(updates(), { after: isPaused(last) ? last : undefined }));
    const text = pieces.map(({ id, text }, index) => (index && id !== pieces[index - 1].id ? `\n\n${text}` : text)).join("");
    return { task, text };
  }),

  Conversation: face("streamed", (agent) => {
    const conversation = new Conversation(agent);
    return (content) => conversation.send(content);
  }),
};
