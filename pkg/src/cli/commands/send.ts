import { text as readText } from "node:stream/consumers";
import type { PartInit } from "../../index.js";
import { isPaused } from "../../conversation/task-state.js";
import { ANSWER, showAnswer } from "../support/answer.js";
import { UsageError, command } from "../support/command.js";
import { CONNECTION, open } from "../support/connection.js";
import { exitCodeAfter } from "../support/exit.js";
import { attach } from "../support/files.js";
import { print } from "../support/output.js";

export default command({
  usage: "send URL [TEXT...]",
  summary: "Send a message, and stream the answer. TEXT may be - for standard input",
  operands: [1, Infinity],
  options: {
    file: { value: "PATH", short: "f", multiple: true, about: "Attach a file or a URL. It may end in ;type=MEDIA_TYPE" },
    data: { value: "JSON", multiple: true, about: "Attach a data part" },
    task: { value: "ID", about: "Answer a task that waits" },
    context: { value: "ID", about: "Continue a conversation" },
    detach: { about: "Print the task's id, and leave it running" },
    ...ANSWER,
    ...CONNECTION,
  },
  async run([url = "", ...words], values) {
    const text = words.join(" ") === "-" ? await readText(process.stdin) : words.join(" ");
    const parts: PartInit[] = [
      ...(text ? [text] : []),
      ...(values.data ?? []).map(dataPart),
      ...(await Promise.all((values.file ?? []).map(attach))),
    ];
    if (parts.length === 0) throw new UsageError("There is nothing to send: give TEXT, --file or --data");

    const agent = await open(url, values);
    const after = values.task ? await agent.getTask(values.task, { historyLength: 0 }) : undefined;
    const questionId = isPaused(after) ? after?.status.message?.messageId : undefined;
    const address = { taskId: values.task, contextId: values.context, questionId };
    if (!values.detach) return showAnswer(agent.stream(parts, address), values, after);
    const event = await agent.send(parts, { ...address, returnImmediately: true });
    if (values.json || !event.task) return showAnswer([{ event, task: event.task }], values);
    print(event.task.id);
    return exitCodeAfter(event.task);
  },
});

function dataPart(json: string): PartInit {
  try {
    return { data: JSON.parse(json) };
  } catch (error) {
    throw new UsageError(`--data needs JSON: ${(error as Error).message}`);
  }
}
