/* global SERVER */
import { connect } from "a2a-edge";
import { hostConversations } from "a2a-edge/extension";

const MOUNTS = new Map([["scripted", "open"], ["keyed", "keyed"]]);

hostConversations({
  limit: 2,
  connect(name, pageOrigin) {
    if (!MOUNTS.has(name)) throw new Error(`No ${name} for ${pageOrigin}`);
    return connect(`${SERVER}/${MOUNTS.get(name)}`, { fetch: (url, init) => fetch(url, { ...init, cache: "no-store" }) });
  },
});
