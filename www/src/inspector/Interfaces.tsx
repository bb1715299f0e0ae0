import type { Agent } from "a2a-edge";
import { choose } from "./connection";

const minorVersion = (version: string) => version.split(".").slice(0, 2).join(".") || "1.0";

export function Interfaces({ agent }: { agent: Agent }) {
  return agent.card.supportedInterfaces.map(({ url, protocolBinding: binding, protocolVersion }) => {
    const version = minorVersion(protocolVersion);
    const isChosen = binding === agent.interface.protocolBinding && version === minorVersion(agent.interface.protocolVersion);
    const isSpoken = ["JSONRPC", "HTTP+JSON"].includes(binding) && ["1.0", "0.3"].includes(version);
    return (
      <div class="row">
        <div class="grow">
          {binding} <span class="muted">{protocolVersion}</span>
          <p class="muted">{url}</p>
        </div>
        {isChosen && <span class="badge good">In use</span>}
        {!isChosen && isSpoken && (
          <button class="quiet" aria-label={`Use ${binding} ${version}`} onClick={() => choose({ binding: [binding], version: [version] })}>
            Use
          </button>
        )}
      </div>
    );
  });
}
