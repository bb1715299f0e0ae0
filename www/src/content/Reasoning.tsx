import { Disclosure } from "../controls/Disclosure";
import { Parts } from "./Parts";

/** A model's reasoning, folded and apart from its answer. */
export function Reasoning({ text }: { text: string }) {
  if (!text) return null;
  return (
    <div class="reasoning">
      <Disclosure summary="Reasoning">
        <Parts parts={[{ text }]} />
      </Disclosure>
    </div>
  );
}
