import type { Failure } from "./Problem";

export function Reconnecting({ cause, onRetry }: { cause: Failure; onRetry: (() => void) | undefined }) {
  return (
    <div class="notice caution stack">
      <strong>Reconnecting…</strong>
      <p>{cause.message}</p>
      {onRetry && <button onClick={() => onRetry()}>Try now</button>}
    </div>
  );
}
