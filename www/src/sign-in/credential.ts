import type { ConnectOptions, Credentials } from "a2a-edge";
import { Session, type SavedSession } from "a2a-edge/oauth";

/** Where a secret travels in a request. */
export interface Slot {
  place: "header" | "query";
  name: string;
}

/** What a sign-in gave, as JSON. */
export interface Credential {
  secrets: Credentials & { bearer?: string };
  session?: SavedSession;
  slots: Slot[];
  /** The origins of the provider that renews `session`. */
  provider?: string[];
  /** An endpoint's origin that the user allowed, beside the agent's address. */
  trustedOrigin?: string;
}

/** The options of `connect` that apply a credential. `onRenewal` gets the one to keep in its place. */
export function optionsFor(credential: Credential | undefined, onRenewal: (renewed: Credential) => void): ConnectOptions {
  if (!credential) return {};
  const { secrets, session: saved, trustedOrigin } = credential;
  const session = saved && new Session(saved, { onRenewal: (session) => onRenewal({ ...credential, session }) });
  return {
    auth: { ...secrets, ...(session && { bearer: session.bearer }) },
    trustedOrigins: trustedOrigin ? [trustedOrigin] : [],
  };
}
