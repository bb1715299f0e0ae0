import type { AgentInterface } from "a2a-edge";
import type { Connection } from "../state/connection";
import { choose } from "../state/page";

export function Interfaces({ interfaces, connection: { canUse, inUse } }: { interfaces: AgentInterface[]; connection: Connection }) {
  return (
    <div class="stack" role="radiogroup" aria-label="Interface in use">
      {interfaces.map(({ url, protocolBinding, protocolVersion, tenant }, index) => (
        <label class="row">
          <input
            type="radio"
            name="interface"
            checked={index === inUse}
            disabled={!canUse?.[index]}
            onChange={() => choose({ binding: [], version: [], interface: [String(index + 1)] })}
          />
          <span class="grow">
            {protocolBinding} <span class="muted">{tenant ? `${protocolVersion}, tenant ${tenant}` : protocolVersion}</span>
            <span class="muted block">{url}</span>
          </span>
          {index === inUse && <span class="badge good">In use</span>}
        </label>
      ))}
    </div>
  );
}
