import type { WireRequest } from "./request";

/** Linux refuses an argument over 128 KiB, and a character takes up to three bytes. */
const LONGEST_ARGUMENT = 40_000;

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const octal = (byte: number) => `\\${byte.toString(8).padStart(3, "0")}`;

/** The shell variable that stands in for a credential's value. */
export const variableFor = (name: string) => `A2A_${name.toUpperCase().replace(/\W/g, "_")}`;

/** A POSIX shell command that repeats the request. */
export function asCurl({ method, url, headers, slots, body, file }: WireRequest): string {
  const lines = [
    `curl --no-buffer --globoff ${method === "HEAD" ? "--head" : `--request ${quoted(method)}`} --url ${quoted(url)}`,
    ...headers.map(([name, value]) => `--header ${quoted(`${name}: ${value}`)}`),
    ...slots.map(({ place, name }) => {
      const option = place === "header" ? `--header ${quoted(`${name}: `)}` : `--url-query ${quoted(`${encodeURIComponent(name)}=`)}`;
      return `${option}"$${variableFor(name)}"`;
    }),
  ];
  if (file) {
    lines.push(`--data-binary ${quoted(`@./${file.name}`)}`);
  } else if (typeof body !== "string" || body.length > LONGEST_ARGUMENT) {
    const printed = typeof body === "string" ? `%s ${quoted(body)}` : quoted(Array.from(body, octal).join(""));
    lines[0] = `printf ${printed} | ${lines[0]}`;
    lines.push("--data-binary @-");
  } else if (body) {
    lines.push(`--data-raw ${quoted(body)}`);
  }
  return lines.join(" \\\n  ");
}
