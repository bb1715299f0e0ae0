// From a card to a provider's endpoints, all of them at origins that the caller chose.
import type { AuthorizationServer } from "oauth4webapi";
import { isPrivate } from "../client/address.js";
import { A2AError, invalid } from "../error.js";
import type { AgentCard } from "../model.js";
import { addressesOf, offersOf, type Flow } from "./offers.js";
import { explained, timeLimit } from "./requests.js";
import type { SessionOptions } from "./session.js";

/** What every way of signing in takes. */
export interface SignInOptions extends SessionOptions {
  /**
   * The origin of the provider that `clientId` is registered with. A card that names another is
   * refused: it could otherwise have secrets and codes sent to its author.
   */
  provider: string | readonly string[];
  clientId: string;
  /** How `clientSecret` is sent. By default in a Basic header, unless the provider's metadata rules that out. */
  clientAuth?: "client_secret_basic" | "client_secret_post" | undefined;
  /** The card's scheme, by name. By default, the first that has the flow. */
  scheme?: string | undefined;
  /** By default, those that the card requires. */
  scopes?: readonly string[] | undefined;
  /** Added to the request, such as `resource`, `audience` or `prompt`. */
  parameters?: Record<string, string> | undefined;
  signal?: AbortSignal | undefined;
}

/** @internal What a flow needs. It is plain JSON, and has no secret. */
export interface Registration {
  server: AuthorizationServer;
  clientId: string;
  clientAuth?: SignInOptions["clientAuth"];
  refreshUrl: string | undefined;
  parameters: Record<string, string>;
}

/** @internal */
export async function register(card: AgentCard, flow: Flow, options: SignInOptions): Promise<Registration> {
  const { clientId, clientAuth, scheme } = options;
  const trusted = [options.provider].flat().map((url) => (URL.canParse(url) ? new URL(url).origin : undefined));
  if (trusted.includes(undefined)) throw invalid("provider", "must be the provider's origin, such as https://login.example");
  if (!clientId) throw invalid("clientId", "is needed");
  if (clientAuth && !/^client_secret_(basic|post)$/.test(clientAuth)) {
    throw invalid("clientAuth", "must be client_secret_basic or client_secret_post");
  }
  const offer = offersOf(card).find((each) => each.flows.includes(flow) && (scheme ?? each.scheme) === each.scheme);
  if (!offer) throw invalid("scheme", `must have the ${flow} flow, and the card has no such scheme`);
  const stranger = offer.origins.find((origin) => !trusted.includes(origin));
  if (stranger) throw invalid("provider", `does not include ${stranger}, which the card names`);

  const definition = card.securitySchemes?.[offer.scheme];
  const { metadata, endpoints } = addressesOf(definition);
  const server = metadata
    ? await discover(secure(metadata, "discovery document"), options)
    : {
        issuer: offer.origins[0] ?? "",
        authorization_endpoint: endpoints.authorizationUrl,
        device_authorization_endpoint: endpoints.deviceAuthorizationUrl,
        token_endpoint: endpoints.tokenUrl,
      };
  const refreshUrl = metadata ? undefined : endpoints.refreshUrl;
  secure(server.token_endpoint, "token endpoint");
  if (refreshUrl) secure(refreshUrl, "refresh endpoint");
  if (flow === "authorizationCode") secure(server.authorization_endpoint, "authorization endpoint");
  if (flow === "deviceCode") secure(server.device_authorization_endpoint, "device authorization endpoint");

  const asksWho = definition?.openIdConnectSecurityScheme && flow !== "clientCredentials";
  const scope = [...new Set([...(asksWho ? ["openid"] : []), ...(options.scopes ?? offer.scopes)])].join(" ");
  return { server, clientId, clientAuth, refreshUrl, parameters: { ...(scope && { scope }), ...options.parameters } };
}

/** @internal */
export function secure(url: string | undefined, what: string): URL {
  if (!url) throw new A2AError("DISCOVERY", `The provider has no ${what}`);
  if (URL.canParse(url) && isPrivate(new URL(url))) return new URL(url);
  throw new A2AError("DISCOVERY", `The provider's ${what} must be an HTTPS address, and ${url} is not`);
}

function discover(url: URL, options: SignInOptions): Promise<AuthorizationServer> {
  const { fetch = globalThis.fetch, signal } = options;
  return explained(signal, async () => {
    const response = await fetch(url.href, { redirect: "manual", signal: timeLimit(signal) });
    const server = await response.json().catch(() => undefined);
    // An issuer's document is at a place that follows from its name, so no other file there can pose as one.
    const bare = (address: unknown) => String(address).replace(/\/\.well-known\/[^/]+/, "").replace(/\/$/, "");
    if (response.ok && bare(server?.issuer) === bare(url.origin + url.pathname)) return server;
    throw new A2AError("DISCOVERY", `${url} is not its issuer's discovery document`, { status: response.status });
  });
}
