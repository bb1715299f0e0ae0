import { useMemo } from "preact/hooks";

const TOKEN = /("(?:[^"\\]|\\.)*":?|true|false|null|-?\d[\d.e+-]*)/;
/** Past this many characters, a span for each token makes the page slow. */
const MOST_TO_COLOUR = 100_000;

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

export function Json({ value }: { value: unknown }) {
  const pieces = useMemo(() => coloured(JSON.stringify(value, null, 2)), [value]);
  return (
    <pre class="code" tabIndex={0}>
      {pieces}
    </pre>
  );
}
