import * as engine from "../../generated/worker/engine.js";
import { MountedAgent } from "../agent.js";
import type { AgentDefinition, Card } from "../definition.js";
import { mountedAgents } from "../mounted.js";
import { newContext } from "./vitest.js";

/** An agent that stands in for another: its `run`, or a whole definition, in which the card is optional. */
export type MockAgent<Env = unknown> =
  | AgentDefinition<Env>["run"]
  | (Omit<AgentDefinition<Env>, "card" | "id"> & { card?: Card | undefined });

interface Mock {
  /** Unset for one behind a service binding. */
  readonly address: URL | undefined;
  readonly name: string;
  readonly mounted: MountedAgent;
}

const CARD = "/.well-known/agent-card.json";

/** Mock agents run on the real engine, beside the Worker's own, and so keep to the protocol. */
export class Mocks {
  readonly #mocks: Mock[];
  readonly #env: () => unknown;

  constructor(agents: Record<string, MockAgent<never>>, env: () => unknown) {
    this.#env = env;
    this.#mocks = Object.entries(agents).map(([name, agent], index) => {
      const address = /^\w+$/.test(name) ? undefined : URL.parse(name);
      if (address === null || address?.origin === "null") {
        throw new TypeError(`agents: "${name}" is neither a URL, such as https://hotels.example, nor the name of a service binding`);
      }
      const { card = { name: address?.hostname ?? name, description: "A mock" }, ...rest } =
        typeof agent === "function" ? { run: agent, card: undefined } : agent;
      const definition = { shareAnonymousTasks: rest.auth === undefined, ...rest, card };
      return { address, name, mounted: new MountedAgent(`/a2a-edge-mock-${index}`, `a2a-edge-mock-${index}`, definition) };
    });
  }

  /** Starts a new engine with the mocks in it, and gives the function that takes them out. */
  mount(): () => void {
    const agents = mountedAgents();
    if (!agents) throw new TypeError("simulate needs a Worker that calls defineAgent");
    const own = agents.length;
    const unmount = () => {
      agents.length = own;
      engine.__wbg_reset_state();
    };
    agents.push(...this.#mocks.map(({ mounted }) => mounted));
    engine.__wbg_reset_state();
    const problem = engine.settingsProblem();
    if (!problem) return unmount;
    unmount();
    throw new TypeError(problem);
  }

  services(): Record<string, { fetch: typeof fetch }> {
    const bound = this.#mocks.filter(({ address }) => !address);
    return Object.fromEntries(bound.map((mock) => [mock.name, { fetch: (...given) => this.#serve(mock, new Request(...given)) }]));
  }

  /** `undefined` if the request is for no mock. */
  answer(request: Request): Promise<Response> | undefined {
    const { origin, pathname } = new URL(request.url);
    const isUnder = (path: string) => `${pathname}/`.startsWith(path.replace(/\/?$/, "/"));
    const here = this.#mocks.flatMap((mock) => (mock.address?.origin === origin ? { mock, path: mock.address.pathname } : []));
    const found =
      here.find(({ mock }) => isUnder(mock.mounted.path)) ??
      here.sort((one, other) => other.path.length - one.path.length).find(({ path }) => isUnder(path) && pathname.endsWith(".json"));
    return found && this.#serve(found.mock, request);
  }

  /** Its card is wherever it is asked for, and sends all other calls to its own path. */
  async #serve({ mounted }: Mock, request: Request): Promise<Response> {
    const url = new URL(request.url);
    if (!url.pathname.startsWith(`${mounted.path}/`)) url.pathname = mounted.path + CARD;
    mounted.env = this.#env();
    return engine.serve(new Request(url, request), mounted.env, newContext());
  }
}
