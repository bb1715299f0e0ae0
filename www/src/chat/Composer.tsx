import type { Signal } from "@preact/signals";
import type { AgentCard, Task } from "a2a-edge";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { isOpen, isWaiting } from "../task/states";
import { Attacher } from "./attacher";
import { Attachments } from "./Attachments";

export const MESSAGE_FIELD = "message";

interface Props {
  text: Signal<string>;
  /** Without this, files cannot be attached. */
  files?: Signal<File[]>;
  /** It may say how large the files can be. */
  card?: AgentCard | undefined;
  /** The last turn's task. */
  task: Task | undefined;
  busy: boolean;
  onSend: () => void;
  onCancel: () => void;
}

export function Composer({ text, files, card, task, busy, onSend, onCancel }: Props) {
  const picker = useRef<HTMLInputElement>(null);
  const attacher = useMemo(() => files && new Attacher(files), [files]);
  if (attacher) attacher.card = card;
  const hasContent = text.value.trim() !== "" || !!files?.value.length;
  const canSend = hasContent && (!busy || isWaiting(task));

  // Anywhere on the page, since a browser leaves the page for a file that nothing takes.
  useEffect(() => {
    function take(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") attacher?.addDropped(event.dataTransfer.items);
    }
    const unmounted = new AbortController();
    for (const type of ["dragover", "drop"] as const) addEventListener(type, take, { signal: unmounted.signal });
    return () => unmounted.abort();
  }, [attacher]);

  async function submit(event: Event) {
    event.preventDefault();
    document.getElementById(MESSAGE_FIELD)?.focus();
    if (canSend && (!attacher || (await attacher.load()))) onSend();
  }

  function paste(event: ClipboardEvent) {
    const pasted = event.clipboardData;
    if (!attacher || !pasted?.files.length) return;
    // A spreadsheet or a document gives its text and a picture of it.
    if (!pasted.types.includes("text/plain")) event.preventDefault();
    attacher.add([...pasted.files]);
  }

  return (
    <form class="composer box stack" onSubmit={submit} onPaste={paste}>
      {attacher && <Attachments attacher={attacher} />}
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
            attacher?.add([...(event.currentTarget.files ?? [])]);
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
