import type { AgentCard, OAuthFlow, SecurityScheme } from "../model.js";

/** An OAuth flow that this package can run. */
export type Flow = "authorizationCode" | "clientCredentials" | "deviceCode";

const FLOWS: Flow[] = ["authorizationCode", "clientCredentials", "deviceCode"];

/** One of a card's OAuth or OpenID Connect schemes. */
export interface Offer {
  scheme: string;
  /** With a discovery document, the provider decides, and all are listed. */
  flows: Flow[];
  /** The origins that the card names for it. Show them to the user before passing them as `provider`. */
  origins: string[];
  /** Those of the card's first requirement that has this scheme. */
  scopes: string[];
}

/** The ways to sign in by OAuth that a card offers. */
export function offersOf(card: AgentCard): Offer[] {
  return Object.entries(card.securitySchemes ?? {}).flatMap(([scheme, definition]) => {
    const { metadata, endpoints } = addressesOf(definition);
    const flows = FLOWS.filter((flow) => metadata || definition.oauth2SecurityScheme?.flows?.[flow]);
    const urls = metadata ? [metadata] : Object.values(endpoints);
    const origins = urls.flatMap((url) => (url && URL.canParse(url) ? new URL(url).origin : []));
    const scopes = card.securityRequirements?.find(({ schemes }) => schemes[scheme])?.schemes[scheme]?.list ?? [];
    return flows.length > 0 ? { scheme, flows, origins: [...new Set(origins)], scopes } : [];
  });
}

/** @internal */
export function addressesOf(scheme: SecurityScheme | undefined) {
  const { oauth2SecurityScheme: oauth, openIdConnectSecurityScheme: openId } = scheme ?? {};
  const [flow]: (OAuthFlow | undefined)[] = Object.values(oauth?.flows ?? {});
  const { authorizationUrl, deviceAuthorizationUrl, tokenUrl, refreshUrl } = flow ?? {};
  return {
    metadata: openId?.openIdConnectUrl ?? oauth?.oauth2MetadataUrl,
    endpoints: { authorizationUrl, deviceAuthorizationUrl, tokenUrl, refreshUrl },
  };
}
