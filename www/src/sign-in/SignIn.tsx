import type { AgentCard } from "a2a-edge";
import type { Session, SignInOptions } from "a2a-edge/oauth";
import { useRef, useState } from "preact/hooks";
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
  /** Why the agent no longer takes the credential. */
  refusal?: Failure | undefined;
  /** If this rejects, the form shows why, and keeps what was typed. */
  onChange: (credential: Credential | undefined) => unknown;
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

function Form({ card, foreignOrigin, oauth, onChange }: Props) {
  const { methods, unsupported } = methodsOf(card);
  const [chosen, choose] = useState(0);
  const [failure, setFailure] = useState<Failure>();
  const [attempts, setAttempts] = useState(0);
  const method = (methods[chosen] ?? methods[0]) as Method;
  const { inputs, offer } = method;

  async function obtain(form: FormData): Promise<Credential> {
    const credential = { ...credentialFrom(method, form), trustedOrigin: foreignOrigin };
    if (!card || !offer) return credential;
    const field = (name: string) => String(form.get(name)).trim();
    const session = await oauth.signIn(card, {
      scheme: offer.scheme,
      provider: offer.origins,
      clientId: field("clientId"),
      scopes: field("scopes").split(/[\s,]+/).filter(Boolean),
      parameters: Object.fromEntries(new URLSearchParams(field("parameters"))),
    });
    return { ...credential, session: session.save(), provider: offer.origins };
  }

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    setFailure(undefined);
    setAttempts((count) => count + 1);
    try {
      await onChange(await obtain(new FormData(event.currentTarget as HTMLFormElement)));
    } catch (thrown) {
      setFailure(asFailure(thrown));
    } finally {
      setAttempts((count) => count - 1);
    }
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
      {attempts > 0 && <p class="muted">Signing in…</p>}
      <button>Sign in</button>
    </form>
  );
}

export function SignIn(props: Props) {
  const { signedIn, refusal, onChange } = props;
  const [isReplacing, setReplacing] = useState(false);
  const section = useRef<HTMLDivElement>(null);
  const showsForm = !signedIn || !!refusal || isReplacing;

  /** For when the control that has the focus is going, or has just gone. */
  function keepFocus() {
    const focused = document.activeElement;
    if (focused === document.body || section.current?.contains(focused)) section.current?.focus();
  }

  function replace() {
    keepFocus();
    setReplacing(true);
  }

  async function signIn(credential: Credential | undefined) {
    await onChange(credential);
    keepFocus();
    setReplacing(false);
  }

  return (
    <div class="sign-in stack" ref={section} tabIndex={-1}>
      {signedIn && refusal && <Problem title="The agent refused your credential" failure={refusal} />}
      {signedIn && (
        <div class="row wrap">
          <span class="grow">{refusal ? "Sign in again to carry on." : "Requests carry your credential."}</span>
          {!showsForm && (
            <button class="quiet" onClick={replace}>
              Sign in again
            </button>
          )}
          <button onClick={() => onChange(undefined)}>Sign out</button>
        </div>
      )}
      {showsForm && <Form {...props} onChange={signIn} />}
    </div>
  );
}
