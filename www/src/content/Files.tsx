import type { Part } from "a2a-edge";
import { useContext, useState } from "preact/hooks";
import { asFailure, Problem, type Failure } from "../controls/Problem";
import { download } from "./download";
import { ExternalLink } from "./ExternalLink";
import { FileLinker, isStoredFile } from "./file-links";
import { NEW_TAB } from "./links";

const IMAGE_TYPE = /^image\/[\w.+-]+$/;

export function InlineFile({ part }: { part: Part }) {
  const { filename = "file", mediaType = "", raw } = part;
  return (
    <figure class="file">
      {IMAGE_TYPE.test(mediaType) && <img src={`data:${mediaType};base64,${raw}`} alt={filename} />}
      <figcaption class="row">
        <code class="clip">{filename}</code>
        <span class="muted clip grow">{mediaType}</span>
        <button class="quiet" aria-label={`Download ${filename}`} onClick={() => download(part, filename)}>
          Download
        </button>
      </figcaption>
    </figure>
  );
}

/** Its link expires, and an upload has none, so one is asked for at each press. */
function StoredFile({ part, link }: { part: Part; link: (part: Part) => Promise<Part> }) {
  const [failure, setFailure] = useState<Failure>();
  const [image, setImage] = useState<string>();
  const { filename = "file", mediaType = "" } = part;
  async function withLink(use: (href: string) => void) {
    try {
      const { url = "" } = await link(part);
      if (!/^https?:\/\//i.test(url)) throw new Error("The agent gave no web address for it.");
      use(url);
      setFailure(undefined);
    } catch (thrown) {
      setFailure(asFailure(thrown));
    }
  }
  const follow = (href: string) => Object.assign(document.createElement("a"), NEW_TAB, { href }).click();
  return (
    <figure class="file">
      {image && <img src={image} alt={filename} onError={() => setFailure({ message: "The image did not load." })} />}
      {failure && <Problem title={`Could not get ${filename}`} failure={failure} />}
      <figcaption class="row wrap">
        <code class="clip">{filename}</code>
        <span class="muted clip grow">{mediaType}</span>
        {IMAGE_TYPE.test(mediaType) && !image && (
          <button class="quiet" onClick={() => withLink(setImage)}>
            Load image from {URL.parse(part.url ?? "")?.host}
          </button>
        )}
        <button class="quiet" aria-label={`Download ${filename}`} onClick={() => withLink(follow)}>
          Download
        </button>
      </figcaption>
    </figure>
  );
}

export function RemoteFile({ url, part }: { url: string; part: Part }) {
  const link = useContext(FileLinker);
  return link && isStoredFile(url) ? <StoredFile part={part} link={link} /> : <LinkedFile url={url} part={part} />;
}

function LinkedFile({ url, part }: { url: string; part: Part }) {
  const [image, setImage] = useState<"unasked" | "asked" | "broken">("unasked");
  const { filename = url, mediaType = "" } = part;
  const address = URL.parse(url);
  const isWebImage = IMAGE_TYPE.test(mediaType) && /^https?:$/.test(address?.protocol ?? "");
  return (
    <figure class="file">
      {image === "asked" && <img src={url} alt={filename} onError={() => setImage("broken")} />}
      <figcaption class="row wrap">
        <span class="clip">
          <ExternalLink href={url}>{filename}</ExternalLink>
        </span>
        <span class="muted">{image === "broken" ? "The image did not load." : mediaType}</span>
        {isWebImage && image !== "asked" && (
          <button class="quiet" onClick={() => setImage("asked")}>
            Load image from {address?.host}
          </button>
        )}
      </figcaption>
    </figure>
  );
}
