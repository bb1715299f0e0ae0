import type { Artifact, Message, Part, SavedConversation, TaskStatus, Turn } from "a2a-edge";
import type { TabStorage } from "../../tab-storage";

/** How the first release kept a chat, all under one key. Of earlier conversations it kept only the context. */
interface SavedChat {
  conversation?: SavedConversation;
  timelines: Record<string, TaskStatus[]>;
  earlier: { contextId: string; title: string }[];
}

const isPlaceholder = ({ text, filename }: Part) => text === `(${filename} was too large to keep across a reload.)`;

/** That release put a line of text in the place of a large file. */
function withoutPlaceholders(turn: SavedConversation["turns"][number]) {
  const omitted: NonNullable<Turn["omitted"]> = [];
  const kept = JSON.parse(JSON.stringify(turn), (key, value: (Message & Artifact) | null) => {
    const id = value?.messageId ?? value?.artifactId;
    if (!id || !Array.isArray(value?.parts)) return value;
    omitted.push(...value.parts.filter(isPlaceholder).map(({ filename }) => ({ id, filename })));
    return { ...value, parts: value.parts.filter((part) => !isPlaceholder(part)) };
  });
  return omitted.length > 0 ? { ...kept, omitted } : turn;
}

export function upgradeSavedChat(storage: TabStorage) {
  const saved = storage.read<SavedChat>("chat");
  if (!saved) return;
  storage.removeItem("chat");
  const earlier = saved.earlier.toReversed().map((each, id) => ({ ...each, id }));
  for (const { id, contextId } of earlier) storage.write(`conversation-${id}`, { version: 1, contextId, turns: [] });
  storage.write("conversations", earlier);
  storage.write("shown", earlier.length);
  const turns = saved.conversation?.turns.map(withoutPlaceholders);
  if (turns) storage.write(`conversation-${earlier.length}`, { ...saved.conversation, turns });
  storage.write("timelines", saved.timelines);
}
