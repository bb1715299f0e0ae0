import { connect, type Agent, type AgentInterface, type ConnectOptions } from "a2a-edge";
import { grpcWeb } from "a2a-edge/grpc-web";
import { foreignOrigin } from "../../address";
import { asFailure, type Failure } from "../../controls/Problem";
import { optionsFor, type Credential, type Slot } from "../../sign-in/credential";
import type { WireLog } from "../../wire/log";
import { findCard, UnusableCard } from "./discovery";

/** What the page's query asks for. */
export interface Target {
  address: string;
  binding: string | undefined;
  version: string | undefined;
  /** A place in the card's list of interfaces. */
  interfaceIndex: number | undefined;
  /** The URIs of the extensions to activate. */
  extensions: string[];
}

/** How far connecting got. It ends with `agent` or with `failure`. */
export interface Connection {
  /** The card and what is known of it. It makes no calls. */
  found?: Agent;
  /** The JSON of a card with no interface that a browser can call. */
  unusableCard?: Record<string, unknown>;
  /** For each of the card's interfaces, whether the client speaks it. */
  canUse?: boolean[];
  /** The interface that was chosen, as a place in the card's list. */
  inUse?: number;
  /** That interface's origin, if it is not the address's. */
  foreignOrigin?: string | undefined;
  /** Whether the credential may not go there until the user says so. */
  needsTrust?: boolean;
  agent?: Agent;
  failure?: Failure;
  /** What was thrown, for those who retry by its kind. */
  thrown?: unknown;
}

interface Caller {
  credential: Credential | undefined;
  onRenewal: (renewed: Credential) => void;
  log: WireLog;
  signal?: AbortSignal;
}

/** Anything in the address's query may be a key. */
function secretsOf(address: string, credential: Credential | undefined): Slot[] {
  const inAddress = [...new URL(address).searchParams.keys()].map((name): Slot => ({ place: "query", name }));
  return [...(credential?.slots ?? []), { place: "header", name: "Authorization" }, ...inAddress];
}

/** The client's own choice among these interfaces. It makes no request. */
async function chooseAmong(supportedInterfaces: AgentInterface[], { card, cardUrl }: Agent, { binding, version }: Partial<Target> = {}) {
  async function over(binding: unknown) {
    const options = { cardUrl, binding, protocolVersion: version } as ConnectOptions;
    return { chosen: (await connect({ ...card, supportedInterfaces }, options)).interface, options };
  }
  if (binding) return over(/^grpc/i.test(binding) ? grpcWeb : binding);
  return over(undefined).catch(() => over(grpcWeb));
}

/** Fetches the card afresh, and chooses an interface. It never rejects. */
export async function connectTo(target: Target, { credential, onRenewal, log, signal }: Caller): Promise<Connection> {
  const { address, extensions } = target;
  const fetch = log.recorder(secretsOf(address, credential));
  const connection: Connection = {};
  try {
    const caller = { ...optionsFor(credential, onRenewal), fetch, onNotice: log.note };
    const found = (connection.found = await findCard(address, { ...caller, signal }));
    const offered = found.card.supportedInterfaces;
    const alone = await Promise.all(offered.map((each) => chooseAmong([each], found).catch(() => undefined)));
    connection.canUse = alone.map(Boolean);
    const asked = alone[target.interfaceIndex ?? -1];
    const { chosen, options } = asked ?? (await chooseAmong(offered, found, target));
    connection.inUse = asked ? alone.indexOf(asked) : alone.findIndex((each) => JSON.stringify(each?.chosen) === JSON.stringify(chosen));
    const elsewhere = (connection.foreignOrigin = foreignOrigin(chosen.url, address));
    if (credential && elsewhere && elsewhere !== credential.trustedOrigin) {
      connection.needsTrust = true;
      throw new Error(`The card names an endpoint on ${elsewhere}. Your credential goes there only if you allow it.`);
    }
    const agent = await connect({ ...found.card, supportedInterfaces: [chosen] }, { ...caller, ...options, cardUrl: address, extensions });
    return { ...connection, agent };
  } catch (thrown) {
    if (thrown instanceof UnusableCard) connection.unusableCard = thrown.card;
    return { ...connection, failure: asFailure(thrown), thrown };
  }
}
