import { createInterface } from "node:readline/promises";
import { connect, toAddress } from "../../index.js";
import { Operator, type OwnerFilter, type TaskFilter, type TaskPhase } from "../../operator/index.js";
import { PHASES, describeErasure, describeOwner } from "../../operator/wording.js";
import { stateName } from "../support/answer.js";
import { UsageError, command, count, table, type Values } from "../support/command.js";
import { EXIT } from "../support/exit.js";
import { print, printJson, tell, writeAll } from "../support/output.js";
import { describeRecord, oneLine } from "../support/task-record.js";

const LISTED = 50;
const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

const OPTIONS = {
  key: { value: "KEY", about: "The operator's key. Or set A2A_OPERATOR_KEY" },
  caller: { value: "NAME", about: "Whose tasks are meant" },
  issuer: { value: "URL", about: "Who vouches for that name" },
  tenant: { value: "TENANT", about: "Only in this tenant" },
  anonymous: { about: "The callers who have no name" },
  phase: { value: "PHASE", about: `list: only tasks that are ${PHASES.join(", ")}` },
  for: { value: "TIME", about: "list: only tasks that have been in their phase this long, such as 90s, 10m, 2h or 7d" },
  context: { value: "ID", about: "list: only this conversation's tasks" },
  limit: { value: "COUNT", about: `list: at most so many: ${LISTED}` },
  id: { value: "ID", about: "event: an id, so that a repeat does nothing" },
  yes: { about: "erase: do not ask first" },
  json: { about: "Print JSON, one value a line" },
} as const;

type Given = Values<typeof OPTIONS>;

interface Action {
  operands: string[];
  about: string;
  /** The options that are this action's alone. */
  options?: (keyof Given)[];
  needsCaller?: true;
  run(operator: Operator, operands: string[], whose: OwnerFilter, values: Given): Promise<void>;
}

const ACTIONS: Record<string, Action> = {
  list: {
    operands: [],
    about: "List every caller's tasks, latest change first",
    options: ["phase", "for", "context", "limit"],
    run: (operator, _, whose, values) => list(operator, { ...whose, ...filterOf(values) }, values),
  },
  show: {
    operands: ["ID"],
    about: "Show a task's steps, events and cause of failure",
    async run(operator, [id = ""], whose, { json }) {
      const record = await operator.get(id, whose);
      if (json) printJson(record);
      else print(describeRecord(record));
    },
  },
  cancel: {
    operands: ["ID"],
    about: "Cancel a task",
    async run(operator, [id = ""], whose, { json }) {
      const task = await operator.cancel(id, whose);
      if (json) printJson(task);
      else tell(`Task ${task.id}: ${stateName(task)}.`);
    },
  },
  event: {
    operands: ["ID", "NAME", "[JSON]"],
    about: "Send a task an event",
    options: ["id"],
    async run(operator, [id = "", name = "", json = ""], whose, values) {
      await operator.sendEvent(id, name, new Blob([json]), { ...whose, id: values.id });
      tell(`Task ${id} has the event ${name}.`);
    },
  },
  export: {
    operands: [],
    about: "Print all that is stored for a caller, as JSON Lines",
    needsCaller: true,
    async run(operator, _, whose) {
      const lines = await operator.export(whose);
      const hasWritten = await writeAll(lines.pipeThrough(new TextDecoderStream())).catch((cause) => {
        throw new Error("The export was cut short. Run it again", { cause });
      });
      if (!hasWritten) tell(`Nothing is stored for ${describeOwner(whose)}.`);
    },
  },
  erase: {
    operands: [],
    about: "Delete all that is stored for a caller",
    options: ["yes"],
    needsCaller: true,
    async run(operator, _, whose, { yes }) {
      if (!yes) await confirmErasure(whose);
      tell(describeErasure(whose, await operator.erase(whose)));
    },
  },
};

const usageOf = (name: string, { operands }: Action) => [name, ...operands].join(" ");
const actions = table(Object.entries(ACTIONS).map(([name, action]) => [usageOf(name, action), action.about]));

export default command({
  usage: "operate URL [ACTION]",
  summary: "See and steer every caller's tasks, as the agent's operator",
  details: actions,
  operands: [1, 5],
  options: OPTIONS,
  async run([url = "", name = "list", ...operands], values) {
    const action = Object.hasOwn(ACTIONS, name) && ACTIONS[name];
    if (!action) throw new UsageError(`There is no action "${name}".\n\n${actions}`);
    const fewest = action.operands.filter((operand) => !operand.startsWith("[")).length;
    if (operands.length < fewest || operands.length > action.operands.length) throw new UsageError(`Usage: a2a-edge operate URL ${usageOf(name, action)}`);
    const foreign = Object.values(ACTIONS).flatMap((other) => (other === action ? [] : (other.options ?? [])));
    const misplaced = foreign.find((option) => values[option] !== undefined);
    if (misplaced) throw new UsageError(`--${misplaced} does not go with ${name}`);
    const { caller, issuer, tenant, anonymous, key = process.env.A2A_OPERATOR_KEY } = values;
    // As a shell variable that is not set would leave it.
    if (caller === "" || tenant === "") throw new UsageError(`--${caller === "" ? "caller" : "tenant"} is empty`);
    if (caller && anonymous) throw new UsageError("Give --caller or --anonymous, not both");
    if (action.needsCaller && !caller && !anonymous) throw new UsageError(`${name} needs --caller NAME, or --anonymous`);
    if (!key) throw new UsageError("Set A2A_OPERATOR_KEY to your operator's key");

    const address = toAddress(url);
    await action.run(new Operator(await connect(address), { address, key }), operands, { caller, issuer, tenant, anonymous }, values);
    return EXIT.success;
  },
});

function filterOf({ phase, context, for: time }: Given): TaskFilter {
  const filter = { phase: phase?.toLowerCase().replace("cancelled", "canceled") as TaskPhase | undefined, contextId: context };
  if (filter.phase !== undefined && !PHASES.includes(filter.phase)) throw new UsageError(`--phase needs one of ${PHASES.join(", ")}`);
  if (time === undefined) return filter;
  const [, amount, unit] = /^(\d{1,6}(?:\.\d+)?) ?([smhd])$/.exec(time.trim()) ?? [];
  if (!unit) throw new UsageError(`--for needs a time such as 90s, 10m, 2h or 7d, and "${time}" is not one`);
  return { ...filter, before: new Date(Math.max(0, Date.now() - Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS])) };
}

async function list(operator: Operator, filter: TaskFilter, { limit, json }: Given): Promise<void> {
  const most = count("--limit", limit ?? LISTED);
  let [left, pageToken] = [most, undefined as string | undefined];
  do {
    const page = await operator.list({ ...filter, pageSize: Math.min(left, 200), pageToken });
    for (const task of page.tasks) {
      if (json) printJson(task);
      else print([task.id, task.phase, task.since, oneLine(describeOwner(task.owner))].join("\t"));
    }
    [left, pageToken] = [left - page.tasks.length, page.nextPageToken];
  } while (left > 0 && pageToken);
  if (left === most) tell("No tasks match.");
  else if (pageToken) tell("There are more. Raise --limit, or narrow the list.");
}

async function confirmErasure(whose: OwnerFilter): Promise<void> {
  const word = whose.caller ?? "anonymous";
  tell(`This deletes every task of ${describeOwner(whose)}${whose.tenant ? "" : ", in every tenant"}. It cannot be undone. To go on, type ${word}`);
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim() === word.trim()) return;
    break;
  }
  throw new UsageError("Nothing was erased. In a script, pass --yes");
}
