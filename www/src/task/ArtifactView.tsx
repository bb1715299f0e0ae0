import { isReasoning, joinChunks, reasoningOf, textOf, type Artifact, type Part } from "a2a-edge";
import { useMemo } from "preact/hooks";
import { download } from "../content/download";
import { isMarkdown, Parts } from "../content/Parts";
import { Reasoning } from "../content/Reasoning";
import { CopyButton } from "../controls/CopyButton";

function suffixOf(part: Part) {
  if (part.text === undefined) return "json";
  return isMarkdown(part) ? "md" : "txt";
}

/** An artifact is often named like a file already. "Report v1.2" is not. */
const filenameFor = (name: string, part: Part) => (/\.[a-z][a-z\d]{0,7}$/i.test(name) ? name : `${name}.${suffixOf(part)}`);

export function ArtifactView({ artifact }: { artifact: Artifact }) {
  const parts = useMemo(() => joinChunks({ ...artifact, parts: artifact.parts.filter((part) => !isReasoning(part)) }), [artifact]);
  const reasoning = useMemo(() => reasoningOf(artifact), [artifact]);
  const name = artifact.name || "Artifact";
  // File parts carry their own buttons.
  const document = parts.length === 1 ? parts.find((part) => "text" in part || "data" in part) : undefined;
  const filename = document && (document.filename ?? filenameFor(name, document));
  return (
    <section class="artifact" aria-label={name}>
      <header class="row">
        <h3 class="clip">{name}</h3>
        <span class="muted clip grow" title={artifact.description}>
          {artifact.description}
        </span>
        {document && filename && (
          <>
            <CopyButton label="Copy" text={() => textOf(artifact) || JSON.stringify(document.data, null, 2)} />
            <button class="quiet" aria-label={`Download ${filename}`} onClick={() => download(document, filename)}>
              Download
            </button>
          </>
        )}
      </header>
      <Reasoning text={reasoning} />
      <Parts parts={parts} />
    </section>
  );
}
