import type { Operator, OwnerFilter } from "a2a-edge/operator";
import { save } from "../content/download";
import { confirmed } from "../controls/Confirmation";
import { useAction } from "./use-action";
import { describeErasure, describeOwner } from "./wording";

export function CallerActions({ operator, whose }: { operator: Operator; whose: OwnerFilter }) {
  const { run, report } = useAction();
  const name = describeOwner(whose);

  async function exportAll(showWorking: () => void) {
    showWorking();
    const lines = await new Response(await operator.export(whose), { headers: { "Content-Type": "application/jsonl" } }).blob();
    if (lines.size === 0) return `Nothing is stored for ${name}.`;
    save(lines, `${whose.caller ?? "anonymous"}.jsonl`);
    return `Exported ${name}.`;
  }

  async function erase(showWorking: () => void) {
    const loss = `All their tasks${whose.tenant ? "" : ", in every tenant,"} are stopped and deleted. This cannot be undone.`;
    if (!(await confirmed({ title: `Erase ${name}?`, loss, verb: "Erase" }))) return undefined;
    showWorking();
    return describeErasure(whose, await operator.erase(whose));
  }

  return (
    <div class="box stack" role="group" aria-label={`All that is stored for ${name}`}>
      <div class="row wrap">
        <span class="grow owner">
          All that is stored for <strong>{name}</strong>
        </span>
        <button onClick={() => run("Could not export", exportAll)}>Export</button>
        <button class="danger" onClick={() => run("Could not erase", erase)}>
          Erase…
        </button>
      </div>
      {report}
    </div>
  );
}
