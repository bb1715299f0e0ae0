import { draft, goToChat } from "./view";

/** A skill's example prompts. Choosing one fills the message field. */
export function Examples({ examples = [] }: { examples: string[] | undefined }) {
  function choose(example: string) {
    draft.text.value = example;
    goToChat();
  }
  return examples.map((example) => (
    <button class="example clip" title={example} onClick={() => choose(example)}>
      {example}
    </button>
  ));
}
