import type { AgentExtension, Message, Metadata } from "../model.js";
import type { Card } from "./definition.js";

/** The settings that decide who may do what. Each is both published in the card and enforced. */
export interface Access<Env> {
  /** One way in, or several of which a caller must meet any one. Without it, anyone may call. */
  auth?: Auth<Env> | readonly Auth<Env>[] | undefined;
  /**
   * Says which skill a message uses, by its id, so that only that skill's scopes are required.
   * `undefined` requires none. If it throws, the message is refused.
   */
  skillOf?(message: Message): string | undefined;
  /** Answers GetExtendedAgentCard. If it throws, the caller gets the public card. */
  extendedCard?(identity: Identity & Required<Grants>): Card;
  /** The protocol extensions that callers can activate with the header `A2A-Extensions`. */
  extensions?: readonly AgentExtension[] | undefined;
  /**
   * How fast each caller may make calls of any kind or send messages, and how fast one address may
   * present wrong credentials. Every limit must hold.
   */
  rateLimits?: readonly (({ calls: number } | { messages: number } | { failedAuthentications: number }) & { periodMs: number })[] | undefined;
  /** Signs cards that are asked for at these hosts, with the private JSON Web Key in each secret. */
  signCard?: { hosts: readonly string[]; secrets: readonly string[] } | undefined;
  /** The name of the secret, of 32 random characters or more, that seals approval handles. */
  approvalSecret?: string | undefined;
  /** Whether each request and change of state is logged. By default, only with `auth`. */
  auditLog?: boolean | undefined;
}

/** One way in. `{ anonymous: true }` also lets in callers who present no credential. */
export type Auth<Env = unknown> = Scheme<Env> | { anonymous: true };

type Scheme<Env> = (
  | {
      /** Each caller's name, with the name of the secret that holds their key or password. */
      keys: Record<string, string | (Grants & { secrets: readonly string[] })>;
      in?: Place;
    }
  | { jwt: Jwt }
  | {
      /** Mutual TLS, by distinguished names. Without `subjects`, any from the issuer is let in. */
      certificates: { issuer: string; subjects?: Record<string, Identity & { name: string }> };
    }
  | {
      /** Says whose a credential is. `undefined` refuses it with 401, and throwing with 503. */
      custom(credential: Credential<Env>): Identity | undefined | Promise<Identity | undefined>;
      in?: Place;
    }
) & {
  /** Required of the credential on every call. */
  scopes?: readonly string[];
  /** The scheme's name in the card. */
  name?: string;
  /** Must be met as well. The first scheme says who the caller is. */
  and?: Scheme<Env>;
};

/** Where a request carries a credential. By default, `Authorization: Bearer`. */
export type Place = "bearer" | "basic" | { header: string } | { query: string } | { cookie: string };

/** Access tokens from one provider. The caller is the issuer with the token's `sub`. */
export interface Jwt {
  issuer: string;
  /** Choose one that is this agent's alone, and no client's id. */
  audience: string;
  /** Where the keys are, for a provider that has no discovery document. */
  keySet?: string;
  algorithms?: readonly ("RS256" | "ES256" | "EdDSA")[];
  /** The claim that holds the caller's tenants. A token without it is refused. */
  tenantClaim?: string;
  /** An OAuth flow for the card. Without one, the card names the OpenID Connect discovery document. */
  flow?:
    | { authorizationCode: { authorizationUrl: string; tokenUrl: string } }
    | { clientCredentials: { tokenUrl: string } }
    | { deviceCode: { deviceAuthorizationUrl: string; tokenUrl: string } };
}

/** What a custom authenticator is asked about. */
export interface Credential<Env = unknown> {
  /** What was presented. Never empty. */
  value: string;
  method: string;
  url: string;
  headers: Headers;
  env: Env;
}

/** Who is calling. Each caller's tasks are stored apart. Two issuers can give the same name. */
export interface Caller {
  /** Unset when anonymous. */
  name?: string | undefined;
  /** Who vouches for the name. Unset for a name that the operator gave. */
  issuer?: string | undefined;
}

/** What a credential allows. */
export interface Grants {
  scopes?: readonly string[];
  /** With one, a call need not name it. */
  tenants?: readonly string[];
  /** Facts for the agent to read. They are stored beside each message, so hold no secret. */
  claims?: Metadata;
}

export interface Identity extends Caller, Grants {}
