import { Problem } from "../controls/Problem";
import type { Attacher } from "./attacher";

export function Attachments({ attacher }: { attacher: Attacher }) {
  const files = attacher.files.value;
  const refusal = attacher.refusal.value;
  const tooLarge = refusal?.isFirm ? [] : (refusal?.tooLarge ?? []);
  if (files.length === 0 && !refusal) return null;
  return (
    <div class="attachments stack">
      {refusal && (
        <Problem title={refusal.title} failure={refusal}>
          <div class="row">
            {tooLarge.length > 0 && (
              <button type="button" onClick={() => attacher.add(tooLarge, Infinity)}>
                Attach anyway
              </button>
            )}
            <button type="button" onClick={() => (attacher.refusal.value = undefined)}>
              Dismiss
            </button>
          </div>
        </Problem>
      )}
      {files.length > 0 && (
        <ul class="bare row wrap" aria-label="Attachments">
          {files.map((file, index) => (
            <li key={index} class="chip row">
              <code class="clip" title={file.name}>
                {file.name}
              </code>
              <button type="button" class="quiet" aria-label={`Remove ${file.name}`} onClick={() => attacher.remove(index)}>
                ×
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
