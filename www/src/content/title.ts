import { textOf, type Message } from "a2a-edge";

const LONGEST = 80;

/** A line that tells a message from others: the start of its text, or the names of its files. */
export function titleOf(message: Message): string {
  const title = textOf(message).trim() || message.parts.flatMap(({ filename }) => filename ?? []).join(", ");
  return title.slice(0, LONGEST).replace(/\s+/g, " ").toWellFormed();
}
