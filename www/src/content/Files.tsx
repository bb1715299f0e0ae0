import type { Part } from "a2a-edge";
import { useState } from "preact/hooks";
import { download } from "./download";
import { ExternalLink } from "./ExternalLink";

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

export function RemoteFile({ url, part }: { url: string; part: Part }) {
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
