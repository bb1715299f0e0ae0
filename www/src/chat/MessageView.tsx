import { isReasoning, reasoningOf, type Message } from "a2a-edge";
import { Parts } from "../content/Parts";
import { Reasoning } from "../content/Reasoning";

const MOST_LINES = 8;
const LINE_LENGTH = 60;

const roughLines = ({ parts }: Message) =>
  parts.reduce((sum, { text = "" }) => sum + text.split("\n", MOST_LINES + 1).length + text.length / LINE_LENGTH, 0);

export function MessageView({ message }: { message: Message }) {
  if (message.role !== "ROLE_USER") {
    return (
      <div class="received" role="group" aria-label="Agent">
        <Reasoning text={reasoningOf(message)} />
        <Parts parts={message.parts.filter((part) => !isReasoning(part))} />
      </div>
    );
  }
  // A long one scrolls, which the keyboard must be able to do.
  const isLong = roughLines(message) > MOST_LINES;
  return (
    <div class={isLong ? "sent long" : "sent"} role="group" aria-label="You" tabIndex={isLong ? 0 : undefined}>
      <Parts parts={message.parts} verbatim />
    </div>
  );
}
