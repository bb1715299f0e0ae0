import { CONFIRMATION, foldTools, functionIn, callIn, isRequest, marksOf, RICH_TURNS } from "../../content/rich.js";
import type { Artifact, Message, Part, Task } from "../../model.js";
import type { ArtifactWriter } from "../artifact.js";
import type { Turn } from "../turn.js";
import { denialPart, responsePart } from "./wire.js";

const YES = /^\s*(y|yes|ok|okay|allow|approved?|confirm(ed)?)[\s.!]*$/i;

/** What the turn's message answered to the tool calls that the task waited on. */
export interface Answers {
  /** The request of each call that may run now, by the call's id. */
  approved: Map<string, Part>;
  /** Whether the message's text only answered, and says nothing more to the model. */
  isTextSpent: boolean;
}

/** By the run's signal, which all views of a turn share. */
const opened = new WeakMap<AbortSignal, Promise<Journal>>();

/**
 * A turn's artifacts, as the record of what the model and its tools have done. Each block of output is one
 * artifact, so they are in order, and a run that follows a crash goes on from the last tool result.
 */
export class Journal {
  readonly answers: Answers = { approved: new Map(), isTextSpent: false };
  /** The ids of the task's calls. */
  readonly calls = new Set<string>();
  /** Which call of the model is being written. */
  step = 0;

  /** The first use in a run clears away what a crash left unfinished, and records the caller's answers. */
  static open(turn: Turn): Promise<Journal> {
    const journal = opened.get(turn.signal) ?? new Journal().#prepare(turn);
    opened.set(turn.signal, journal);
    return journal;
  }

  /** With the `id` of an artifact, it replaces that one. */
  artifact(turn: Turn, name: string, id: string = crypto.randomUUID()): ArtifactWriter {
    const metadata = { [RICH_TURNS]: { turn: turn.message.messageId, step: this.step } };
    return turn.artifact(name, { id, metadata, joinText: true });
  }

  /** A step is stored at once, where a chunk may wait for others. It also counts as progress against `attempts`. */
  async result(turn: Turn, part: Part): Promise<void> {
    const id = crypto.randomUUID();
    await this.artifact(turn, "tool result", id).finish(part);
    await turn.step(`tool result ${id}`, () => {});
  }

  async #prepare(turn: Turn): Promise<this> {
    const task = await turn.task();
    const artifacts = task.artifacts ?? [];
    const tools = foldTools(artifacts.flatMap(({ parts }) => parts));
    for (const id of tools.keys()) this.calls.add(id);
    const isOpen = (id: string) => tools.get(id)?.state === "input-available";
    const own = artifacts.filter((artifact) => marksOf(artifact).turn === turn.message.messageId);
    this.step = Math.max(0, ...own.map(stepOf)) + 1;
    for (const { artifactId, name = "answer" } of unfinished(own, isOpen)) await this.artifact(turn, name, artifactId).finish("");
    await this.#settle(turn, requestsFor(turn, task), isOpen);
    return this;
  }

  /** Only what the stored question asked can be answered, so a caller cannot make up a call or its result. */
  async #settle(turn: Turn, requests: Part[], isOpen: (id: string) => boolean): Promise<void> {
    const text = turn.text.trim();
    const responses = new Map(turn.message.parts.flatMap((part) => functionIn(part, "response") ?? []).map(({ id, response }) => [id, response]));
    for (const request of requests) {
      const [asked, call] = [functionIn(request, "call"), callIn(request)];
      if (!asked || !call) continue;
      const named = { toolCallId: call.id, toolName: String(call.name) };
      const response = responses.get(asked.id);
      const saysYes = asked.name === CONFIRMATION && !response && YES.test(text);
      this.answers.isTextSpent ||= saysYes;
      if (!isOpen(call.id)) continue;
      if (asked.name !== CONFIRMATION) await this.result(turn, responsePart(named, response ? Object(response) : { error: "The caller did not run this tool" }));
      else if (saysYes || response?.confirmed === true) this.answers.approved.set(call.id, request);
      else await this.result(turn, denialPart(named, String(Object(response?.payload).reason ?? text)));
    }
  }
}

export function stepOf(artifact: Artifact): number {
  return Number(marksOf(artifact).step ?? 0);
}

function requestsFor({ message, pausedIn }: Turn, task: Task): Part[] {
  const question = pausedIn === "TASK_STATE_INPUT_REQUIRED" ? historyBefore(message, task).at(-1) : undefined;
  return question?.role === "ROLE_AGENT" ? question.parts.filter(isRequest) : [];
}

/** The history also has the messages that wait for later turns. */
export function historyBefore({ messageId }: Message, { history = [] }: Task): Message[] {
  const place = history.findLastIndex((message) => message.messageId === messageId);
  return place < 0 ? history : history.slice(0, place);
}

/** Calls that have no result, and all that came after the last step in which a tool finished. */
function unfinished(artifacts: Artifact[], isOpen: (id: string) => boolean): Artifact[] {
  const isResult = (part: Part) => functionIn(part, "response") && !marksOf(part).providerExecuted;
  const kept = Math.max(0, ...artifacts.filter(({ parts }) => parts.some(isResult)).map(stepOf));
  return artifacts.filter((artifact) => {
    const [part] = artifact.parts;
    const call = part && callIn(part);
    const isCleared = part?.text === "" && !part.metadata;
    return !isCleared && (stepOf(artifact) > kept || (call && isOpen(call.id)));
  });
}
