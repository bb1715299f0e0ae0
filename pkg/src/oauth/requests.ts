// Calls to a provider, through oauth4webapi.
import * as oauth from "oauth4webapi";
import { A2AError } from "../error.js";
import type { Fetch } from "../client/settings.js";
import type { Registration } from "./provider.js";

const WAIT_MS = 30_000;

/** @internal */
export interface Access {
  clientSecret?: string | undefined;
  fetch?: Fetch | undefined;
  signal?: AbortSignal | undefined;
}

/** @internal */
export const timeLimit = (signal: AbortSignal | undefined) =>
  AbortSignal.any([AbortSignal.timeout(WAIT_MS), signal ?? []].flat());

/** @internal The leading arguments of the library's requests, and their options. */
export function prepare({ server, clientId, clientAuth }: Registration, { clientSecret, fetch, signal }: Access) {
  const client = { client_id: clientId };
  // Basic is the default of the standard, and a provider lists its methods if it differs.
  const methods = clientAuth ? [clientAuth] : server.token_endpoint_auth_methods_supported;
  const takesBasic = methods?.includes("client_secret_basic") ?? true;
  const withSecret = takesBasic ? oauth.ClientSecretBasic : oauth.ClientSecretPost;
  const options: oauth.TokenEndpointRequestOptions = {
    signal: timeLimit(signal),
    // `register` has let plain HTTP through for this computer only.
    [oauth.allowInsecureRequests]: true,
    ...(fetch && { [oauth.customFetch]: async (url, init) => fetch(url, init) }),
  };
  return { who: [server, client, clientSecret ? withSecret(clientSecret) : oauth.None()] as const, options };
}

/** @internal Asks for tokens with a grant of any type. */
export function requestTokens(registration: Registration, access: Access, grant: string, fields: Record<string, string>) {
  return explained(access.signal, async () => {
    const { who, options } = prepare(registration, access);
    const { resource } = registration.parameters;
    const response = await oauth.genericTokenEndpointRequest(...who, grant, { ...(resource && { resource }), ...fields }, options);
    return oauth.processGenericTokenEndpointResponse(who[0], who[1], await withoutIdToken(response));
  });
}

/** Only the access token is used, and a card's flow does not name the issuer that an ID token is checked against. */
async function withoutIdToken(response: Response): Promise<Response> {
  const json = response.ok && (await response.clone().json().catch(() => undefined));
  return json ? Response.json({ ...json, id_token: undefined }) : response;
}

/** @internal Turns the library's failures into an `A2AError`, whose `details` have the OAuth error's name. */
export async function explained<T>(signal: AbortSignal | undefined, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof A2AError) throw cause;
    const { name, message, status } = cause as Error & { status?: number };
    const refusal = refusalIn(cause);
    if (refusal) {
      const { error = "invalid_client", error_description: description } = refusal;
      const reason = description ? `${description} (${error})` : error;
      throw new A2AError("UNAUTHENTICATED", `The provider refused: ${reason}`, { status, details: [{ error }] });
    }
    if (name === "TimeoutError") throw new A2AError("TIMEOUT", `The provider did not answer in ${WAIT_MS} ms`);
    // The library's errors can hold the reply, and so a token: only their text is passed on.
    if (name === "TypeError") throw new A2AError("NETWORK", `The provider could not be reached: ${message}`);
    throw new A2AError("UNAUTHENTICATED", `The provider's answer cannot be used: ${message}`);
  }
}

function refusalIn(cause: unknown): { error?: string; error_description?: string } | undefined {
  if (cause instanceof oauth.WWWAuthenticateChallengeError) return cause.cause[0]?.parameters;
  return cause instanceof oauth.ResponseBodyError || cause instanceof oauth.AuthorizationResponseError ? cause : undefined;
}
