import type { Artifact, Message, Part } from "../model.js";
import { isReasoning } from "./text.js";

/** How a PNG, a JPEG, a GIF, a WebP or WAV, and a PDF begin, in base64. */
const FILE_START = /^(iVBORw0KGg|\/9j\/|R0lGOD|UklGR|JVBERi0)/;

/**
 * The parts of an artifact or a message, with each text and each file that came in chunks as one part.
 * A chunk goes on from the one before it unless it has another `filename` or `mediaType`, or plainly begins a file.
 */
export function joinChunks(owner: Artifact | Message): Part[] {
  return joinOnto([], owner.parts, owner);
}

const joinedArtifacts = new WeakMap<Artifact, Part[]>();

/** By an artifact's first part: how far its latest version was joined. */
const progress = new WeakMap<Part, { count: number; last: Part | undefined; joined: Part[] }>();

/** @internal The same, for an artifact that is read again after each chunk, and so must not be joined from its start. */
export function joinedParts(artifact: Artifact): Part[] {
  const known = joinedArtifacts.get(artifact);
  if (known) return known;
  const { parts } = artifact;
  const [first] = parts;
  if (!first) return [];
  const before = progress.get(first);
  const from = before && parts[before.count - 1] === before.last ? before : { count: 0, joined: [] };
  const joined = joinOnto([...from.joined], parts.slice(from.count), artifact);
  progress.set(first, { count: parts.length, last: parts.at(-1), joined });
  joinedArtifacts.set(artifact, joined);
  return joined;
}

function joinOnto(joined: Part[], parts: Part[], owner: Artifact | Message): Part[] {
  const isArtifact = "artifactId" in owner;
  // `turn.say` never cuts a file.
  const cutsFiles = isArtifact && owner.name !== "answer";
  for (const part of parts) {
    const last = joined.at(-1);
    const isAlike = last && (!part.filename || part.filename === last.filename) && (!part.mediaType || part.mediaType === last.mediaType);
    if (isAlike && part.text !== undefined && last.text !== undefined && isReasoning(part) === isReasoning(last)) {
      joined[joined.length - 1] = { ...last, text: last.text + (isArtifact ? "" : "\n") + part.text };
    } else if (isAlike && cutsFiles && part.raw !== undefined && "raw" in last && !beginsFile(part.raw, last)) {
      joined[joined.length - 1] = withChunk(last, part.raw);
    } else {
      joined.push(part);
    }
  }
  return joined;
}

const fileChunks = new WeakMap<Part, string[]>();
const chunksOf = (file: Part) => fileChunks.get(file) ?? [file.raw ?? ""];

/** A video's frames and a document's images begin so too, but not the video or the document. */
function beginsFile(raw: string, before: Part): boolean {
  const [start] = FILE_START.exec(raw) ?? [];
  return start !== undefined && Boolean(chunksOf(before)[0]?.startsWith(start));
}

/** A file that is still arriving is joined only if someone reads it. */
function withChunk(before: Part, chunk: string): Part {
  const chunks = [...chunksOf(before), chunk];
  let raw: string | undefined;
  const get = () => (raw ??= btoa(chunks.map((base64) => atob(base64)).join("")));
  const file = Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(before), raw: { get, enumerable: true } }) as Part;
  fileChunks.set(file, chunks);
  return file;
}
