import { ActionIcon, FileButton, Group, Paper, Pill, Textarea } from "@mantine/core";
import { ArrowUp, Paperclip, Square } from "lucide-react";
import { useRef, useState, type KeyboardEvent } from "react";

interface Props {
  busy: boolean;
  /** Says whether the message became a turn. If not, the draft comes back. */
  onSend(content: (string | File)[]): Promise<boolean>;
  onStop(): void;
}

export function Composer({ busy, onSend, onStop }: Props) {
  const [text, setText] = useState("");
  const [files, setFiles] = useState<File[]>([]);
  const resetPicker = useRef<() => void>(null);
  const isEmpty = !text.trim() && files.length === 0;

  async function send() {
    if (busy || isEmpty) return;
    setText("");
    setFiles([]);
    if (await onSend(text.trim() ? [...files, text] : files)) return;
    setText((typed) => typed || text);
    setFiles((picked) => [...files, ...picked]);
  }

  function attach(added: File[]) {
    setFiles([...files, ...added]);
    resetPicker.current?.();
  }

  return (
    <Paper className="composer" withBorder radius="lg" shadow="xs" p="xs">
      {files.length > 0 && (
        <Pill.Group mb={4}>
          {files.map((file, index) => (
            <Pill key={index} withRemoveButton onRemove={() => setFiles(files.toSpliced(index, 1))} removeButtonProps={{ "aria-label": `Remove ${file.name}`, "aria-hidden": false, tabIndex: 0 }}>
              {file.name}
            </Pill>
          ))}
        </Pill.Group>
      )}
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <FileButton multiple onChange={attach} resetRef={resetPicker}>
          {(props) => (
            <ActionIcon {...props} variant="subtle" color="gray" size="input-md" radius="xl" aria-label="Attach files">
              <Paperclip size={18} />
            </ActionIcon>
          )}
        </FileButton>
        <Textarea
          aria-label="Message"
          placeholder="Ask about an order"
          variant="unstyled"
          size="md"
          flex={1}
          autosize
          maxRows={8}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onEnter(send)}
          onPaste={(event) => attach([...event.clipboardData.files])}
        />
        {/* The second click of a double click on Send is no request to stop. */}
        <ActionIcon size="input-md" radius="xl" aria-label={busy ? "Stop" : "Send"} disabled={!busy && isEmpty} onClick={busy ? (click) => click.detail < 2 && onStop() : send}>
          {busy ? <Square size={14} fill="currentColor" /> : <ArrowUp size={18} />}
        </ActionIcon>
      </Group>
    </Paper>
  );
}

/** Shift and Enter make a new line, and Enter also ends a word in an input method. */
export function onEnter(submit: () => void) {
  return (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    submit();
  };
}
