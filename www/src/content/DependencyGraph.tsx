import { useState } from "preact/hooks";
import { BOX_HEIGHT, type Box, type Graph } from "./graph-layout";

/** A curve with an arrowhead. One that closes a cycle runs backwards, and lower, clear of the way there. */
function arrow(from: Box, to: Box): string {
  const isForward = to.x > from.x;
  const [x1, x2, way, drop] = isForward ? [from.x + from.width, to.x, 1, 0] : [from.x, to.x + to.width, -1, 7];
  const [y1, y2, middle] = [from.y + drop, to.y + drop, (x1 + x2) / 2];
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}m${-5 * way} -3l${5 * way} 3l${-5 * way} 3`;
}

function described({ name, needs }: Box): string {
  return needs.size > 0 ? `${name} depends on ${[...needs.keys()].map((box) => box.name).join(", ")}` : name;
}

export function DependencyGraph({ graph: { boxes, width, height, leftOut } }: { graph: Graph }) {
  const [pointedAt, pointAt] = useState<Box>();
  const links = boxes.flatMap((from) => [...from.needs].map(([to, { isDev }]) => ({ from, to, isDev })));
  return (
    <figure class="graph">
      <div tabIndex={0} role="group" aria-label="Dependency graph">
        <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`} role="list">
          {links.map(({ from, to, isDev }) => (
            <path d={arrow(from, to)} data-dev={isDev} data-lit={from === pointedAt || to === pointedAt} />
          ))}
          {boxes.map((box) => (
            <g role="listitem" data-outside={box.isOutside} onPointerEnter={() => pointAt(box)} onPointerLeave={() => pointAt(undefined)}>
              <title>{described(box)}</title>
              <rect x={box.x} y={box.y - BOX_HEIGHT / 2} width={box.width} height={BOX_HEIGHT} rx="6" />
              <text x={box.x + box.width / 2} y={box.y}>
                {box.label}
              </text>
            </g>
          ))}
        </svg>
      </div>
      <figcaption class="muted">
        An arrow points to a dependency. {links.some(({ isDev }) => isDev) && "A dashed one is for development only. "}
        {boxes.some(({ isOutside }) => isOutside) ? "Grey ones are outside the project." : "Only the project's own packages are drawn."}
        {leftOut > 0 && ` The ${leftOut} with the fewest links are left out.`}
      </figcaption>
    </figure>
  );
}
