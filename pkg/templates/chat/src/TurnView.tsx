import { ActionIcon, Button, CopyButton, Group, Loader, Paper, Stack, Text, Textarea } from "@mantine/core";
import { partsOf, textOf, type Turn } from "a2a-edge";
import { Check, Copy, Pencil, RefreshCw } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Chat } from "./chat";
import { onEnter } from "./Composer";
import { PartView } from "./Parts";

export function TurnView({ turn, chat }: { turn: Turn; chat: Chat }) {
  const parts = partsOf(turn, chat.turns);
  const state = turn.task?.status.state;
  const isRunning = chat.busy && turn === chat.turns.at(-1);
  const hasEnded = !isRunning && turn.task && state !== "TASK_STATE_INPUT_REQUIRED";
  return (
    <>
      <Question turn={turn} chat={chat} />
      <Stack component="article" aria-label="Answer" aria-busy={isRunning} gap="xs">
        {parts.map((part, index) => <PartView key={index} part={part} chat={chat} isGrowing={isRunning && index === parts.length - 1} />)}
        {isRunning && <Loader type="dots" size="sm" color="gray" />}
        {state === "TASK_STATE_CANCELED" && <Text size="sm" c="dimmed">Stopped</Text>}
        {hasEnded && (
          <Group gap={2}>
            <CopyButton value={turn.text}>{({ copied, copy }) => <Action label="Copy" onClick={copy}>{copied ? <Check size={15} /> : <Copy size={15} />}</Action>}</CopyButton>
            <Action label="Regenerate" disabled={chat.busy} onClick={() => chat.regenerate(turn)}><RefreshCw size={15} /></Action>
          </Group>
        )}
      </Stack>
    </>
  );
}

function Question({ turn, chat }: { turn: Turn; chat: Chat }) {
  const [draft, setDraft] = useState<string>();
  const text = textOf(turn.message);
  const files = partsOf(turn.message).filter((part) => part.type === "file");
  // It only answered tool calls.
  if (!text && files.length === 0) return null;

  const canSave = !chat.busy && Boolean(draft?.trim());
  const save = () => canSave && chat.edit(turn, [...files.map(({ file }) => file), draft ?? ""]);
  return (
    <Stack component="article" aria-label="Your message" className="question" gap={6} align="flex-end">
      {files.map((part, index) => <PartView key={index} part={part} chat={chat} />)}
      {draft === undefined ? (
        <Group gap={4} wrap="nowrap" maw="90%">
          <Action label="Edit" disabled={chat.busy} onClick={() => setDraft(text)}><Pencil size={15} /></Action>
          {text && <Paper className="bubble plain" radius="lg" px="md" py="xs">{text}</Paper>}
        </Group>
      ) : (
        <>
          <Textarea aria-label="Edited message" size="md" w="100%" autosize autoFocus value={draft} onChange={(event) => setDraft(event.target.value)} onKeyDown={onEnter(save)} />
          <Group gap="xs">
            <Button variant="default" size="xs" onClick={() => setDraft(undefined)}>Cancel</Button>
            <Button size="xs" disabled={!canSave} onClick={save}>Save and send</Button>
          </Group>
        </>
      )}
    </Stack>
  );
}

function Action({ label, ...props }: { label: string; disabled?: boolean; onClick(): void; children: ReactNode }) {
  return <ActionIcon className="action" variant="subtle" color="gray" aria-label={label} title={label} {...props} />;
}
