import type { Message } from "a2a-edge";
import { useState } from "preact/hooks";
import { Parts } from "../content/Parts";

const SHOWN_AT_FIRST = 3;
const SHOWN_AT_A_TIME = 100;

/** What the agent said along the way: the latest at once, and all of it on request. */
export function Updates({ messages }: { messages: Message[] }) {
  const [askedFrom, askFrom] = useState(Infinity);
  const first = Math.max(0, Math.min(askedFrom, messages.length - SHOWN_AT_FIRST));
  if (messages.length === 0) return null;
  return (
    <div class="updates">
      {first > 0 && (
        <button class="quiet" onClick={() => askFrom(first - SHOWN_AT_A_TIME)}>
          Show earlier updates ({first})
        </button>
      )}
      <ol class="bare" aria-label="Updates">
        {messages.slice(first).map(({ parts }, index) => (
          <li key={first + index}>
            <Parts parts={parts} />
          </li>
        ))}
      </ol>
    </div>
  );
}
