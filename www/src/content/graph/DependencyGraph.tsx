import { useMemo, useState } from "preact/hooks";
import type { Graph, Package } from "./analysis";
import { layOut } from "./layout";

function described({ name, needs }: Package): string {
  return needs.size > 0 ? `${name} depends on ${[...needs.keys()].map((other) => other.name).join(", ")}` : name;
}

export function DependencyGraph({ graph: { packages, leftOut } }: { graph: Graph }) {
  const { width, height, boxes, arrows } = useMemo(() => layOut(packages), [packages]);
  const [pointedAt, pointAt] = useState<Package>();
  return (
    <figure class="graph">
      <div tabIndex={0} role="group" aria-label="Dependency graph">
        <svg width={width} height={height} role="list">
          {arrows.map(({ from, to, isDev, path }) => (
            <path d={path} data-dev={isDev} data-lit={from === pointedAt || to === pointedAt} />
          ))}
          {boxes.map(({ of, label, ...box }) => (
            <g role="listitem" data-outside={of.isOutside} onPointerEnter={() => pointAt(of)} onPointerLeave={() => pointAt(undefined)}>
              <title>{described(of)}</title>
              <rect {...box} rx="6" />
              <text x={box.x + box.width / 2} y={box.y + box.height / 2}>
                {label}
              </text>
            </g>
          ))}
        </svg>
      </div>
      <figcaption class="muted">
        An arrow points to a dependency. {arrows.some(({ isDev }) => isDev) && "A dashed one is for development only. "}
        {packages.some(({ isOutside }) => isOutside) ? "Grey boxes are outside the project." : "Only the project's own packages are drawn."}
        {leftOut > 0 && ` The ${leftOut} with the fewest links are left out.`}
      </figcaption>
    </figure>
  );
}
