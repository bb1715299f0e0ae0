// How each JavaScript client is driven: one conversation for each line of stdin.
import { createInterface } from "node:readline";

/** Answers each line with what `conversation({ url, mode, messages })` yields, a turn at a time. */
export async function converse(conversation) {
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await Array.fromAsync(conversation(JSON.parse(line)))));
  }
}
