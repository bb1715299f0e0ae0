import type { Agent, AgentCard, AgentSkill } from "a2a-edge";
import { Json } from "../../content/Json";
import { Disclosure } from "../../controls/Disclosure";
import { needsSignIn } from "../../sign-in/check";
import { Examples } from "../Examples";
import type { Draft } from "../state/draft";
import type { Workspace } from "../state/workspace";
import { useAnswer } from "../../controls/use-answer";
import { warningsAbout } from "./card-warnings";
import { Extensions } from "./Extensions";
import { Identity } from "./Identity";
import { Interfaces } from "./Interfaces";
import { SignInSection } from "./SignInSection";

function Skill({ skill, draft }: { skill: AgentSkill; draft: Draft }) {
  return (
    <li class="skill stack">
      <h4>
        {skill.name} <span class="muted block">{skill.tags.join(" · ")}</span>
      </h4>
      <p>{skill.description}</p>
      <Examples examples={skill.examples} draft={draft} />
    </li>
  );
}

function Warnings({ warnings }: { warnings: string[] }) {
  if (warnings.length === 0) return null;
  return (
    <ul class="bare stack" aria-label="Warnings">
      {warnings.map((warning) => (
        <li class="notice caution">{warning}</li>
      ))}
    </ul>
  );
}

/** Interfaces and extensions are the public card's, which is the one that the client goes by. */
function Offer({ found, extended, workspace }: { found: Agent; extended: AgentCard | undefined; workspace: Workspace }) {
  const { card } = found;
  return (
    <>
      <section class="stack">
        <h3>Skills</h3>
        <ul class="bare stack">
          {(extended ?? card).skills.map((skill) => (
            <Skill skill={skill} draft={workspace.draft} />
          ))}
        </ul>
      </section>
      <section class="stack">
        <h3>Interfaces</h3>
        <Interfaces interfaces={card.supportedInterfaces} connection={workspace.connection.value} />
      </section>
      {card.capabilities.extensions && (
        <section class="stack">
          <h3>Extensions</h3>
          <Extensions extensions={card.capabilities.extensions} active={workspace.target.value.extensions} />
        </section>
      )}
      <div>
        <Disclosure summary="The card as JSON, in 1.0 form">
          <Json value={card} />
        </Disclosure>
        {extended && (
          <Disclosure summary="The extended card as JSON">
            <Json value={extended} />
          </Disclosure>
        )}
      </div>
    </>
  );
}

function UnusableCard({ card }: { card: Record<string, unknown> }) {
  return (
    <section class="stack">
      <h2>{String(card.name)}</h2>
      {typeof card.description === "string" && <p>{card.description}</p>}
      <Json value={card} />
    </section>
  );
}

export function AgentPane({ workspace }: { workspace: Workspace }) {
  const connection = workspace.connection.value;
  const { found, unusableCard, agent, failure } = connection;
  const signedIn = !!workspace.credential.value;
  const canExtend = found?.card.capabilities.extendedAgentCard && (signedIn || !found.card.securitySchemes);
  const extended = useAnswer(async (signal) => (canExtend ? agent?.getExtendedCard({ signal }) : undefined), [agent]);
  const warnings = found ? warningsAbout(found, connection, workspace.target.value.extensions) : [];
  if (extended.failure) warnings.push(`The extended card could not be read: ${extended.failure.message}`);
  const offersSignIn = found || signedIn || needsSignIn(failure);
  return (
    <div class="sections stack">
      {found && <Identity card={extended.answer ?? found.card} signature={found.signature} isExtended={!!extended.answer} />}
      {unusableCard && <UnusableCard card={unusableCard} />}
      <Warnings warnings={warnings} />
      {offersSignIn && <SignInSection workspace={workspace} />}
      {found && <Offer found={found} extended={extended.answer} workspace={workspace} />}
      {!offersSignIn && !unusableCard && <p class="empty muted">No agent is connected.</p>}
    </div>
  );
}
