import { Button, Image, Text } from "@mantine/core";
import type { Part } from "a2a-edge";
import { FileText } from "lucide-react";
import { useEffect, useState } from "react";

/** A small file is inside its part. A large one is downloaded by a link, which expires, so each use asks for a new one. */
export function Attachment({ file, link }: { file: Part; link(file: Part): Promise<Part> }) {
  const { filename = "file", mediaType = "application/octet-stream", raw } = file;
  const address = async () => (raw === undefined ? ((await link(file)).url ?? "") : `data:${mediaType};base64,${raw}`);
  const [picture, setPicture] = useState<string>();
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    if (mediaType.startsWith("image/")) address().then(setPicture, () => setPicture(undefined));
  }, [raw, file.url]);

  async function download() {
    try {
      const href = await address();
      if (!/^(https?|data):/i.test(href)) throw new Error("This file has no web address.");
      Object.assign(document.createElement("a"), { href, download: filename }).click();
      setProblem(undefined);
    } catch (error) {
      setProblem((error as Error).message);
    }
  }

  if (picture) return <Image src={picture} alt={filename} radius="md" mah={240} maw="100%" w="auto" fit="contain" onError={() => setPicture(undefined)} />;
  return (
    <>
      <Button variant="default" size="xs" maw="100%" w="fit-content" leftSection={<FileText size={15} />} onClick={download}>{filename}</Button>
      {problem && <Text size="sm" c="red" role="alert">{problem}</Text>}
    </>
  );
}
