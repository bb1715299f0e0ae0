import type { AgentCard } from "a2a-edge";
import { useState } from "preact/hooks";
import { methodsOf, type Credential, type Method } from "./methods";

interface Props {
  card: AgentCard | undefined;
  /** The endpoint's origin, if it is not that of the agent's address. */
  foreignOrigin?: string;
  signedIn: boolean;
  onChange: (credential: Credential | undefined) => void;
}

export function SignIn({ card, foreignOrigin, signedIn, onChange }: Props) {
  const { methods, unsupported } = methodsOf(card);
  const [chosen, choose] = useState(0);
  const method = methods[chosen] as Method;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    const credential = method.credential(String(fields.get("secret")), String(fields.get("user")));
    onChange({ ...credential, trustedOrigin: foreignOrigin });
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
      {method.needsUser && (
        <label>
          User name
          <input name="user" autocomplete="off" required />
        </label>
      )}
      <label>
        {method.secretLabel}
        <input name="secret" type="password" autocomplete="off" required />
      </label>
      {foreignOrigin && (
        <label class="row">
          <input type="checkbox" required />
          Send it to {foreignOrigin}, the endpoint that the card names
        </label>
      )}
      {unsupported.length > 0 && <p class="muted">Not available here: {unsupported.join(", ")}.</p>}
      <button>Sign in</button>
    </form>
  );
}
