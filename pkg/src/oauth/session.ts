import type { TokenEndpointResponse } from "oauth4webapi";
import { A2AError, invalid } from "../error.js";
import type { Fetch, TokenSource } from "../client/settings.js";
import type { Registration } from "./provider.js";
import { requestTokens } from "./requests.js";

/** A token is renewed this long before it expires, or half-way if its life is short. */
const EARLY_MS = 30_000;

/** How a session renews its token. */
export interface SessionOptions {
  /** For a confidential client. Never put one in a page or an extension. */
  clientSecret?: string | undefined;
  /** Makes the requests to the provider. */
  fetch?: Fetch | undefined;
  /** Told of each renewal. A provider may replace the refresh token, so store this in place of the last. */
  onRenewal?: ((saved: SavedSession) => void) | undefined;
}

/** Plain JSON, to be stored as a secret. It has the tokens, and not the client's secret. */
export interface SavedSession {
  version: 1;
  accessToken: string;
  refreshToken?: string | undefined;
  /** When the access token is renewed, in milliseconds since the epoch. */
  renewAt?: number | undefined;
  /** @internal */
  registration: Registration;
  /** @internal Whether the client signed in as itself, and so can again. */
  isClient?: boolean | undefined;
}

/** A sign-in that renews itself. Give it to `connect` as `auth`. */
export class Session {
  #saved: SavedSession;
  #options: SessionOptions;
  #renewing: Promise<void> | undefined;

  /** Takes up what `save` gave. */
  constructor(saved: SavedSession, options: SessionOptions = {}) {
    if (saved?.version !== 1 || !saved.registration) throw invalid("saved", "is not a session in version 1 of the saved format");
    this.#saved = saved;
    this.#options = options;
  }

  /** A valid access token. Calls that need a new one at the same time share one request for it. */
  readonly bearer: TokenSource = async ({ refused }) => {
    const { accessToken, refreshToken, isClient, renewAt = Infinity } = this.#saved;
    if ((refreshToken || isClient) && (refused === accessToken || Date.now() >= renewAt)) {
      this.#renewing ??= this.#renew().finally(() => (this.#renewing = undefined));
    }
    await this.#renewing;
    return this.#saved.accessToken;
  };

  /** The session as plain data. It holds tokens, so store it as a secret. */
  save(): SavedSession {
    return this.#saved;
  }

  /** No caller's signal stops this: others wait for it, and its answer may hold the only good refresh token. */
  async #renew(): Promise<void> {
    const { registration, refreshToken, isClient } = this.#saved;
    const { clientSecret, fetch, onRenewal } = this.#options;
    const { server, refreshUrl = server.token_endpoint, parameters } = registration;
    const refresher = { ...registration, server: { ...server, token_endpoint: refreshUrl } };
    const tokens = await (isClient
      ? requestTokens(registration, { clientSecret, fetch }, "client_credentials", parameters)
      : requestTokens(refresher, { clientSecret, fetch }, "refresh_token", { refresh_token: refreshToken ?? "" })
    ).catch((error: A2AError) => {
      throw error.code === "UNAUTHENTICATED" ? new A2AError(error.code, `Sign in again. ${error.message}`, error) : error;
    });
    const renewed = toSaved(registration, tokens);
    this.#saved = { ...renewed, isClient, refreshToken: renewed.refreshToken ?? refreshToken };
    onRenewal?.(this.#saved);
  }
}

/** @internal */
export function toSaved(registration: Registration, tokens: TokenEndpointResponse): SavedSession {
  const life = tokens.expires_in === undefined ? undefined : tokens.expires_in * 1000;
  return {
    version: 1,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    renewAt: life === undefined ? undefined : Date.now() + life - Math.min(EARLY_MS, life / 2),
    registration,
  };
}
