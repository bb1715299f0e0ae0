import type { Operator, OwnerFilter, TaskRecord } from "a2a-edge/operator";
import { useRef } from "preact/hooks";
import { confirmed } from "../controls/Confirmation";
import { isOpen } from "./phases";
import { useAction } from "./use-action";
import { nameOf } from "./wording";

/** What an operator can do to a task that has not ended. */
export function TaskActions({ operator, record: { task, internals }, whose }: { operator: Operator; record: TaskRecord; whose: OwnerFilter }) {
  const { run, report } = useAction();
  /** The same until the event has arrived, so that a second try after a lost answer does nothing. */
  const unsent = useRef<{ content: string; eventId: string }>(undefined);
  const awaited = internals.steps.filter(({ kind, status }) => kind === "event" && status === "waiting").map(nameOf);

  async function cancel(showWorking: () => void) {
    if (!(await confirmed({ title: "Cancel this task?", loss: "Its work stops, and cannot be taken up again.", verb: "Cancel the task" }))) return undefined;
    showWorking();
    await operator.cancel(task.id, whose);
    return "The task is canceled.";
  }

  function send(event: SubmitEvent) {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    const [name = "", json = ""] = ["event", "data"].map((field) => String(new FormData(form).get(field)).trim());
    const content = JSON.stringify([name, json]);
    void run("Could not send the event", async (showWorking) => {
      if (unsent.current?.content !== content) unsent.current = { content, eventId: crypto.randomUUID() };
      showWorking();
      await operator.sendEvent(task.id, name, new Blob([json]), { ...whose, id: unsent.current.eventId });
      unsent.current = undefined;
      form.reset();
      return `Sent the event ${name}.`;
    });
  }

  return (
    <>
      {isOpen(internals.phase) && (
        <form class="box stack" onSubmit={send}>
          <label>
            Event
            <input name="event" list="awaited" defaultValue={awaited[0] ?? ""} autocomplete="off" autocapitalize="off" spellcheck={false} required />
          </label>
          <datalist id="awaited">
            {awaited.map((name) => (
              <option value={name} />
            ))}
          </datalist>
          <label>
            Its data, as JSON
            <textarea name="data" rows={2} spellcheck={false} placeholder="Optional" />
          </label>
          <div class="row wrap">
            <button>Send the event</button>
            <span class="grow" />
            <button type="button" class="danger" onClick={() => run("Could not cancel", cancel)}>
              Cancel…
            </button>
          </div>
        </form>
      )}
      {report}
    </>
  );
}
