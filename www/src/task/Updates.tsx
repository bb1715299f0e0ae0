import type { Message } from "a2a-edge";
import { useState } from "preact/hooks";
import { Parts } from "../content/Parts";

const SHOWN_AT_FIRST = 3;
const SHOWN_AT_A_TIME = 100;

interface Props {
  messages: Message[];
  /** Whether the answer already says what this message does. */
  isTold: (message: Message) => boolean;
}

/** What the agent said along the way: the latest news at once, and all of it on request. */
export function Updates({ messages, isTold }: Props) {
  const [askedFrom, askFrom] = useState<number>();
  const first = Math.max(0, askedFrom ?? messages.length - SHOWN_AT_FIRST);
  const shown = [...messages.slice(first).entries()].filter(([, message]) => askedFrom !== undefined || !isTold(message));
  const hidden = messages.length - shown.length;
  if (messages.length === 0) return null;
  return (
    <div class="updates">
      {hidden > 0 && (
        <button class="quiet" onClick={() => askFrom(first - SHOWN_AT_A_TIME)}>
          Show {shown.length > 0 ? "earlier updates" : "updates"} ({hidden})
        </button>
      )}
      {shown.length > 0 && (
        <ol class="bare" aria-label="Updates">
          {shown.map(([index, { parts }]) => (
            <li key={first + index}>
              <Parts parts={parts} />
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}
