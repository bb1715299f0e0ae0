import { signInWithPopup } from "a2a-edge/oauth";
import { Disclosure } from "../../controls/Disclosure";
import type { Credential } from "../../sign-in/credential";
import { SignIn, type OAuthHost } from "../../sign-in/SignIn";
import { signIn, signOut } from "../state/page";
import { focusSoon } from "../state/view";
import type { Workspace } from "../state/workspace";

const oauth: OAuthHost = { redirectUri: location.origin + location.pathname, signIn: signInWithPopup };

export function SignInSection({ workspace }: { workspace: Workspace }) {
  const { found, foreignOrigin } = workspace.connection.value;
  const signedIn = !!workspace.credential.value;

  // This closure holds the workspace, so a popup that is finished later still signs in to the agent that opened it.
  async function change(credential: Credential | undefined) {
    await (credential ? signIn(workspace, credential) : signOut(workspace));
    focusSoon(() => (document.activeElement === document.body ? document.getElementById("sign-in") : undefined));
  }

  const form = (
    <SignIn card={found?.card} foreignOrigin={foreignOrigin} oauth={oauth} signedIn={signedIn} refusal={workspace.refusal.value} onChange={change} />
  );
  return (
    <section id="sign-in" class="sign-in stack" tabIndex={-1}>
      <h3>Sign-in</h3>
      {signedIn || !found || found.card.securitySchemes ? form : <Disclosure summary="The card asks for none">{form}</Disclosure>}
    </section>
  );
}
