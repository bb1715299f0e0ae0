import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { isActive } from "../../conversation/task-state.js";
import { A2AError, textOf, type Agent, type Message, type Task } from "../../index.js";
import { UsageError, command } from "../support/command.js";
import { CONNECTION, open } from "../support/connection.js";
import { EXIT } from "../support/exit.js";
import { print, printJson, tell } from "../support/output.js";

/** Cloudflare evicts an idle object within 140 seconds. */
const EVICTED_SECONDS = 150;
/** A task that is quicker than this cannot show whether its events came as they happened. */
const TELLING_MS = 1000;
/** Just under the default limit on a request. */
const LARGE_BYTES = 8_000_000;

/** `untried` means that this run could not show it either way. */
type Verdict = readonly [level: "ok" | "untried" | "error", message: string];

export default command({
  usage: "probe URL TEXT...",
  summary: "Try your deployed agent on what only Cloudflare can show. It starts two tasks with TEXT",
  operands: [2, Infinity],
  options: {
    wait: { value: "SECONDS", about: `How long to leave the agent alone: ${EVICTED_SECONDS}` },
    ...CONNECTION,
  },
  async run([url = "", ...words], values) {
    const waitSeconds = Number(values.wait ?? EVICTED_SECONDS);
    if (!(waitSeconds > 0 && waitSeconds <= 86_400)) throw new UsageError(`--wait needs up to 86400 seconds, and "${values.wait}" is not that`);
    let headers = new Headers();
    const agent = await open(url, values, {
      onExchange(step) {
        if (step.type === "response") headers = new Headers(step.headers);
      },
    });
    let failed = false;
    async function report(subject: string, check: () => Verdict | Promise<Verdict>): Promise<void> {
      const [level, message] = await Promise.resolve().then(check).catch(asVerdict);
      failed ||= level === "error";
      if (values.json) printJson({ level, subject, message });
      else print(`${level.padEnd(8)}${subject}: ${message}`);
    }

    const message = newMessage(words.join(" "));
    const watched = await watch(agent, message);
    await report("platform", () => platform(headers));
    await report("stream", () => streaming(watched));
    await report("repeat", () => repeating(agent, message, watched.task));
    await report("large request", () => largeRequest(agent));

    const stored = await agent.getTask(watched.task.id);
    const left = await startAndLeave(agent, newMessage(words.join(" ")));
    const leftAt = performance.now();
    tell(`Leaving the agent alone for ${waitSeconds} s. To try a deploy under a running task, deploy now.`);
    await sleep(waitSeconds * 1000);
    await report("unattended task", () => unattended(agent, left, performance.now() - leftAt));
    await report("storage", () => storage(agent, stored, waitSeconds));
    return failed ? EXIT.failure : EXIT.success;
  },
});

function asVerdict(error: unknown): Verdict {
  if (error instanceof A2AError) return ["error", `${error.message} (${error.code})`];
  throw error;
}

const newMessage = (text: string): Message => ({ messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text }] });
const changedAt = (task: Task) => Date.parse(task.status.timestamp ?? "");
const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
const stateOf = (task: Task) => task.status.state.replace("TASK_STATE_", "");
const hasFailed = (task: Task) => ["FAILED", "REJECTED", "CANCELED"].includes(stateOf(task));
const failure = (task: Task): Verdict => ["error", `Task ${task.id} ended ${stateOf(task)}: ${textOf(task.status.message ?? task)}`];

interface Watched {
  task: Task;
  /** From the first event to the last, by the agent's clock and by their arrival here. */
  tookMs: number;
  arrivedOverMs: number;
  cuts: string[];
}

async function watch(agent: Agent, message: Message): Promise<Watched> {
  const cuts: string[] = [];
  let first: { task: Task; at: number } | undefined;
  let last = first;
  for await (const { task } of agent.stream(message, { onNotice: (notice) => notice.type === "retrying" && cuts.push(notice.error.message) })) {
    if (!task) continue;
    last = { task, at: performance.now() };
    first ??= last;
    // Such a stream can stay open for an approval.
    if (!isActive(task)) break;
  }
  if (!first || !last) throw new UsageError("The agent replied with no task. Give it a TEXT that starts one");
  return { task: last.task, tookMs: changedAt(last.task) - changedAt(first.task), arrivedOverMs: last.at - first.at, cuts };
}

async function startAndLeave(agent: Agent, message: Message): Promise<Task> {
  for await (const { task } of agent.stream(message)) if (task) return task;
  throw new UsageError("The agent replied with no task. Give it a TEXT that always starts one");
}

function platform(headers: Headers): Verdict {
  const ray = headers.get("CF-Ray");
  return ray ? ["ok", `Cloudflare answered, as ray ${ray}.`] : ["untried", "The reply has no CF-Ray header, so what follows says nothing of Cloudflare."];
}

function streaming({ task, tookMs, arrivedOverMs, cuts }: Watched): Verdict {
  if (hasFailed(task)) return failure(task);
  if (cuts.length > 0) return ["error", `The task came whole, but the stream had to be opened again: ${cuts[0]}`];
  if (!(tookMs >= TELLING_MS)) return ["untried", "The task took under a second. Give a TEXT that takes longer."];
  const spans = `The task took ${seconds(tookMs)}, and its events arrived over ${seconds(arrivedOverMs)}`;
  return arrivedOverMs < tookMs / 4 ? ["error", `${spans}. Something on the way holds them back.`] : ["ok", `${spans}.`];
}

async function repeating(agent: Agent, message: Message, first: Task): Promise<Verdict> {
  if (!agent.card.capabilities.extensions?.some(({ uri }) => uri === "urn:a2a-edge:duplicate-detection:v1")) {
    return ["untried", "The agent does not detect duplicates."];
  }
  const { task } = await agent.send(message, { returnImmediately: true });
  return task?.id === first.id ? ["ok", "The same message, sent again, gave the same task."] : ["error", "The same message, sent again, ran again."];
}

/** The message names a task that cannot exist, so it is read in full and starts nothing. */
async function largeRequest(agent: Agent): Promise<Verdict> {
  const refusal = await agent.send("x".repeat(LARGE_BYTES), { taskId: crypto.randomUUID(), retries: 0 }).then(
    () => undefined,
    (error: A2AError) => error,
  );
  if (refusal?.code === "TASK_NOT_FOUND") return ["ok", "A request of 8 MB was read within the limits on CPU time and memory."];
  if (refusal?.status === 413) return ["ok", "A request of 8 MB was refused by the agent's own limit."];
  const got = refusal?.message ?? "an answer about a task that does not exist";
  return ["error", `A request of 8 MB got: ${got}. If Cloudflare stopped it, lower limits.requestBytes.`];
}

async function unattended(agent: Agent, left: Task, awayMs: number): Promise<Verdict> {
  if (!isActive(left)) return ["untried", "The task was over before its stream could be closed. Give a TEXT that takes longer."];
  const task = await agent.getTask(left.id);
  if (hasFailed(task)) return failure(task);
  if (isActive(task)) return ["error", `Task ${task.id} is still ${stateOf(task)}. If it should take this long, raise --wait.`];
  const tookMs = changedAt(task) - changedAt(left);
  if (tookMs >= awayMs) return ["error", `Task ${task.id} moved on only when it was asked about.`];
  return ["ok", `With nobody connected, a task was ${stateOf(task)} after ${seconds(tookMs)}.`];
}

async function storage(agent: Agent, before: Task, waitSeconds: number): Promise<Verdict> {
  if (!isDeepStrictEqual(await agent.getTask(before.id), before)) return ["error", `Task ${before.id} has changed while it was left alone.`];
  if (waitSeconds < EVICTED_SECONDS) return ["untried", `The first task is whole, but eviction can take a --wait of ${EVICTED_SECONDS}.`];
  return ["ok", "The first task is whole, after long enough for an idle object to be evicted."];
}
