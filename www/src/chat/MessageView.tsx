import type { Message } from "a2a-edge";
import { Parts } from "../content/Parts";

export function MessageView({ message }: { message: Message }) {
  const isOwn = message.role === "ROLE_USER";
  return (
    <div class={isOwn ? "sent" : "received"} role="group" aria-label={isOwn ? "You" : "Agent"}>
      <Parts parts={message.parts} verbatim={isOwn} />
    </div>
  );
}
