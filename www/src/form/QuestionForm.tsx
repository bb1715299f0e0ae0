import { useEffect, useMemo, useState } from "preact/hooks";
import type { ShownTurn } from "../chat/Exchange";
import { fieldAt, fieldOf, Unreadable, valueOf } from "./fields";
import { FieldView, type Fault } from "./FieldView";
import { refusalOf } from "./question";

interface Props {
  schema: unknown;
  /** It may be an answer that is on its way, or that was refused. */
  lastTurn: ShownTurn | undefined;
  /** While an answer is on its way, the fields stay as they are, in case it is refused. */
  isSending: boolean;
  onAnswer: (data: unknown) => void;
}

export function QuestionForm({ schema, lastTurn, isSending, onAnswer }: Props) {
  const root = useMemo(() => fieldOf(schema), []);
  const [unreadable, setUnreadable] = useState<Fault>();
  const refusal = refusalOf(lastTurn);
  const fault = unreadable ?? (refusal && { field: fieldAt(root, refusal.path), message: refusal.message });
  useEffect(() => void (fault && document.getElementById(fault.field.id)?.focus()), [unreadable, refusal && lastTurn?.message.messageId]);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (isSending) return;
    try {
      const data = valueOf(root, new FormData(event.currentTarget as HTMLFormElement));
      setUnreadable(undefined);
      onAnswer(data ?? null);
    } catch (thrown) {
      if (!(thrown instanceof Unreadable)) throw thrown;
      setUnreadable(thrown);
    }
  }

  return (
    <form class="question-form box stack" aria-label="The agent's form" onSubmit={submit}>
      <FieldView field={root} fault={fault} />
      <button class="primary" aria-disabled={isSending}>
        Answer
      </button>
    </form>
  );
}
