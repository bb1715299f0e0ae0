/* global AGENT_ADDRESS */
import { connect } from "a2a-edge";
import { hostConversations } from "a2a-edge/extension";

hostConversations({
  limit: 2,
  connect(name, pageOrigin) {
    if (name !== "scripted") throw new Error(`No ${name} for ${pageOrigin}`);
    return connect(AGENT_ADDRESS);
  },
});
