import type { HostedConversation } from "a2a-edge/extension";
import { draftFor } from "./drafts";
import { conversations, show, shown } from "./panel-state";
import { addressIn, agentNamed, labelOf, type SavedAgent } from "./saved-agents";

const TITLE_LENGTH = 60;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "medium" });

const draftMark = (key: string) => (draftFor(key).value ? "Draft · " : "");

function titleOf({ turns: [first] }: HostedConversation) {
  const text = first?.message.parts.find((part) => part.text)?.text ?? "";
  const title = text.slice(0, TITLE_LENGTH).toWellFormed() || "No text";
  if (!first || (first.error && !first.task)) return `${title} (not answered)`;
  const time = first.task?.status.timestamp;
  return time ? `${title} (${TIME.format(new Date(time))})` : title;
}

/** An option's value is a conversation's id, or an agent's address for a new conversation with it. */
export function Picker({ agents }: { agents: SavedAgent[] }) {
  const all = conversations.value ?? [];
  function agentLabel(name: string) {
    const agent = agentNamed(agents, name);
    return agent ? labelOf(agent, agents) : addressIn(name);
  }
  return (
    <select
      class="grow"
      aria-label="Show conversation"
      value={shown.value.conversation?.id ?? shown.value.agent?.address}
      onChange={({ currentTarget: { value } }) => show(all.find(({ id }) => id === value) ?? { agent: value })}
    >
      {agents.map(({ address }) => (
        <option key={address} value={address}>
          {draftMark(address)}New with {agentLabel(address)}
        </option>
      ))}
      {all.toReversed().map((conversation) => (
        <option key={conversation.id} value={conversation.id}>
          {draftMark(conversation.id)}
          {agentLabel(conversation.agent)}: {titleOf(conversation)}
        </option>
      ))}
    </select>
  );
}
