import type { AgentExtension } from "a2a-edge";
import { choose } from "../state/page";

/** The card's extensions. A ticked one is activated in every call. */
export function Extensions({ extensions, active }: { extensions: AgentExtension[]; active: string[] }) {
  return extensions.map(({ uri, description, required }) => (
    <label class="row">
      <input
        type="checkbox"
        checked={active.includes(uri)}
        onChange={() => choose({ extension: active.includes(uri) ? active.filter((other) => other !== uri) : [...active, uri] })}
      />
      <span class="grow">
        <code>{uri}</code> {required && <span class="badge caution">Required</span>}
        <span class="muted block">{description}</span>
      </span>
    </label>
  ));
}
