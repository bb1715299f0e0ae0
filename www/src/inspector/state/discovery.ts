import { connect, type A2AError, type Agent, type AgentCard, type ConnectOptions, type Fetch } from "a2a-edge";
import { grpcWeb } from "a2a-edge/grpc-web";

export class UnusableCard extends Error {
  constructor(
    readonly card: Record<string, unknown>,
    cause: A2AError,
  ) {
    super(cause.message, { cause });
  }
}

/** Discovery also fetches cards that prove to be another agent's, and then fails in other words. */
const concernsCard = ({ message, field }: A2AError) => message.includes("no usable endpoint") || field === "auth";

/**
 * `connect` gives a card only if it can call the agent as it was asked to. The inspector shows a card
 * regardless, so it keeps what was served, and reads that again with fewer demands.
 */
export async function findCard(address: string, options: ConnectOptions & { fetch: Fetch }): Promise<Agent> {
  let served: { url: string; card: AgentCard & Record<string, unknown> } | undefined;
  const keeping: Fetch = async (url, init) => {
    const response = await options.fetch(url, init);
    const card = response.ok && (await response.clone().json().catch(() => undefined));
    if (card?.name || card?.supportedInterfaces) served = { url: response.url, card };
    return response;
  };
  try {
    return await connect(address, { ...options, fetch: keeping, verify: "optional" });
  } catch (thrown) {
    if (!served || !concernsCard(thrown as A2AError)) throw thrown;
    const { url, card } = served;
    const reading = { cardUrl: url, fetch: options.fetch, verify: "optional" } as const;
    return connect(card, reading)
      .catch(() => connect(card, { ...reading, binding: grpcWeb }))
      .catch(() => Promise.reject(new UnusableCard(card, thrown as A2AError)));
  }
}
