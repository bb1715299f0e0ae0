import type { Draft } from "./state/draft";
import { goToChat } from "./state/view";

/** A skill's example prompts. Choosing one adds it to the message. */
export function Examples({ examples = [], draft }: { examples: string[] | undefined; draft: Draft }) {
  function choose(example: string) {
    draft.addExample(example);
    goToChat();
  }
  return examples.map((example) => (
    <button class="example clip" title={example} onClick={() => choose(example)}>
      {example}
    </button>
  ));
}
