import type { Artifact, Message, Part } from "../model.js";
import { isReasoning } from "./text.js";

/**
 * The parts of an artifact or a message, with each text and each file that came in chunks as one part.
 * A chunk goes on from the one before it unless it has another `filename` or `mediaType`.
 */
export function joinChunks(owner: Artifact | Message): Part[] {
  const isArtifact = "artifactId" in owner;
  // `turn.say` never cuts a file.
  const cutsFiles = isArtifact && owner.name !== "answer";
  const runs: [Part, ...Part[]][] = [];
  for (const part of owner.parts) {
    const run = runs.at(-1);
    if (run && continues(part, run[0], cutsFiles)) run.push(part);
    else runs.push([part]);
  }
  return runs.map((run) => {
    const [first] = run;
    if (run.length === 1) return first;
    if (first.text !== undefined) return { ...first, text: run.map(({ text }) => text).join(isArtifact ? "" : "\n") };
    // A file that is still arriving is joined only if someone reads it.
    let raw: string | undefined;
    const get = () => (raw ??= btoa(run.map((chunk) => atob(chunk.raw as string)).join("")));
    return Object.defineProperty({ ...first }, "raw", { get });
  });
}

function continues(part: Part, first: Part, cutsFiles: boolean): boolean {
  const both = (key: "text" | "raw") => part[key] !== undefined && first[key] !== undefined;
  const isSameKind = both("text") ? isReasoning(part) === isReasoning(first) : cutsFiles && both("raw");
  return isSameKind && (["filename", "mediaType"] as const).every((key) => !part[key] || part[key] === first[key]);
}
