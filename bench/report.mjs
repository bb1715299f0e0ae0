// Medians, and Markdown tables.
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** The median of `runs` results of `measure(subject, side)` for each of `subjects`, after `warmUps` that are dropped. */
export async function medians(subjects, measure, { runs, warmUps }) {
  const values = mapSides(subjects, () => []);
  // The sides take turns, so that a slow spell of the machine falls on them all.
  for (let run = 0; run < warmUps + runs; run += 1) {
    for (const [side, subject] of Object.entries(subjects)) values[side].push(await measure(subject, side));
  }
  return mapSides(values, (all) => percentile(all.slice(warmUps), 0.5));
}

export const mapSides = (sides, change) =>
  Object.fromEntries(Object.entries(sides).map(([side, value]) => [side, change(value, side)]));

export async function millisecondsOf(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const TITLES = { peer: "Official SDK", agentsSdk: "Agents SDK", rust: "Rust agent", typescript: "TypeScript agent", ours: "a2a-edge" };

const show = (value) => Number(value >= 100 ? value.toFixed() : value.toPrecision(2 + (value >= 10))).toLocaleString("en");

/**
 * Prints a table's head, and gives the function that prints a row. With `better` as "less" or "more",
 * our figures are followed by how many times better they are than the official SDK's.
 */
export function table(title, sides = ["peer", "rust", "typescript"]) {
  console.log(`\n| ${title} | ${sides.map((side) => TITLES[side]).join(" | ")} |\n|---|${"--:|".repeat(sides.length)}`);
  return function row(label, results, { pick = (value) => value, better } = {}) {
    const values = mapSides(results, pick);
    const cell = (side) => {
      if (values[side] === undefined) return "";
      if (!better || side === "peer" || side === "agentsSdk") return show(values[side]);
      const ratio = values[side] / values.peer;
      return `${show(values[side])} (${show(better === "less" ? 1 / ratio : ratio)}×)`;
    };
    console.log(`| ${label} | ${sides.map(cell).join(" | ")} |`);
  };
}
