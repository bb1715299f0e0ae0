import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

const TOKEN = /("(?:[^"\\]|\\.)*":?|true|false|null|-?\d[\d.e+-]*)/;
/** Past this many characters, a span for each token makes the page slow. */
const MOST_TO_COLOUR = 30_000;
const DEEPEST_INDENT = 40;

function classOf(token: string) {
  if (!token.startsWith('"')) return "json-literal";
  return token.endsWith(":") ? "json-key" : "json-string";
}

function coloured(json: string) {
  if (json.length > MOST_TO_COLOUR) return json;
  return json
    .split(TOKEN)
    .map((piece, index) => (index % 2 ? <span class={classOf(piece)}>{piece}</span> : piece));
}

/** Lays out valid JSON without parsing it, which would round long integers and reorder keys. */
export function indented(json: string): string {
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  return json.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token === "}" || token === "]") return newLine() + token;
    return token === ":" ? ": " : token.trim();
  });
}

/** Text of a fixed width, in a box that the keyboard can scroll. */
export function Code({ children }: { children: ComponentChildren }) {
  return (
    <pre class="code" tabIndex={0}>
      {children}
    </pre>
  );
}

export function JsonText({ json }: { json: string }) {
  return <Code>{useMemo(() => coloured(json), [json])}</Code>;
}

export function Json({ value }: { value: unknown }) {
  return <JsonText json={useMemo(() => JSON.stringify(value, null, 2), [value])} />;
}
