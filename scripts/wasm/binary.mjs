// Just enough of WebAssembly's binary format for the scripts beside this one.

export const SECTION = { custom: 0, import: 2, export: 7, code: 10, data: 11 };
export const FUNCTION = 0;
export const TAG = 4;

/** Reads bytes in order. What it gives are views, so writing to them changes the binary. */
export class Reader {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  byte() {
    return this.bytes[this.at++];
  }

  number() {
    let value = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) value |= ((byte = this.byte()) & 127) << shift;
    return value;
  }

  /** Bytes that follow their length. */
  sized() {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** Items that follow their count. */
  list(readItem) {
    return Array.from({ length: this.number() }, () => readItem(this));
  }

  /** All that is left, as sections or subsections. */
  sections() {
    const sections = [];
    while (this.at < this.bytes.length) sections.push({ id: this.byte(), content: this.sized() });
    return sections;
  }
}

const HEADER_LENGTH = 8;

export const sectionsOf = (binary) => new Reader(binary.subarray(HEADER_LENGTH)).sections();

export const listIn = (sections, id, readItem) => new Reader(sections.find((it) => it.id === id).content).list(readItem);

export const number = (value) => Buffer.from(value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);

export const sized = (bytes) => Buffer.concat([number(bytes.length), Buffer.from(bytes)]);

export const list = (items) => Buffer.concat([number(items.length), ...items.flat()]);

export function withSections(binary, sections) {
  const written = sections.flatMap(({ id, content }) => [number(id), sized(content)]);
  return Buffer.concat([binary.subarray(0, HEADER_LENGTH), ...written]);
}
