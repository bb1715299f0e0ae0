import { useMemo } from "preact/hooks";
import { Disclosure } from "../controls/Disclosure";
import { graphOf } from "./graph/analysis";
import { DependencyGraph } from "./graph/DependencyGraph";
import { JsonText } from "./Json";

const MOST_LINES_UNFOLDED = 24;

/** A data part. Long JSON is folded, and the project analyst's is drawn too. */
export function Data({ value }: { value: unknown }) {
  const { json, lines, graph } = useMemo(() => {
    const json = JSON.stringify(value, null, 2);
    return { json, lines: json.split("\n").length, graph: graphOf(value) };
  }, [value]);
  if (!graph && lines <= MOST_LINES_UNFOLDED) return <JsonText json={json} />;
  return (
    <div>
      {graph && <DependencyGraph graph={graph} />}
      <Disclosure summary={`JSON, ${lines.toLocaleString()} lines`}>
        <JsonText json={json} />
      </Disclosure>
    </div>
  );
}
