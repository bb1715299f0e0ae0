// The project analyst's JSON as a graph that is small enough to draw. docs/analyst.md has the format.

/** Outside dependencies are drawn too, while the whole has no more nodes than this. */
const MOST_WITH_OUTSIDERS = 24;
const MOST_PACKAGES = 60;

interface Analysis {
  packages: { id: string; ecosystem: string; name?: string; dependencies: { name: string; kind: string; package?: string }[] }[];
  edges: { from: string; to: string; kind: string }[];
}

export interface Package {
  name: string;
  isOutside: boolean;
  /** What it depends on, and whether only for development. */
  needs: Map<Package, { isDev: boolean }>;
}

export interface Graph {
  packages: Package[];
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

/** Nothing, unless the value is an analysis. */
export function graphOf(value: unknown): Graph | undefined {
  if (!isAnalysis(value)) return undefined;
  const { packages, edges } = value;
  const outward = packages.flatMap(({ id, ecosystem, dependencies }) =>
    dependencies.filter((each) => !each.package).map(({ name, kind }) => ({ from: id, to: `outside ${ecosystem} ${name}`, name, kind })),
  );
  const ends = Map.groupBy(edges.flatMap(({ from, to }) => [from, to]), (id) => id);
  const mostLinked = packages.toSorted((a, b) => (ends.get(b.id)?.length ?? 0) - (ends.get(a.id)?.length ?? 0));

  const drawn = new Map<string, Package>();
  for (const { id, name = id } of mostLinked.slice(0, MOST_PACKAGES)) drawn.set(id, { name: String(name), isOutside: false, needs: new Map() });
  if (packages.length + new Set(outward.map(({ to }) => to)).size <= MOST_WITH_OUTSIDERS) {
    for (const { to, name } of outward) drawn.set(to, { name, isOutside: true, needs: new Map() });
  }
  for (const { from, to, kind } of [...edges, ...outward]) {
    const [user, used] = [drawn.get(from), drawn.get(to)];
    if (used && user !== used) user?.needs.set(used, { isDev: kind === "dev" && user.needs.get(used)?.isDev !== false });
  }
  return { packages: [...drawn.values()], leftOut: Math.max(0, packages.length - MOST_PACKAGES) };
}
