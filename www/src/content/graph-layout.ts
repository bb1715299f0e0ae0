// Places the project analyst's packages in columns, each to the left of what it depends on. docs/analyst.md has the format.

/** Outside dependencies are drawn too, while the whole has no more boxes than this. */
const MOST_WITH_OUTSIDERS = 24;
const MOST_PACKAGES = 60;
const LONGEST_LABEL = 26;
const CHARACTER_WIDTH = 7.3;
const [PADDING, COLUMN_GAP, ROW_HEIGHT] = [10, 44, 38];
export const BOX_HEIGHT = 26;

interface Analysis {
  packages: { id: string; ecosystem: string; name?: string; dependencies: { name: string; kind: string; package?: string }[] }[];
  edges: { from: string; to: string; kind: string }[];
}

export interface Box {
  name: string;
  label: string;
  isOutside: boolean;
  /** The boxes that it depends on, and whether only for development. */
  needs: Map<Box, { isDev: boolean }>;
  x: number;
  y: number;
  width: number;
}

export interface Graph {
  boxes: Box[];
  width: number;
  height: number;
  /** How many of the project's packages there was no room for. */
  leftOut: number;
}

const allHave = (list: unknown, ...keys: string[]): list is Record<string, unknown>[] =>
  Array.isArray(list) && list.every((item) => keys.every((key) => typeof item?.[key] === "string"));

function isAnalysis(value: unknown): value is Analysis {
  const { packages, edges } = Object(value);
  return (
    allHave(edges, "from", "to") &&
    allHave(packages, "id", "ecosystem") &&
    packages.length > 0 &&
    packages.every(({ dependencies }) => allHave(dependencies, "name"))
  );
}

function boxesOf({ packages, edges }: Analysis): Box[] {
  const boxes = new Map<string, Box>();
  const add = (id: string, name: string, isOutside: boolean) => {
    const label = name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
    boxes.set(id, { name, label, isOutside, needs: new Map(), x: 0, y: 0, width: 0 });
  };
  const outward = packages.flatMap(({ id, ecosystem, dependencies }) =>
    dependencies.filter((each) => !each.package).map(({ name, kind }) => ({ from: id, to: `outside ${ecosystem} ${name}`, name, kind })),
  );
  const links = new Map<string, number>();
  for (const id of edges.flatMap(({ from, to }) => [from, to])) links.set(id, (links.get(id) ?? 0) + 1);
  const mostLinked = packages.toSorted((a, b) => (links.get(b.id) ?? 0) - (links.get(a.id) ?? 0));
  for (const { id, name = id } of mostLinked.slice(0, MOST_PACKAGES)) add(id, String(name), false);
  if (packages.length + new Set(outward.map(({ to }) => to)).size <= MOST_WITH_OUTSIDERS) {
    for (const { to, name } of outward) add(to, name, true);
  }
  for (const { from, to, kind } of [...edges, ...outward]) {
    const [user, used] = [boxes.get(from), boxes.get(to)];
    if (used && user !== used) user?.needs.set(used, { isDev: kind === "dev" && user.needs.get(used)?.isDev !== false });
  }
  return [...boxes.values()];
}

/** By the longest chain of dependencies below each box. The link that closes a cycle does not count. */
function columnsOf(boxes: Box[]): Box[][] {
  const depths = new Map<Box, number>();
  function depthOf(box: Box): number {
    if (!depths.has(box)) {
      depths.set(box, -1);
      depths.set(box, Math.max(-1, ...[...box.needs.keys()].map(depthOf)) + 1);
    }
    return depths.get(box) as number;
  }
  return [...Map.groupBy(boxes, depthOf)].sort(([a], [b]) => b - a).map(([, column]) => column);
}

/** Nothing, unless the value is an analysis. */
export function layOut(value: unknown): Graph | undefined {
  if (!isAnalysis(value)) return undefined;
  const boxes = boxesOf(value);
  const columns = columnsOf(boxes);
  const height = Math.max(...columns.map(({ length }) => length)) * ROW_HEIGHT;
  // Near the boxes that use it, so that fewer lines cross.
  const pull = (box: Box) => {
    const users = boxes.filter(({ needs, width }) => width > 0 && needs.has(box));
    return users.length > 0 ? users.reduce((sum, { y }) => sum + y, 0) / users.length : height;
  };
  let x = 1;
  for (const column of columns) {
    const width = Math.max(...column.map(({ label }) => label.length)) * CHARACTER_WIDTH + 2 * PADDING;
    for (const [row, box] of column.toSorted((a, b) => pull(a) - pull(b)).entries()) {
      Object.assign(box, { x, width, y: ((row + 0.5) * height) / column.length });
    }
    x += width + COLUMN_GAP;
  }
  return { boxes, width: x - COLUMN_GAP + 1, height, leftOut: Math.max(0, value.packages.length - MOST_PACKAGES) };
}
