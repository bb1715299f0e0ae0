import type { WireRequest } from "./log";

/** Linux refuses an argument over 128 KiB, and a character takes up to three bytes. */
const LONGEST_ARGUMENT = 40_000;

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** The shell variable that stands in for a credential header's value. */
export const variableFor = (header: string) => `A2A_${header.toUpperCase().replace(/\W/g, "_")}`;

/** A POSIX shell command that repeats the request. */
export function asCurl({ method, url, headers, body }: WireRequest): string {
  const lines = [
    `curl --no-buffer --globoff --request ${quoted(method)} --url ${quoted(url)}`,
    ...headers.map(([name, value]) =>
      value === null
        ? `--header ${quoted(`${name}: `)}"$${variableFor(name)}"`
        : `--header ${quoted(`${name}: ${value}`)}`,
    ),
  ];
  if (body.length > LONGEST_ARGUMENT) {
    lines[0] = `printf %s ${quoted(body)} | ${lines[0]}`;
    lines.push("--data-binary @-");
  } else if (body) {
    lines.push(`--data-raw ${quoted(body)}`);
  }
  return lines.join(" \\\n  ");
}
