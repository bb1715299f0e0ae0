import { useState } from "preact/hooks";

const OUTCOME_SHOWN_MS = 1500;

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [outcome, setOutcome] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome("Copied");
    } catch {
      setOutcome("The browser refused to copy");
    }
    setTimeout(() => setOutcome(undefined), OUTCOME_SHOWN_MS);
  }
  return (
    <button class="quiet" aria-live="polite" onClick={copy}>
      {outcome ?? label}
    </button>
  );
}
