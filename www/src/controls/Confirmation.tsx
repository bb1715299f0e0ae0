import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Question {
  title: string;
  /** What will be lost. */
  loss: string;
  /** The label of the button that goes ahead. */
  verb: string;
  /** The label of the other. By default, "Keep". */
  refusal?: string;
}

const asked = signal<Question & { answer: (agreed: boolean | undefined) => void }>();

/**
 * Asks before something that cannot be undone. Escape gives `undefined`.
 * The browser's own `confirm` does not open in every side panel.
 */
export const confirmed = (question: Question) => new Promise<boolean | undefined>((answer) => (asked.value = { ...question, answer }));

export function Confirmation() {
  const dialog = useRef<HTMLDialogElement>(null);
  const question = asked.value;
  useLayoutEffect(() => dialog.current?.showModal(), [question]);
  if (!question) return null;

  // The second click of the double click that opened the dialog must not answer it.
  const answerWith = (agreed: boolean) => (event: MouseEvent) => event.detail < 2 && dialog.current?.close(String(agreed));
  function onClose() {
    const pressed = dialog.current?.returnValue;
    question?.answer(pressed ? pressed === "true" : undefined);
    asked.value = undefined;
  }
  return (
    <dialog ref={dialog} class="box" aria-labelledby="question" aria-describedby="loss" onClose={onClose}>
      <div class="stack">
        <h2 id="question">{question.title}</h2>
        <p id="loss">{question.loss}</p>
        <div class="row">
          <span class="grow" />
          <button autofocus onClick={answerWith(false)}>
            {question.refusal ?? "Keep"}
          </button>
          <button class="primary" onClick={answerWith(true)}>
            {question.verb}
          </button>
        </div>
      </div>
    </dialog>
  );
}
