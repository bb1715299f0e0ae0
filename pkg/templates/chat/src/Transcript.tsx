import { Button, Center, Group, Loader, Stack, Text, ThemeIcon, Title } from "@mantine/core";
import { ShoppingBag } from "lucide-react";
import { useLayoutEffect, useRef, type UIEvent } from "react";
import { Approval } from "./Approval";
import type { Chat } from "./chat";
import { TurnView } from "./TurnView";

const SUGGESTIONS = ["Where is order 1043?", "Refund order 1042", "What is your returns policy?", "What time is it here?"];

export function Transcript({ chat }: { chat: Chat }) {
  const { scroller, onScroll } = useStickToEnd(chat.turns.at(-1)?.message.messageId);
  if (chat.turns.length === 0) return <Center flex={1} p="md">{chat.busy && !chat.upload ? <Loader /> : <Welcome onPick={chat.send} />}</Center>;
  return (
    <div className="transcript" ref={scroller} onScroll={onScroll}>
      <Stack className="column" role="log" py="lg" gap="sm">
        {chat.hasEarlier && <Button variant="subtle" onClick={chat.loadEarlier}>Show earlier messages</Button>}
        {chat.turns.map((turn) => <TurnView key={turn.message.messageId} turn={turn} chat={chat} />)}
        {chat.approvals.length > 0 && <Approval key={chat.approvals[0].toolCallId} calls={chat.approvals} onDecide={chat.decide} />}
      </Stack>
    </div>
  );
}

function Welcome({ onPick }: { onPick(text: string): void }) {
  return (
    <Stack align="center" gap="xs" ta="center">
      <ThemeIcon size={56} radius="xl" variant="light"><ShoppingBag /></ThemeIcon>
      <Title order={2}>How can I help?</Title>
      <Text c="dimmed">I can find an order, refund it, or explain how returns work.</Text>
      <Group justify="center" gap="xs" mt="md" maw={520}>
        {SUGGESTIONS.map((text) => <Button key={text} variant="default" radius="xl" fw={400} onClick={() => onPick(text)}>{text}</Button>)}
      </Group>
    </Stack>
  );
}

/** Follows the answer as it grows, unless the reader has scrolled up since the last turn began. */
function useStickToEnd(lastTurn: string | undefined) {
  const scroller = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => void (isAtEnd.current = true), [lastTurn]);
  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  });
  const onScroll = ({ currentTarget: box }: UIEvent) => (isAtEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < 40);
  return { scroller, onScroll };
}
