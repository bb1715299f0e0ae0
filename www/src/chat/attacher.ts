import { signal, type Signal } from "@preact/signals";
import { fileLimitBytes, type AgentCard } from "a2a-edge";

const FILES = "urn:a2a-edge:files:v1";
/** For a card that states no limit. */
const USUAL_LIMIT = 6_000_000;

const inUnits = (count: number, unit: string) => `${count.toLocaleString("en", { maximumFractionDigits: 1 })} ${unit}`;
const sizeText = (bytes: number) => (bytes < 1e6 ? inUnits(bytes / 1e3, "kB") : inUnits(bytes / 1e6, "MB"));
const sizeOf = (files: File[]) => files.reduce((sum, { size }) => sum + size, 0);
const namesOf = (files: { name: string }[]) => files.map(({ name }) => name).join(", ");

const takesUploads = (card: AgentCard | undefined) => card?.capabilities.extensions?.some(({ uri, params }) => uri === FILES && params?.uploadBytes);

export interface Refusal {
  title: string;
  message: string;
  tooLarge?: File[];
  /** Unless it is set, the user may attach those files all the same. */
  isFirm?: boolean | undefined;
}

/** Decides which files join a draft, and says why others did not. */
export class Attacher {
  readonly refusal = signal<Refusal>();
  card: AgentCard | undefined;
  #unreadable = new WeakSet<File>();
  #isLoading = false;

  constructor(readonly files: Signal<File[]>) {}

  /** The usual limit is a guess, which the user may set aside. A card's own is not. */
  add(added: File[], usualLimit = USUAL_LIMIT) {
    const stated = this.card ? fileLimitBytes(this.card) : Infinity;
    const [isStated, isForEach] = [Number.isFinite(stated), takesUploads(this.card)];
    const limit = isStated ? stated : usualLimit;
    const isReplaced = (file: File) => this.#unreadable.has(file) && added.some(({ name }) => name === file.name);
    const kept = this.files.value.filter((file) => !isReplaced(file));
    const tooLarge: File[] = [];
    for (const file of added) ((isForEach ? 0 : sizeOf(kept)) + file.size > limit ? tooLarge : kept).push(file);
    this.files.value = kept;
    const total = sizeText(sizeOf([...kept, ...tooLarge]));
    const whose = isStated ? "This agent" : "The card states no limit, and an a2a-edge agent usually";
    const message = isForEach
      ? `This agent takes files of up to ${sizeText(limit)} each.`
      : `The message would hold ${total} of files. ${whose} takes ${sizeText(limit)}.`;
    this.refusal.value = tooLarge.length > 0 ? { title: `Not attached: ${namesOf(tooLarge)}`, message, tooLarge, isFirm: isStated } : undefined;
  }

  addDropped(items: DataTransferItemList) {
    const isFolder = (item: DataTransferItem) => item.webkitGetAsEntry()?.isDirectory;
    const filesOf = (some: DataTransferItem[]) => some.flatMap((item) => item.getAsFile() ?? []);
    const folders = filesOf([...items].filter(isFolder));
    this.add(filesOf([...items].filter((item) => !isFolder(item))));
    if (folders.length === 0) return;
    const { message = "", tooLarge = [], isFirm } = this.refusal.value ?? {};
    this.refusal.value = {
      title: `Not attached: ${namesOf([...folders, ...tooLarge])}`,
      message: `A folder cannot be sent. Zip it, or attach the files in it. ${message}`,
      tooLarge,
      isFirm,
    };
  }

  remove(index: number) {
    this.files.value = this.files.value.toSpliced(index, 1);
    this.refusal.value = undefined;
  }

  /** Reads the files into memory, and says whether all could be. A browser refuses one that has changed on disk. */
  async load(): Promise<boolean> {
    if (this.#isLoading) return false;
    this.#isLoading = true;
    const copies = new Map(await Promise.all(this.files.value.map(async (file) => [file, await this.#copyOf(file)] as const)));
    this.#isLoading = false;
    const unreadable = this.files.value.filter((file) => this.#unreadable.has(file));
    if (unreadable.length > 0) {
      const message = "It was changed or moved after you attached it. Attach it again, or remove it.";
      this.refusal.value = { title: `Could not read ${namesOf(unreadable)}`, message };
      return false;
    }
    this.files.value = this.files.value.map((file) => copies.get(file) ?? file);
    this.refusal.value = undefined;
    return true;
  }

  async #copyOf(file: File): Promise<File | undefined> {
    this.#unreadable.delete(file);
    try {
      return new File([await file.arrayBuffer()], file.name, { type: file.type });
    } catch {
      this.#unreadable.add(file);
      return undefined;
    }
  }
}
