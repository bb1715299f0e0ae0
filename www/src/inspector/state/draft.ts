import { signal, type Signal } from "@preact/signals";
import type { TabStorage } from "../../tab-storage";

/** The message being written. Its text outlasts a reload, and its files cannot. */
export class Draft {
  readonly text: Signal<string>;
  readonly files = signal<File[]>([]);
  #isTextKept = true;
  #example: string | undefined;

  constructor(storage: TabStorage) {
    this.text = signal(storage.read<string>("draft") ?? "");
    this.text.subscribe((text) => {
      storage.removeItem("draft");
      this.#isTextKept = !text || storage.write("draft", text);
    });
  }

  get wouldBeLost() {
    return this.files.value.length > 0 || !this.#isTextKept;
  }

  /** It follows what the user wrote, and takes the place of an example that they left as it was. */
  addExample(example: string) {
    const text = this.text.value;
    const written = this.#example && text.endsWith(this.#example) ? text.slice(0, -this.#example.length) : text;
    this.text.value = [written.trimEnd(), example].filter(Boolean).join("\n");
    this.#example = example;
  }

  /** Empties the draft. `putBack` is for a message that could not be sent. */
  take() {
    const [text, files] = [this.text.value, this.files.value];
    [this.text.value, this.files.value] = ["", []];
    const putBack = () => {
      this.text.value = [text, this.text.value].filter(Boolean).join("\n");
      this.files.value = [...files, ...this.files.value];
    };
    return { content: text.trim() ? [text, ...files] : files, putBack };
  }
}
