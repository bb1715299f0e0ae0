import type { CardSignature } from "a2a-edge";

export function SignatureBadge({ signature }: { signature: CardSignature }) {
  if (signature.status === "invalid") return <span class="badge bad">Signature not valid</span>;
  if (signature.status !== "verified") return <span class="badge neutral">Unsigned</span>;
  return (
    <span class="badge good" title={`By the key "${signature.keyId}", which the card's own origin publishes`}>
      Signature verified
    </span>
  );
}

export function signatureWarnings(signature: CardSignature): string[] {
  if (signature.status === "invalid") return [`The card's signature does not verify: ${signature.reason}.`];
  const uncovered = signature.status === "verified" ? signature.uncovered : [];
  return uncovered.length > 0 ? [`The signature does not cover ${uncovered.join(", ")}.`] : [];
}
