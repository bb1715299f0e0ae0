// Plays back the tape that crates/client-wasm/src/list.rs writes, and explains.

const END = 0;
const LIST = 1;
const OBJECT = 2;
const CONSTANT = 3;
const NUMBER = 4;
const LONG_TEXT = 5;
const AGAIN = 6;
const TEXT = 7;
const SLOT_BITS = 7;
const SLOTS = 1 << SLOT_BITS;

class Player {
  at = 0;
  inText = 0;
  inLongTexts = 0;
  slots = new Array<string>(SLOTS).fill("");

  constructor(
    readonly tape: Float64Array,
    readonly text: string,
    readonly longTexts: string[],
  ) {}

  value(): unknown {
    const step = this.tape[this.at];
    if (step === AGAIN || step === TEXT) return this.shortText();
    const number = this.tape[this.at + 1] as number;
    this.at += 2;
    if (step === OBJECT) return this.object();
    if (step === LIST) return this.list();
    if (step === CONSTANT) return number ? number > 1 : null;
    return step === NUMBER ? number : this.longTexts[this.inLongTexts++];
  }

  shortText(): string {
    const step = this.tape[this.at];
    const number = (this.tape[this.at + 1] as number) | 0;
    this.at += 2;
    if (step === AGAIN) return this.slots[number] as string;
    return (this.slots[number & (SLOTS - 1)] = this.text.slice(this.inText, (this.inText += number >> SLOT_BITS)));
  }

  list(): unknown[] {
    const items = [];
    while (this.tape[this.at] !== END) items.push(this.value());
    this.at += 2;
    return items;
  }

  object(): object {
    let members: Record<string, unknown> = {};
    while (this.tape[this.at] !== END) {
      const name = (this.tape[this.at] === LONG_TEXT ? this.value() : this.shortText()) as string;
      // To assign this one would set the prototype.
      if (name === "__proto__") members = { ...members, [name]: this.value() };
      else members[name] = this.value();
    }
    this.at += 2;
    return members;
  }
}

export function play(tape: Float64Array, text: string, longTexts: string[]): unknown[] {
  return new Player(tape, text, longTexts).list();
}
