import type { Agent, AgentSkill } from "a2a-edge";
import { foreignOrigin } from "../address";
import { ExternalLink } from "../content/ExternalLink";
import { Json } from "../content/Json";
import { Disclosure } from "../controls/Disclosure";
import { SignIn } from "../sign-in/SignIn";
import { warningsAbout } from "./card-warnings";
import { oauth, setCredential } from "./connection";
import { Examples } from "./Examples";
import { Extensions } from "./Extensions";
import { Interfaces } from "./Interfaces";
import { SignatureBadge } from "./Signature";

function Identity({ agent: { card, signature } }: { agent: Agent }) {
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
        {extendedAgentCard && <span class="badge neutral">Extended card</span>}
        {card.provider && <ExternalLink href={card.provider.url}>{card.provider.organization}</ExternalLink>}
        {card.documentationUrl && <ExternalLink href={card.documentationUrl}>Documentation</ExternalLink>}
      </div>
      <dl class="facts">
        <dt>Takes</dt>
        <dd>{card.defaultInputModes.join(", ")}</dd>
        <dt>Gives</dt>
        <dd>{card.defaultOutputModes.join(", ")}</dd>
      </dl>
    </section>
  );
}

function Skill({ skill }: { skill: AgentSkill }) {
  return (
    <li class="skill stack">
      <h4>
        {skill.name} <span class="muted block">{skill.tags.join(" · ")}</span>
      </h4>
      <p>{skill.description}</p>
      <Examples examples={skill.examples} />
    </li>
  );
}

export function AgentPane({ agent, address, signedIn }: { agent: Agent; address: string; signedIn: boolean }) {
  const { card } = agent;
  const warnings = warningsAbout(agent, address);
  const signIn = (
    <SignIn
      card={card}
      foreignOrigin={foreignOrigin(agent.interface.url, address)}
      oauth={oauth}
      signedIn={signedIn}
      onChange={setCredential}
    />
  );
  return (
    <div class="sections stack">
      <Identity agent={agent} />
      {warnings.length > 0 && (
        <ul class="bare stack" aria-label="Warnings">
          {warnings.map((warning) => (
            <li class="notice caution">{warning}</li>
          ))}
        </ul>
      )}
      <section id="sign-in" class="stack">
        <h3>Sign-in</h3>
        {signedIn || card.securitySchemes ? signIn : <Disclosure summary="The card asks for none">{signIn}</Disclosure>}
      </section>
      <section class="stack">
        <h3>Skills</h3>
        <ul class="bare stack">
          {card.skills.map((skill) => (
            <Skill skill={skill} />
          ))}
        </ul>
      </section>
      <section class="stack">
        <h3>Interfaces</h3>
        <Interfaces agent={agent} />
      </section>
      {card.capabilities.extensions && (
        <section class="stack">
          <h3>Extensions</h3>
          <Extensions extensions={card.capabilities.extensions} />
        </section>
      )}
      <Disclosure summary="The card as JSON, in 1.0 form">
        <Json value={card} />
      </Disclosure>
    </div>
  );
}
