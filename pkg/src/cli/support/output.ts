import { once } from "node:events";

/** An agent's text must not be able to steer a terminal. */
const inert = (text: string) => text.replace(/\r(?!\n)|(?![\t\n\r])\p{Cc}/gu, "\uFFFD");

/** A result, exactly as it is unless a terminal reads it. */
export function write(text: string): void {
  process.stdout.write(process.stdout.isTTY ? inert(text) : text);
}

/** Writes no faster than the reader reads. Says whether there was anything. */
export async function writeAll(pieces: AsyncIterable<string> | Iterable<string>): Promise<boolean> {
  let hasWritten = false;
  for await (const piece of pieces) {
    write(piece);
    hasWritten = true;
    if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
  }
  return hasWritten;
}

export function print(line: string): void {
  write(`${line}\n`);
}

/** One value on one line, so that a stream of them can be read line by line. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** A remark for the person, kept apart from the result. */
export function tell(line: string): void {
  process.stderr.write(`${inert(line)}\n`);
}
