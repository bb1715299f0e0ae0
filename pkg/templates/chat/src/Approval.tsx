import { Button, Checkbox, Group, Paper, Stack, Text, TextInput } from "@mantine/core";
import type { ToolPart } from "a2a-edge";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { Json } from "./Parts";

/** One form for all the calls that wait, since one message answers them all. */
export function Approval({ calls, onDecide }: { calls: ToolPart[]; onDecide(approved: ToolPart[], reason: string): void }) {
  const [unticked, setUnticked] = useState<string[]>([]);
  const [reason, setReason] = useState("");
  const ticked = calls.filter(({ toolCallId }) => !unticked.includes(toolCallId));
  const toggle = (id: string) => setUnticked(unticked.includes(id) ? unticked.filter((other) => other !== id) : [...unticked, id]);

  return (
    <Paper component="form" aria-label="Approval" withBorder p="md" maw={460} onSubmit={(event) => event.preventDefault()}>
      <Stack gap="sm">
        <Group gap="xs"><ShieldCheck size={18} /><Text fw={600}>The assistant asks for your approval</Text></Group>
        {calls.map(({ toolCallId, toolName, input, approval }) => {
          const label = approval?.requestReason ?? `Run ${toolName} with:`;
          return (
            <Stack key={toolCallId} gap={6}>
              {calls.length > 1 ? <Checkbox label={label} checked={!unticked.includes(toolCallId)} onChange={() => toggle(toolCallId)} /> : <Text size="sm">{label}</Text>}
              <Json value={input} />
            </Stack>
          );
        })}
        <TextInput label="If not, why?" placeholder="Optional" value={reason} onChange={(event) => setReason(event.target.value)} />
        <Group gap="xs" justify="flex-end">
          <Button variant="default" onClick={() => onDecide([], reason)}>Deny</Button>
          <Button disabled={ticked.length === 0} onClick={() => onDecide(ticked, reason)}>Approve</Button>
        </Group>
      </Stack>
    </Paper>
  );
}
