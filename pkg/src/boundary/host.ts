// The conversions that crates/client-wasm/src/host.rs leaves to JavaScript. Each gives what Rust's
// libraries give.
export { fromBase64, toBase64 } from "./base64.js";

/** A fraction's JSON. A whole one ends in `.0`, so that a card's `"version": 1.0` reads as it was written. */
export function writeFloat(number: number): string {
  const text = Object.is(number, -0) ? "-0" : String(number);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

const TIME = /^\s*(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:(?:[0-5]\d|60))(?:\.(\d+))? ?(?:Z|UTC|([+-]\d\d):?(\d\d))\s*$/i;

/** `Date` is slow, so the last minute that it checked is kept. */
let last: { given?: string; inUtc?: string | undefined } = {};

/** RFC 3339 with any offset, in UTC and with three, six or nine decimals. `Date` has only three. */
export function rewriteTime(text: string): string | undefined {
  const [, date, clock, seconds, fraction = "", hours, minutes] = TIME.exec(text) ?? [];
  const given = `${date}T${clock}${hours ? `${hours}:${minutes}` : "Z"}`;
  if (given !== last.given) last = { given, inUtc: checkedMinute(given) };
  const decimals = fraction.length === 3 ? fraction : fraction.padEnd(9, "0").slice(0, 9).replace(/(000){1,2}$/, "");
  return last.inUtc && `${last.inUtc}${seconds}.${decimals}Z`;
}

function checkedMinute(given: string): string | undefined {
  const inUtc = (time: string) => (new Date(time).toJSON() as string | null)?.slice(0, -8);
  const [local, minute] = [given.slice(0, 16), inUtc(given)];
  // `Date` takes February 30 for a day in March, and has years that protobuf lacks.
  return inUtc(`${local}Z`) === local && !/^([+-]|0000)/.test(minute ?? "") ? minute : undefined;
}
