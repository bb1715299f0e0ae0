// The mounts of tests/scripted/src/trust.rs, so that tests/trust can run against these too.
import { Failure, Outcome, type AgentDefinition, type Auth, type Card, type Credential, type Jwt, type Place } from "a2a-edge/worker";
import { probe, type Env } from "./probe.js";
import { command } from "./scripted.js";

const HOUR = 3_600_000;
const AUTHORITY = "CN=Test CA";

type Settings = Partial<AgentDefinition<Env>>;

const card = {
  name: "Témoin 证人",
  description: "Says who is calling",
  skills: [
    { id: "chat", name: "Chat", description: "Talks", tags: [] },
    { id: "book", name: "Book", description: "Spends money", scopes: ["book"] },
  ],
} satisfies Card;

/** The probe, with commands that show what an agent knows of its caller. */
const witness: AgentDefinition<Env> = {
  card,
  webhooks: { trust: ["127.0.0.1"] },
  skillOf: ({ metadata }) => metadata?.skill as string | undefined,
  resumable: (message) => command(message)[0] === "whoami-later" || probe.resumable(message),

  async run(turn) {
    const [name, rest] = command(turn.message);
    if (name === "approve" && turn.resumedWith === undefined) {
      return Outcome.awaitAuth(`/approve?handle=${turn.approvalHandle(Number(rest))}`);
    }
    if (name === "whoami-later") await turn.durableSleep("nap", 1000);
    else if (name !== "whoami" && name !== "approve") return probe.run(turn);
    const { caller, tenant = null, scopes, claims, extensions, traceparent = null, resumedWith = null } = turn;
    const who = { name: caller.name ?? null, issuer: caller.issuer ?? null };
    await turn.artifact("caller").write({ data: { ...who, tenant, scopes, claims, extensions, traceparent, resumedWith } });
  },
};

const extendedCard: Settings["extendedCard"] = ({ name = "", scopes }) => {
  const audit = { id: "audit", name: "Audit", description: "Shown to auditors", inputModes: ["text/csv"] };
  return { ...card, version: name, skills: [...card.skills, ...(scopes.includes("audit") ? [audit] : [])] };
};

/** Alice has every scope, and Bob none. */
const aliceAndBob = (place: Place) => ({
  keys: { alice: { secrets: ["ALICE_KEY"], scopes: ["book", "audit"] }, bob: "BOB_KEY" },
  in: place,
});
const inHeader = aliceAndBob({ header: "X-API-Key" });
const openToAll: Auth[] = [inHeader, { anonymous: true }];

/** A session is `<name>.<ALICE_KEY>`. */
function session({ value, method, env }: Credential<Env>) {
  const [name, proof] = value.split(".");
  if (name === "crash") throw new Error("the session store is down");
  if (name === "unset") throw new Failure("Run wrangler secret put UNSET_KEY");
  return proof === env.ALICE_KEY ? { issuer: "sessions", name, claims: { method } } : undefined;
}

const keys: Record<string, Settings> = {
  header: { auth: inHeader },
  query: { auth: aliceAndBob({ query: "key" }) },
  basic: { auth: aliceAndBob("basic") },
  cookie: { auth: aliceAndBob({ cookie: "key" }), origins: ["https://app.example"] },
  rotating: { auth: { keys: { carol: { secrets: ["CAROL_KEY", "CAROL_NEXT_KEY"] } } } },
  certificate: { auth: { certificates: { issuer: AUTHORITY } } },
  custom: { auth: { custom: session, in: { header: "X-Session" } } },
  combined: {
    auth: [
      { ...inHeader, and: { certificates: { issuer: AUTHORITY, subjects: { "CN=gateway": { name: "gateway" } } } } },
      aliceAndBob("basic"),
    ],
  },
  tenants: {
    auth: {
      keys: {
        alice: { secrets: ["ALICE_KEY"], tenants: ["acme", "globex"] },
        bob: { secrets: ["BOB_KEY"], tenants: ["acme"] },
      },
    },
    extendedCard,
    approvalSecret: "APPROVAL_SECRET",
  },
};

function tokens(issuer: string): Record<string, Settings> {
  const jwt = (more?: Partial<Jwt>) => ({ jwt: { issuer, audience: "https://agent.example", ...more } });
  const scoped = (more?: Partial<Jwt>) => ({ ...jwt(more), scopes: ["a2a"] });
  const tokenUrl = `${issuer}/token`;
  return {
    oidc: { auth: scoped() },
    code: { auth: scoped({ flow: { authorizationCode: { authorizationUrl: `${issuer}/auth`, tokenUrl } } }) },
    client: { auth: scoped({ flow: { clientCredentials: { tokenUrl } } }) },
    device: { auth: scoped({ flow: { deviceCode: { deviceAuthorizationUrl: `${issuer}/device/auth`, tokenUrl } } }) },
    organisations: { auth: jwt({ tenantClaim: "org" }) },
    mixed: { auth: [scoped({ keySet: `${issuer}/jwks`, algorithms: ["ES256"] }), { keys: { alice: "ALICE_KEY" } }] },
  };
}

const hosts = ["127.0.0.1", "https://agent.example/"];
const optional = { uri: "urn:test:optional:v1", params: { größe: 1.5, "😀": 1e21, "\ufb33": "\u0007", none: [], blank: "" } };

const features: Record<string, Settings> = {
  unsorted: { auth: inHeader, skillOf: undefined },
  optional: { auth: openToAll, extendedCard },
  signed: { auth: inHeader, extensions: [optional], extendedCard, signCard: { hosts, secrets: ["CARD_KEY"] } },
  resigned: { signCard: { hosts, secrets: ["CARD_KEY", "CARD_NEXT_KEY"] } },
  extensions: {
    extensions: [optional, { uri: "urn:test:required:v1", description: "Needed", required: true }],
    extendedCard: () => card,
  },
  limited: {
    auth: openToAll,
    rateLimits: [{ messages: 3, periodMs: HOUR }, { calls: 10, periodMs: HOUR }],
    shards: [{ caller: { name: "alice" }, count: 4 }],
  },
  brisk: { rateLimits: [{ calls: 1, periodMs: 1000 }] },
  approving: { approvalSecret: "APPROVAL_SECRET" },
};

export function trustMounts(issuer: string) {
  const mounts = Object.entries({ ...keys, ...tokens(issuer), ...features });
  return Object.fromEntries(mounts.map(([id, settings]) => [`/trust/${id}`, { ...witness, ...settings, id: `trust-${id}` }]));
}
