import type { AgentCard, SecurityScheme } from "a2a-edge";

export interface Credential {
  header: string;
  value: string;
  /** An endpoint's origin that the user allowed, beside the agent's address. */
  trustedOrigin?: string;
}

export interface Method {
  label: string;
  secretLabel: string;
  needsUser?: boolean;
  credential: (secret: string, user: string) => Credential;
}

const bearer = (label: string): Method => ({
  label,
  secretLabel: "Token",
  credential: (token) => ({ header: "Authorization", value: `Bearer ${token.trim()}` }),
});

const basic: Method = {
  label: "User name and password",
  secretLabel: "Password",
  needsUser: true,
  credential: (password, user) => ({
    header: "Authorization",
    value: `Basic ${new TextEncoder().encode(`${user}:${password}`).toBase64()}`,
  }),
};

function methodFor(scheme: SecurityScheme): Method | undefined {
  const { apiKeySecurityScheme: key, httpAuthSecurityScheme: http } = scheme;
  if (key?.location === "header") {
    return { label: `API key in ${key.name}`, secretLabel: "Key", credential: (value) => ({ header: key.name, value }) };
  }
  if (scheme.oauth2SecurityScheme || scheme.openIdConnectSecurityScheme) return bearer("OAuth access token, pasted");
  if (http?.scheme.toLowerCase() === "basic") return basic;
  return http?.scheme.toLowerCase() === "bearer" ? bearer("Bearer token") : undefined;
}

/** The card's schemes as forms, and the names of those that have none. A card may itself need a token. */
export function methodsOf(card: AgentCard | undefined) {
  const schemes = Object.entries(card?.securitySchemes ?? {});
  const methods = schemes.flatMap(([, scheme]) => methodFor(scheme) ?? []);
  return {
    methods: methods.length > 0 ? methods : [bearer("Bearer token"), basic],
    unsupported: schemes.filter(([, scheme]) => !methodFor(scheme)).map(([name]) => name),
  };
}

/** The options of `connect` that apply a credential. */
export function optionsFor(credential: Credential | undefined) {
  if (!credential) return {};
  const { header, value, trustedOrigin } = credential;
  return { headers: { [header]: value }, trustedOrigins: trustedOrigin ? [trustedOrigin] : [] };
}
