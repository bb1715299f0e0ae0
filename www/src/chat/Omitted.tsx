import type { Turn } from "a2a-edge";

/** What a saved turn lacks. It is a note and never a part, so that it cannot be downloaded or sent. */
export function Omitted({ parts = [] }: { parts: Turn["omitted"] }) {
  const names = [...new Set(parts.map(({ filename }) => filename ?? "Some content"))];
  if (names.length === 0) return null;
  return (
    <p class="omitted muted">
      {names.join(", ")} {names.length > 1 ? "were" : "was"} too large to keep across a reload.
    </p>
  );
}
