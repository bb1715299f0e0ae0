import type { Signal } from "@preact/signals";
import type { Task } from "a2a-edge";
import { useRef } from "preact/hooks";
import { isOpen, isWaiting } from "../task/states";

export const MESSAGE_FIELD = "message";

interface Props {
  text: Signal<string>;
  /** Without this, files cannot be attached. */
  files?: Signal<File[]>;
  /** The last turn's task. */
  task: Task | undefined;
  busy: boolean;
  onSend: () => void;
  onCancel: () => void;
}

function Attachments({ files }: { files: Signal<File[]> }) {
  if (files.value.length === 0) return null;
  return (
    <ul class="bare row wrap" aria-label="Attachments">
      {files.value.map((file, index) => (
        <li key={index} class="chip row">
          <code class="clip">{file.name}</code>
          <button
            type="button"
            class="quiet"
            aria-label={`Remove ${file.name}`}
            onClick={() => (files.value = files.value.toSpliced(index, 1))}
          >
            ×
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Composer({ text, files, task, busy, onSend, onCancel }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const hasContent = text.value.trim() !== "" || !!files?.value.length;
  const canSend = hasContent && (!busy || isWaiting(task));

  function submit(event: Event) {
    event.preventDefault();
    if (canSend) onSend();
    document.getElementById(MESSAGE_FIELD)?.focus();
  }

  function attach(event: Event, added: FileList | null | undefined) {
    if (!files || !added?.length) return;
    event.preventDefault();
    files.value = [...files.value, ...added];
  }

  return (
    <form
      class="composer box stack"
      onSubmit={submit}
      onDragOver={(event) => files && event.dataTransfer?.types.includes("Files") && event.preventDefault()}
      onDrop={(event) => attach(event, event.dataTransfer?.files)}
      onPaste={(event) => attach(event, event.clipboardData?.files)}
    >
      {files && <Attachments files={files} />}
      <textarea
        id={MESSAGE_FIELD}
        aria-label="Message"
        placeholder={isWaiting(task) ? "Answer the agent" : "Message the agent"}
        rows={1}
        value={text.value}
        onInput={(event) => (text.value = event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
      />
      <div class="row">
        {files && (
          <button type="button" class="quiet" onClick={() => picker.current?.click()}>
            Attach files
          </button>
        )}
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={(event) => {
            attach(event, event.currentTarget.files);
            // Otherwise the same file could not be chosen twice in a row.
            event.currentTarget.value = "";
          }}
        />
        <span class="grow" />
        {(busy || isOpen(task)) && (
          <button type="button" onClick={onCancel}>
            Cancel task
          </button>
        )}
        <button class="primary" disabled={!canSend}>
          Send
        </button>
      </div>
    </form>
  );
}
