import { Alert, AppShell, Burger, Button, Group, Progress, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useChat } from "./chat";
import { Composer } from "./Composer";
import { Sidebar } from "./Sidebar";
import { Transcript } from "./Transcript";

export function App() {
  const chat = useChat();
  const [isMenuOpen, menu] = useDisclosure();
  const title = chat.conversations.find(({ contextId }) => contextId === chat.contextId)?.title ?? chat.title;
  const error = chat.error ?? chat.turns.at(-1)?.error;

  return (
    <AppShell header={{ height: 52 }} navbar={{ width: 270, breakpoint: "sm", collapsed: { mobile: !isMenuOpen } }}>
      <AppShell.Header>
        <Group h="100%" px="md" wrap="nowrap">
          <Burger opened={isMenuOpen} onClick={menu.toggle} hiddenFrom="sm" size="sm" aria-label="Conversations" />
          <Text component="h1" fw={700} w={{ sm: 254 }} flex="none">Shop assistant</Text>
          <Text c="dimmed" truncate>{title}</Text>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar>
        <Sidebar chat={chat} onOpen={(contextId) => (menu.close(), chat.show(contextId))} />
      </AppShell.Navbar>
      <AppShell.Main className="main">
        <Transcript chat={chat} />
        <Stack className="column" gap="xs" pb="md">
          {chat.reconnecting && <Alert color="yellow" role="status" py="xs">Reconnecting…</Alert>}
          {error && (
            <Alert color="red" py="xs">
              <Group justify="space-between">
                {error.message}
                {chat.retry && <Button size="compact-sm" variant="default" onClick={chat.retry}>Try again</Button>}
              </Group>
            </Alert>
          )}
          {chat.upload && <Progress aria-label="Upload" value={(100 * chat.upload.loaded) / chat.upload.total} />}
          <Composer busy={chat.busy} onSend={chat.say} onStop={chat.cancel} />
        </Stack>
      </AppShell.Main>
    </AppShell>
  );
}
