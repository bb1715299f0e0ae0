// A real OpenID provider on a free 127.0.0.1 port, which gives JWT access tokens for the agents.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";

export const AUDIENCE = "https://agent.example";
/** A confidential client, for client credentials. */
export const SERVICE = { id: "service", secret: "service-secret" };
/** A public client, for the authorization code flow with PKCE and for the device code flow. */
export const APP = { id: "app" };
const SCOPES = ["a2a", "book"];

export async function makeKey(alg, kid = crypto.randomUUID()) {
  const { privateKey } = await generateKeyPair(alg, { extractable: true });
  return { ...(await exportJWK(privateKey)), alg, kid };
}

/**
 * Its pages take any login and password: fill `[name=login]` and `[name=password]`, submit, then
 * submit the consent page. The login becomes the token's `sub`.
 *
 * `redirectUris` are those of `APP`; on 127.0.0.1, any port matches. `requests` lists the paths asked for.
 * With `tls`, a key and its certificate, it serves HTTPS.
 */
export async function startProvider({ redirectUris = ["http://127.0.0.1/callback"], tokenSeconds = 600, tls } = {}) {
  let handle;
  const requests = [];
  const server = (tls ? https : http).createServer({ ...tls }, (request, response) => {
    requests.push(request.url.split("?")[0]);
    handle(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const provider = {
    issuer: `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}`,
    requests,
    /** Replaces the private keys. The first signs, and the provider needs an RSA key among them. */
    useKeys(keys) {
      provider.keys = keys;
      handle = new Provider(provider.issuer, configuration(keys, redirectUris, tokenSeconds)).callback();
    },
    /** An access token by client credentials. */
    async token({ scope = "a2a", resource = AUDIENCE } = {}) {
      const response = await fetch(`${provider.issuer}/token`, {
        method: "POST",
        headers: { Authorization: `Basic ${btoa(`${SERVICE.id}:${SERVICE.secret}`)}` },
        body: new URLSearchParams({ grant_type: "client_credentials", scope, resource }),
      });
      if (!response.ok) throw new Error(`No token: ${await response.text()}`);
      return (await response.json()).access_token;
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
  provider.useKeys(await Promise.all(["RS256", "ES256", "EdDSA"].map((alg) => makeKey(alg))));
  return provider;
}

function configuration(keys, redirectUris, tokenSeconds) {
  const [{ alg, kid }] = keys;
  const hour = 3600;
  return {
    jwks: { keys },
    cookies: { keys: ["for tests only"] },
    scopes: ["openid", "offline_access", ...SCOPES],
    clients: [
      {
        client_id: SERVICE.id,
        client_secret: SERVICE.secret,
        grant_types: ["client_credentials"],
        response_types: [],
      },
      {
        client_id: APP.id,
        // A native client may return to any port of 127.0.0.1, but only over HTTP.
        application_type: redirectUris[0].startsWith("https:") ? "web" : "native",
        token_endpoint_auth_method: "none",
        grant_types: ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
        redirect_uris: redirectUris,
      },
    ],
    clientBasedCORS: () => true,
    issueRefreshToken: (_, client) => client.grantTypeAllowed("refresh_token"),
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: {
      AccessToken: tokenSeconds,
      ClientCredentials: tokenSeconds,
      ...{ DeviceCode: hour, Grant: hour, IdToken: hour, Interaction: hour, RefreshToken: hour, Session: hour },
    },
    features: {
      clientCredentials: { enabled: true },
      deviceFlow: { enabled: true },
      resourceIndicators: {
        defaultResource: () => AUDIENCE,
        useGrantedResource: () => true,
        getResourceServerInfo: (_, audience) => ({
          audience,
          scope: SCOPES.join(" "),
          accessTokenFormat: "jwt",
          jwt: { sign: { alg, kid } },
        }),
      },
    },
  };
}
