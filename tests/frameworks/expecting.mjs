// What the end user should see, and how a framework's own limit is pinned.
import script from "./script.json" with { type: "json" };

export const { question, reason, thought, words } = script;
export const answer = words.join("");
export const brokenOff = words.slice(0, 2).join("");
export const picture = { mediaType: "image/png", raw: script.picture };
export const receipt = `Got ${picture.mediaType} ${picture.raw}`;
export const booked = "Booked Monday.";

/** What a framework really gives for each turn, where it cannot give what is right. docs/compatibility.md lists these. */
export const limit = (why, ...turns) => ({ why, turns });

/** Each scenario, with its title and its turns changed by any limit on it. */
export function withLimits(scenarios, limits = {}) {
  for (const name of Object.keys(limits)) if (!scenarios[name]) throw new Error(`No such scenario: ${name}`);
  return Object.entries(scenarios).map(([name, scenario]) => ({
    ...scenario,
    name,
    title: limits[name] ? `${name} (its limit: ${limits[name].why})` : name,
    turns: limits[name]?.turns ?? scenario.turns,
  }));
}

/** Leaves out what is empty, and takes the random id out of a framework's own sentence. */
export function tidy(seen) {
  const shown = Object.entries(seen).filter(([, value]) => value?.length);
  return JSON.parse(JSON.stringify(Object.fromEntries(shown)).replace(/ \((error_id|pending call ids): .*?\)/g, ""));
}
