import { ActionIcon, AppShell, Button, CopyButton, Group, Menu, Modal, NavLink, Stack, Text, TextInput } from "@mantine/core";
import type { ConversationSummary } from "a2a-edge";
import { Ellipsis, MonitorSmartphone, SquarePen } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Chat } from "./chat";
import { deviceLink } from "./guest-key";

const NOTES: Record<string, string> = { TASK_STATE_WORKING: "Answering…", TASK_STATE_INPUT_REQUIRED: "Waiting for you" };

interface Props {
  chat: Chat;
  onOpen(contextId?: string): void;
}

export function Sidebar({ chat, onOpen }: Props) {
  return (
    <>
      <AppShell.Section p="sm">
        <Button fullWidth variant="light" leftSection={<SquarePen size={16} />} onClick={() => onOpen()}>New chat</Button>
      </AppShell.Section>
      <AppShell.Section grow className="conversations" px="sm">
        {chat.conversations.length === 0 && <Text size="sm" c="dimmed" ta="center" mt="md">Your conversations will be here.</Text>}
        {chat.conversations.map((conversation) => <Listed key={conversation.contextId} conversation={conversation} chat={chat} onOpen={onOpen} />)}
        {chat.listMore && <Button fullWidth variant="subtle" onClick={chat.listMore}>Show more</Button>}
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

function Listed({ conversation: { contextId, title, state, updatedAt }, chat, onOpen }: Props & { conversation: ConversationSummary }) {
  const [dialog, setDialog] = useState<"Rename" | "Delete">();
  const name = title || "Untitled";
  const isOpen = contextId === chat.contextId;
  const when = updatedAt && new Date(updatedAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const close = () => setDialog(undefined);
  return (
    <Group className="listed" gap={2} wrap="nowrap">
      <NavLink component="button" className="conversation" noWrap label={name} description={NOTES[state ?? ""] ?? when} active={isOpen} onClick={() => onOpen(contextId)} />
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon className="action" variant="subtle" color="gray" aria-label={`Options for ${name}`}><Ellipsis size={16} /></ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => setDialog("Rename")}>Rename</Menu.Item>
          <Menu.Item color="red" onClick={() => setDialog("Delete")}>Delete</Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {dialog === "Rename" && (
        <Dialog verb={dialog} onClose={close} act={(form) => chat.rename(contextId, String(form.get("title")))}>
          <TextInput name="title" aria-label="Title" defaultValue={title} maxLength={200} required data-autofocus />
        </Dialog>
      )}
      {dialog === "Delete" && (
        <Dialog verb={dialog} onClose={close} act={() => chat.remove(contextId).then(() => isOpen && chat.show())}>
          <Text className="plain">“{name}” and its files will be gone for good.</Text>
        </Dialog>
      )}
    </Group>
  );
}

function Dialog({ verb, act, onClose, children }: { verb: string; act(form: FormData): Promise<unknown>; onClose(): void; children: ReactNode }) {
  const [problem, setProblem] = useState<string>();
  return (
    <Modal opened title={`${verb} this conversation`} onClose={onClose} withCloseButton={false} centered>
      <form action={(form) => act(form).then(onClose, (error) => setProblem(error.message))}>
        <Stack>
          {children}
          {problem && <Text size="sm" c="red" role="alert">{problem}</Text>}
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>Cancel</Button>
            <Button type="submit" color={verb === "Delete" ? "red.9" : undefined}>{verb}</Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
