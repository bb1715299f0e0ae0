import type { AgentCard } from "a2a-edge";
import type { Session, SignInOptions } from "a2a-edge/oauth";
import { useState } from "preact/hooks";
import { asFailure, Problem, type Failure } from "../controls/Problem";
import type { Credential } from "./credential";
import { credentialFrom, methodsOf, type Input, type Method } from "./methods";

/** How this page takes the user to an OAuth provider. */
export interface OAuthHost {
  redirectUri: string;
  signIn: (card: AgentCard, options: SignInOptions) => Promise<Session>;
}

interface Props {
  card: AgentCard | undefined;
  /** The endpoint's origin, if it is not that of the agent's address. */
  foreignOrigin?: string;
  oauth: OAuthHost;
  signedIn: boolean;
  onChange: (credential: Credential | undefined) => void;
}

const SECRET_LABELS = { token: "Token", key: "Key", password: "Password" };

function Secret({ input, index, isAlone }: { input: Input; index: number; isAlone: boolean }) {
  return (
    <>
      {input.kind === "password" && (
        <label>
          User name
          <input name={`user-${index}`} autocomplete="off" required />
        </label>
      )}
      <label>
        {input.kind === "key" && !isAlone ? input.label : SECRET_LABELS[input.kind]}
        <input name={`secret-${index}`} type="password" autocomplete="off" required />
      </label>
    </>
  );
}

function Client({ redirectUri, scopes }: { redirectUri: string; scopes: string[] }) {
  return (
    <>
      <label>
        Client ID
        <input name="clientId" autocapitalize="off" spellcheck={false} required />
      </label>
      <p class="muted">
        A public client of that provider, with the redirect URI <code>{redirectUri}</code>
      </p>
      <label>
        Scopes
        <input name="scopes" autocapitalize="off" spellcheck={false} defaultValue={scopes.join(" ")} />
      </label>
      <label>
        More parameters
        <input name="parameters" autocapitalize="off" spellcheck={false} placeholder="audience=…&prompt=login" />
      </label>
    </>
  );
}

export function SignIn({ card, foreignOrigin, oauth, signedIn, onChange }: Props) {
  const { methods, unsupported } = methodsOf(card);
  const [chosen, choose] = useState(0);
  const [failure, setFailure] = useState<Failure>();
  const method = (methods[chosen] ?? methods[0]) as Method;
  const { inputs, offer } = method;

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const credential = { ...credentialFrom(method, form), trustedOrigin: foreignOrigin };
    if (!card || !offer) return onChange(credential);
    const field = (name: string) => String(form.get(name)).trim();
    setFailure(undefined);
    try {
      const session = await oauth.signIn(card, {
        scheme: offer.scheme,
        provider: offer.origins,
        clientId: field("clientId"),
        scopes: field("scopes").split(/[\s,]+/).filter(Boolean),
        parameters: Object.fromEntries(new URLSearchParams(field("parameters"))),
      });
      onChange({ ...credential, session: session.save(), provider: offer.origins });
    } catch (thrown) {
      setFailure(asFailure(thrown));
    }
  }

  if (signedIn) {
    return (
      <div class="row">
        <span class="grow">Requests carry your credential.</span>
        <button onClick={() => onChange(undefined)}>Sign out</button>
      </div>
    );
  }
  return (
    <form class="stack" onSubmit={submit}>
      <label>
        Method
        <select onChange={(event) => choose(event.currentTarget.selectedIndex)}>
          {methods.map(({ label }) => (
            <option>{label}</option>
          ))}
        </select>
      </label>
      {offer && <Client key={chosen} redirectUri={oauth.redirectUri} scopes={offer.scopes} />}
      {inputs.map((input, index) => (
        <Secret key={`${chosen} ${index}`} input={input} index={index} isAlone={inputs.length === 1} />
      ))}
      {foreignOrigin && (
        <label class="row">
          <input type="checkbox" required />
          Send it to {foreignOrigin}, the endpoint that the card names
        </label>
      )}
      {unsupported.length > 0 && <p class="muted">Not available here: {unsupported.join(", ")}.</p>}
      {failure && <Problem title="Could not sign in" failure={failure} />}
      <button>Sign in</button>
    </form>
  );
}
