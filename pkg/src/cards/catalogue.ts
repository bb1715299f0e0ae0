import { connect, type AgentAddress } from "../client/connect.js";
import { A2AError } from "../error.js";
import { toFile } from "../content/file.js";
import type { AgentCard, AgentSkill } from "../model.js";
import type { ConnectOptions } from "../client/settings.js";

/** As many as a browser or a Worker would run at once. */
const AT_ONCE = 6;

/** One skill must meet every member that is set. Letter case does not count. */
export interface SkillQuery {
  /** The skill's id or name. */
  skill?: string | undefined;
  tag?: string | undefined;
  /** A media type that the skill takes. Either side may have a wildcard, like `image/*`. */
  inputMode?: string | undefined;
  /** A media type that the skill gives. */
  outputMode?: string | undefined;
}

/** There is no `auth`: the agents of a catalogue should not share a credential. */
export interface FindOptions
  extends SkillQuery,
    Pick<ConnectOptions, "fetch" | "signal" | "timeoutMs"> {
  /** Told of each entry that is left out because it cannot be reached or used. */
  onSkip?: ((address: AgentAddress, error: A2AError) => void) | undefined;
}

/** An agent that `findAgents` found. */
export interface AgentMatch {
  /** The entry, to pass to `connect`. */
  address: AgentAddress;
  /** In 1.0 form. */
  card: AgentCard;
  /** The skills that matched. */
  skills: AgentSkill[];
}

/**
 * Searches a list of addresses and cards, keeping its order. A URL in place of the list names a
 * catalogue: JSON that is such a list, or that has one under `agents`.
 */
export async function findAgents(
  catalogue: string | URL | readonly AgentAddress[],
  options: FindOptions = {},
): Promise<AgentMatch[]> {
  const { fetch, signal, timeoutMs, onSkip } = options;
  const addresses = Array.isArray(catalogue) ? catalogue : await download(String(catalogue), options);
  const matches: AgentMatch[][] = [];
  const queue = addresses.entries();
  const work = async () => {
    for (const [index, address] of queue) {
      try {
        const { card } = await connect(address, { fetch, signal, timeoutMs });
        const skills = card.skills.filter((skill) => meets(card, skill, options));
        const cardMeets = card.skills.length === 0 && meets(card, undefined, options);
        if (skills.length > 0 || cardMeets) matches[index] = [{ address, card, skills }];
      } catch (error) {
        if (!(error instanceof A2AError) || error.code === "WASM_UNAVAILABLE") throw error;
        onSkip?.(address, error);
      }
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return matches.flat();
}

async function download(url: string, options: FindOptions): Promise<AgentAddress[]> {
  const { fetch, signal, timeoutMs = 30_000 } = options;
  const limit = AbortSignal.timeout(Math.min(timeoutMs, 2 ** 31 - 1));
  const file = await toFile({ url }, { fetch, signal: AbortSignal.any([limit, signal ?? []].flat()) })
    .catch((error: unknown) => {
      throw error === limit.reason ? new A2AError("TIMEOUT", `No catalogue in ${timeoutMs} ms`) : error;
    });
  const json = await new Response(file).json().catch(() => undefined);
  const entries = json?.agents ?? json;
  if (Array.isArray(entries)) return entries;
  throw new A2AError("DISCOVERY", `${url} is not a JSON list of agents' addresses or cards`);
}

function meets(card: AgentCard, skill: AgentSkill | undefined, query: SkillQuery): boolean {
  const has = (wanted: string | undefined, offers: string[], matches: typeof sameText) =>
    wanted === undefined || offers.some((offer) => matches(offer, wanted));
  return (
    has(query.skill, skill ? [skill.id, skill.name] : [], sameText) &&
    has(query.tag, skill?.tags ?? [], sameText) &&
    has(query.inputMode, skill?.inputModes ?? card.defaultInputModes, overlap) &&
    has(query.outputMode, skill?.outputModes ?? card.defaultOutputModes, overlap)
  );
}

function sameText(left: string, right: string): boolean {
  return left.toLowerCase() === right.toLowerCase();
}

/** Many cards write `text` for `text/*`. */
function overlap(left: string, right: string): boolean {
  const halves = (mediaType: string) => mediaType.replace(/;.*/, "").trim().split("/");
  const theirs = halves(right);
  return halves(left).every((half, index) => {
    const other = theirs[index] ?? "*";
    return half === "*" || other === "*" || sameText(half, other);
  });
}
