import { Alert, Anchor, Badge, Code, Group, Loader, Text, Typography } from "@mantine/core";
import type { ToolPart, TurnPart } from "a2a-edge";
import { Brain, ChevronRight, Wrench } from "lucide-react";
import { memo, type ReactNode } from "react";
import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { Attachment } from "./Attachment";
import type { Chat } from "./chat";

export function PartView({ part, chat, isGrowing }: { part: TurnPart; chat: Chat; isGrowing?: boolean }) {
  switch (part.type) {
    case "text":
      return <Markdown text={part.text} />;
    case "reasoning":
      return (
        <Fold icon={<Brain size={15} />} title={isGrowing ? "Thinking…" : "Reasoning"} open={isGrowing}>
          <Text size="sm" className="plain">{part.text}</Text>
        </Fold>
      );
    case "tool":
      return <ToolCall call={part} />;
    case "source":
      return <Anchor href={part.url} target="_blank" rel="noreferrer" size="sm">{part.title ?? part.url}</Anchor>;
    case "file":
      return <Attachment file={part.file} link={chat.link} />;
    case "data":
      return <Json value={part.data} />;
    case "progress":
      return <Text size="sm" c="dimmed" role="status">{part.text}</Text>;
    case "error":
      return <Alert color="red">{part.text}</Alert>;
  }
}

// An image's address is fetched unasked, so a model could be tricked into sending secrets in one.
const Markdown = memo(({ text }: { text: string }) => (
  <Typography className="markdown">
    <ReactMarkdown remarkPlugins={[remarkGfm]} disallowedElements={["img"]}>{text}</ReactMarkdown>
  </Typography>
));

const STATES: Record<ToolPart["state"], [label: string, color: string]> = {
  "input-available": ["Running", "gray"],
  "output-requested": ["Running in the browser", "gray"],
  "approval-requested": ["Needs approval", "orange"],
  "output-available": ["Done", "teal"],
  "output-error": ["Failed", "red"],
  "output-denied": ["Denied", "gray"],
};

function ToolCall({ call: { toolName, state, input, output, errorText } }: { call: ToolPart }) {
  const [label, color] = STATES[state];
  const icon = state === "input-available" ? <Loader size={15} /> : <Wrench size={15} />;
  return (
    <Fold icon={icon} title={<>{toolName} <Badge variant="dot" color={color} size="sm" tt="none">{label}</Badge></>}>
      <Json value={{ input, output, error: errorText }} />
    </Fold>
  );
}

export function Json({ value }: { value: unknown }) {
  return <Code block className="plain">{JSON.stringify(value, null, 2)}</Code>;
}

function Fold({ icon, title, open, children }: { icon: ReactNode; title: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details className="fold" open={open}>
      <Group component="summary" gap={6}>{icon} {title} <ChevronRight className="chevron" size={14} /></Group>
      {children}
    </details>
  );
}
