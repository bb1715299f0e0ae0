// The two halves of the authorization code flow, with PKCE. A browser carries the user between them.
import * as oauth from "oauth4webapi";
import type { AgentCard } from "../model.js";
import { register, type Registration, type SignInOptions } from "./provider.js";
import { explained, requestTokens } from "./requests.js";
import { Session, toSaved, type SessionOptions } from "./session.js";

/** @internal Plain JSON, so that it can wait in storage. */
export interface Attempt {
  /** Where the user signs in. */
  url: string;
  registration: Registration;
  redirectUri: string;
  state: string;
  verifier: string;
}

/** @internal */
export async function begin(card: AgentCard, options: SignInOptions, redirectUri: string, statePrefix = ""): Promise<Attempt> {
  const registration = await register(card, "authorizationCode", options);
  const [state, verifier] = [statePrefix + oauth.generateRandomState(), oauth.generateRandomCodeVerifier()];
  const url = new URL(registration.server.authorization_endpoint ?? "");
  const query = {
    ...registration.parameters,
    response_type: "code",
    client_id: registration.clientId,
    redirect_uri: redirectUri,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    state,
  };
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return { url: url.href, registration, redirectUri, state, verifier };
}

/** @internal `callback` is the address that the provider sent the user back to. */
export async function complete(attempt: Attempt, callback: string, options: SessionOptions): Promise<Session> {
  const { registration, redirectUri, state, verifier } = attempt;
  const answer = new URL(callback).searchParams;
  const code = await explained(undefined, () => {
    const server = { ...registration.server, issuer: expectedIssuer(registration, answer.get("iss") ?? "") };
    return oauth.validateAuthResponse(server, { client_id: registration.clientId }, answer, state).get("code");
  });
  const fields = { code: code ?? "", redirect_uri: redirectUri, code_verifier: verifier };
  return new Session(toSaved(registration, await requestTokens(registration, options, "authorization_code", fields)), options);
}

/** Without a discovery document only the issuer's origin is known, so any issuer there will do. */
function expectedIssuer({ server }: Registration, claimed: string): string {
  const isDiscovered = "response_types_supported" in server;
  return !isDiscovered && claimed.startsWith(`${server.issuer}/`) ? claimed : server.issuer;
}
