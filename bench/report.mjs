// Medians, and the rows of one Markdown table.
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** The median of `runs` results, after `warmUps` that are dropped. */
export async function median(measure, runs = 7, warmUps = 3) {
  return (await mediansInTurn(["only"], measure, runs, warmUps)).only;
}

/** The median for each of `sides`, which take turns, so that a slow spell of the machine falls on them all. */
export async function mediansInTurn(sides, measure, runs, warmUps) {
  const values = Object.fromEntries(sides.map((side) => [side, []]));
  for (let run = 0; run < warmUps + runs; run += 1) {
    for (const side of sides) values[side].push(await measure(side));
  }
  return Object.fromEntries(sides.map((side) => [side, percentile(values[side].slice(warmUps), 0.5)]));
}

const show = (value) => Number(value >= 100 ? value.toFixed() : value.toPrecision(2 + (value >= 10))).toLocaleString("en");

export function header() {
  console.log("| Work | Official SDK | Rust agent | TypeScript agent |\n|---|--:|--:|--:|");
}

/** With `better` as "less" or "more", our figures are followed by how many times better they are. */
export function row(label, results, { pick = (value) => value, better } = {}) {
  const [peer, ...ours] = ["peer", "rust", "typescript"].map((side) => results[side] && pick(results[side]));
  const cell = (value, isOurs) => {
    if (value === undefined) return "";
    const ratio = isOurs && better && ` (${show(better === "less" ? peer / value : value / peer)}×)`;
    return show(value) + (ratio || "");
  };
  console.log(`| ${label} | ${[cell(peer), ...ours.map((value) => cell(value, true))].join(" | ")} |`);
}
