import { connect } from "a2a-edge";

/**
 * A way to the agent at `address` that a test can break. While `down`, requests fail. While `deaf`, a
 * message arrives and its reply is held back until `hear()`. `sent` has each message that arrived.
 */
export function agentNetwork(address, options = {}) {
  let connections = new AbortController();
  let heard = Promise.withResolvers();
  const network = {
    down: false,
    deaf: false,
    sent: [],
    connect: () => connect(address, { fetch: pass, retries: 0, ...options }),
    hear() {
      network.deaf = false;
      heard.resolve();
      heard = Promise.withResolvers();
    },
    /** Cuts what is open, and refuses the rest. */
    cut() {
      network.down = true;
      connections.abort(new TypeError("cut"));
      connections = new AbortController();
    },
  };
  async function pass(url, init) {
    if (network.down) throw new TypeError("down");
    const signal = AbortSignal.any([init.signal, connections.signal]);
    const message = init.body && JSON.parse(await new Response(init.body).text()).params?.message;
    const response = await fetch(url, { ...init, signal });
    if (!message) return response;
    network.sent.push(message);
    if (network.deaf) await Promise.race([heard.promise, new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)))]);
    return response;
  }
  return network;
}

/** Web Storage with room for `quota` characters. */
export function memoryStorage(quota = 5 * 2 ** 20) {
  const items = new Map();
  return {
    items,
    quota,
    getItem: (key) => items.get(key) ?? null,
    setItem(key, value) {
      if (value.length > this.quota) throw new DOMException("The quota is exceeded", "QuotaExceededError");
      items.set(key, value);
    },
  };
}

export const throughJson = (value) => JSON.parse(JSON.stringify(value));
