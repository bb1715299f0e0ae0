import { AppShell, Button, CopyButton, NavLink, Text } from "@mantine/core";
import { MonitorSmartphone, SquarePen } from "lucide-react";
import type { Chat } from "./chat";
import { deviceLink } from "./guest-key";

const NOTES: Record<string, string> = { TASK_STATE_WORKING: "Answering…", TASK_STATE_INPUT_REQUIRED: "Waiting for you" };

export function Sidebar({ chat, onOpen }: { chat: Chat; onOpen(contextId?: string): void }) {
  return (
    <>
      <AppShell.Section p="sm">
        <Button fullWidth variant="light" leftSection={<SquarePen size={16} />} onClick={() => onOpen()}>New chat</Button>
      </AppShell.Section>
      <AppShell.Section grow className="conversations" px="sm">
        {chat.conversations.length === 0 && <Text size="sm" c="dimmed" ta="center" mt="md">Your conversations will be here.</Text>}
        {chat.conversations.map(({ contextId, title, state, updatedAt }) => (
          <NavLink
            key={contextId}
            component="button"
            className="conversation"
            noWrap
            label={title || "Untitled"}
            description={NOTES[state ?? ""] ?? (updatedAt && new Date(updatedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }))}
            active={contextId === chat.contextId}
            onClick={() => onOpen(contextId)}
          />
        ))}
      </AppShell.Section>
      <AppShell.Section p="sm">
        <CopyButton value={deviceLink} timeout={4000}>
          {({ copied, copy }) => (
            <Button fullWidth variant="default" size="xs" leftSection={<MonitorSmartphone size={15} />} onClick={copy}>
              {copied ? "Link copied. Keep it private" : "Continue on another device"}
            </Button>
          )}
        </CopyButton>
      </AppShell.Section>
    </>
  );
}
