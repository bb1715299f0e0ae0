import type { AgentCard, CardSignature } from "a2a-edge";
import { ExternalLink } from "../../content/ExternalLink";
import { SignatureBadge } from "./Signature";

export function Identity({ card, signature, isExtended }: { card: AgentCard; signature: CardSignature; isExtended: boolean }) {
  const { streaming, pushNotifications, extendedAgentCard } = card.capabilities;
  return (
    <section class="stack">
      <h2>
        {card.name} <span class="muted">{card.version}</span>
      </h2>
      <p>{card.description}</p>
      <div class="row wrap">
        <SignatureBadge signature={signature} />
        <span class="badge neutral">{streaming ? "Streams" : "No streaming"}</span>
        {pushNotifications && <span class="badge neutral">Push notifications</span>}
        {isExtended && <span class="badge good">Showing the extended card</span>}
        {!isExtended && extendedAgentCard && <span class="badge neutral">Has an extended card</span>}
        {card.provider && <ExternalLink href={card.provider.url}>{card.provider.organization}</ExternalLink>}
        {card.documentationUrl && <ExternalLink href={card.documentationUrl}>Documentation</ExternalLink>}
      </div>
      {isExtended && signature.status === "verified" && <p class="muted">The signature that was verified is the public card's.</p>}
      <dl class="facts">
        <dt>Takes</dt>
        <dd>{card.defaultInputModes.join(", ")}</dd>
        <dt>Gives</dt>
        <dd>{card.defaultOutputModes.join(", ")}</dd>
      </dl>
    </section>
  );
}
