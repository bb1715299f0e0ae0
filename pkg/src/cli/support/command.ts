import { parseArgs } from "node:util";
import { print } from "./output.js";

/** The command line is at fault. The message says how. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

/** With `value`, which names it in the help, an option takes text. Without, it is a switch. */
export interface Option {
  about: string;
  value?: string;
  short?: string;
  multiple?: true;
}

export type Values<Options> = {
  [Name in keyof Options]?: Options[Name] extends { multiple: true }
    ? string[]
    : Options[Name] extends { value: string }
      ? string
      : boolean;
};

interface Definition<Options> {
  /** The command's name and operands, such as `card URL`. */
  usage: string;
  summary: string;
  /** For the help, between the summary and the options. */
  details?: string;
  /** The fewest and the most operands. */
  operands: [number, number];
  options: Options;
  /** Gives the exit code. */
  run(operands: string[], values: Values<Options>): Promise<number>;
}

export interface Command {
  summary: string;
  run(words: string[]): Promise<number>;
}

export function command<const Options extends Record<string, Option>>(definition: Definition<Options>): Command {
  const { usage, summary, details, operands, options } = definition;
  return {
    summary,
    async run(words) {
      const { values, positionals } = parse(words, { ...options, help: { about: "", short: "h" } });
      if (values.help) {
        print([`Usage: a2a-edge ${usage} [options]`, summary, details, describe(options)].filter(Boolean).join("\n\n"));
        return 0;
      }
      if (positionals.length < operands[0] || positionals.length > operands[1]) {
        throw new UsageError(`Usage: a2a-edge ${usage} [options]`);
      }
      return definition.run(positionals, values as Values<Options>);
    },
  };
}

function parse(args: string[], options: Record<string, Option>) {
  const shapes = Object.entries(options).map(([name, { value, short, multiple = false }]) => {
    return [name, { type: value ? "string" : "boolean", multiple, ...(short && { short }) }] as const;
  });
  try {
    return parseArgs({ args, options: Object.fromEntries(shapes), allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function describe(options: Record<string, Option>): string {
  return table(
    Object.entries(options).map(([name, { about, value = "", short }]) => [
      `${short ? `-${short}, ` : ""}--${name} ${value}`,
      about,
    ]),
  );
}

export function count(option: string, given: string | number): number {
  if (!Number.isInteger(Number(given)) || Number(given) < 1) throw new UsageError(`${option} needs a whole number, 1 or more`);
  return Number(given);
}

/** Two indented columns. */
export function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`.trimEnd()).join("\n");
}
