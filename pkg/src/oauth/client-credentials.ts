import { invalid } from "../error.js";
import type { AgentCard } from "../model.js";
import { register, type SignInOptions } from "./provider.js";
import { requestTokens } from "./requests.js";
import { Session, toSaved } from "./session.js";

/** The options of `signInAsClient`. */
export interface ClientOptions extends SignInOptions {
  clientSecret: string;
}

/** The client credentials flow: a program signs in as itself. */
export async function signInAsClient(card: AgentCard, options: ClientOptions): Promise<Session> {
  if (!options.clientSecret) throw invalid("clientSecret", "is needed");
  const registration = await register(card, "clientCredentials", options);
  const tokens = await requestTokens(registration, options, "client_credentials", registration.parameters);
  return new Session({ ...toSaved(registration, tokens), isClient: true }, options);
}
