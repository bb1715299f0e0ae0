import { foreignOrigin } from "../../src/address";
import { SignIn } from "../../src/sign-in/SignIn";
import { oauth, signIn } from "./agent-actions";
import { askToSignOut, holdingsOf } from "./forget";
import type { SavedAgent } from "./saved-agents";

const REFUSAL = { message: "It may have expired, or been revoked." };

export function AgentSignIn({ agent }: { agent: SavedAgent }) {
  return (
    <SignIn
      key={agent.address}
      card={agent.card}
      foreignOrigin={foreignOrigin(agent.endpoint, agent.address)}
      oauth={oauth}
      signedIn={!!agent.credential}
      refusal={agent.refused ? REFUSAL : undefined}
      onChange={(credential) => (credential ? signIn(agent, credential, holdingsOf(agent)) : askToSignOut(agent))}
    />
  );
}
