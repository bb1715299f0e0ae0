import type { Part } from "a2a-edge";
import { useErrorBoundary } from "preact/hooks";
import { asFailure, Problem } from "../controls/Problem";
import { Data } from "./Data";
import { InlineFile, RemoteFile } from "./Files";
import { Markdown } from "./Markdown";

/** Agents write Markdown whether or not they say so. */
export const isMarkdown = ({ mediaType }: Part) => !mediaType || mediaType.startsWith("text/markdown");

function OnePart({ part, verbatim }: { part: Part; verbatim: boolean }) {
  const [failure] = useErrorBoundary();
  if (failure) return <Problem title="This part cannot be drawn" failure={asFailure(failure)} />;
  if (part.url !== undefined) return <RemoteFile key={part.url} url={part.url} part={part} />;
  if (part.raw !== undefined) return <InlineFile part={part} />;
  if (part.text === undefined) return <Data value={part.data} />;
  return isMarkdown(part) && !verbatim ? <Markdown text={part.text} /> : <p class="plain">{part.text}</p>;
}

export function Parts({ parts, verbatim = false }: { parts: Part[]; verbatim?: boolean }) {
  return (
    <div class="stack">
      {parts.map((part, index) => (
        <OnePart key={index} part={part} verbatim={verbatim} />
      ))}
    </div>
  );
}
