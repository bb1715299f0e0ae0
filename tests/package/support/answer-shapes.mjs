// The shapes in which agents give an answer, and a server on 127.0.0.1 that plays each at /INDEX.
import { once } from "node:events";
import { createServer } from "node:http";
import { append, artifact, card, message, set, status, task } from "./mock-agent.mjs";

export const OUR_TASK = `t1-0-${"5f".repeat(16)}`;

const asked = { ...message("Where?", "u"), role: "ROLE_USER" };
const thought = { text: "Let me think", metadata: { adk_thought: true } };
const said = (...parts) => ({ ...message(""), parts: parts.map((part) => (typeof part === "string" ? { text: part } : part)) });
const withStatus = (state, statusMessage, more) => task(state, { status: { state: `TASK_STATE_${state}`, message: statusMessage }, ...more });
const statusSaying = (state, statusMessage) => ({ statusUpdate: { taskId: "t", status: withStatus(state, statusMessage).task.status } });
const tokens = (...texts) => texts.map((text, index) => statusSaying("WORKING", message(text, `w${index}`)));
const history = (...texts) => ({ history: [asked, ...texts.map((text, index) => message(text, `w${index}`))] });
const output = (...texts) => ({ artifacts: [artifact("a", ...texts)] });
const chunks = (...texts) => texts.map((text) => append(artifact("a", text)));
const messages = (...texts) => texts.map((text, index) => ({ message: { ...message(text, `m${index}`), ...(!text && { parts: [] }) } }));
const bare = (kind, event) => ({ kind, ...Object.values(event)[0] });
const ours = (value) => JSON.parse(JSON.stringify(value).replace(/"(id|taskId)":"t"/g, `"$1":"${OUR_TASK}"`));
const [start, done] = [task("SUBMITTED", history()), status("COMPLETED")];

const stock = withStatus("COMPLETED", message("Task completed successfully"), history("Lisbon"));
const thinking = { artifactId: "a", parts: [thought, { text: "The answer" }] };
const adkQuestion = said({ data: { args: { message: "Which day?" }, name: "adk_request_input" } });
const interrupt = { artifactId: "i", name: "Interrupt", parts: [{ data: { id: "1", value: "Which day?" } }] };

/**
 * `stream` and `reply` answer a streaming and a blocking send. `stored` answers GetTask, and
 * `later` a subscription; without them those calls fail. `draft` is what can be shown early.
 */
export const SHAPES = [
  {
    name: "bare events under a 1.0 card, and a stored task without artifacts",
    stream: [start, bare("artifact-update", set(artifact("a", "Lisbon"))), bare("status-update", done)],
    reply: task("WORKING"),
    stored: stock,
    text: "Lisbon",
  },
  {
    name: "an answer in a WORKING status",
    stream: [start, ...tokens("Lisbon"), done],
    reply: task("COMPLETED", history("Lisbon")),
    text: "Lisbon",
    draft: "Lisbon",
  },
  {
    name: "tokens in WORKING statuses, and nothing else",
    stream: [start, ...tokens("ha", "ha", " 1", "10"), done],
    reply: task("COMPLETED", { history: [message("An earlier turn"), ...history("ha", "ha", " 1", "10").history] }),
    text: "haha 110",
    draft: "haha 110",
  },
  {
    name: "sentences in WORKING statuses",
    stream: [start, ...tokens("Let me look.", "It is Lisbon."), done],
    reply: task("COMPLETED", history("Let me look.", "It is Lisbon.")),
    text: "Let me look.\n\nIt is Lisbon.",
    draft: "Let me look.\n\nIt is Lisbon.",
  },
  {
    name: "our own agent's progress",
    stream: ours([start, ...tokens("Searching"), done]),
    reply: ours(task("COMPLETED", history("Searching"))),
    text: "",
  },
  {
    name: "SUBMITTED in reply to a blocking send, and output only in GetTask",
    stream: [start, done],
    reply: start,
    stored: task("COMPLETED", output("Lisbon")),
    text: "Lisbon",
  },
  {
    name: "COMPLETED at once, and output only in GetTask",
    stream: [task("COMPLETED")],
    reply: task("COMPLETED"),
    stored: task("COMPLETED", output("Lisbon")),
    text: "Lisbon",
  },
  {
    name: "a message that leaves the task WORKING",
    stream: [task("WORKING"), ...messages("Lisbon")],
    reply: task("WORKING"),
    later: [task("WORKING"), ...messages("Lis", "bon")],
    text: "Lisbon",
    draft: "Lisbon",
  },
  { name: "a message for each token", stream: messages("", "Lis", "bon", ""), reply: messages("Lisbon")[0], text: "Lisbon" },
  { name: "those messages with no empty ones", stream: messages("Lis", "bon"), reply: bare("message", messages("Lisbon")[0]), text: "Lisbon" },
  {
    name: "chunks, and their text again in the closing status",
    stream: [start, ...chunks("Lis", "bon"), status("COMPLETED", "Lisbon\n")],
    reply: withStatus("COMPLETED", message("Lisbon"), output("Lis", "bon")),
    text: "Lisbon",
  },
  {
    name: "chunks, the whole artifact again, and a closing status that says more",
    stream: [start, ...chunks("Lis", "bon"), set(artifact("a", "Lisbon")), status("COMPLETED", "Enjoy")],
    reply: withStatus("COMPLETED", message("Enjoy"), output("Lisbon")),
    text: "Lisbon\n\nEnjoy",
    printed: "Lisbon\nEnjoy",
  },
  {
    name: "reasoning beside the answer",
    stream: [start, set(thinking), done],
    reply: task("COMPLETED", { artifacts: [thinking] }),
    text: "The answer",
    reasoning: "Let me think",
  },
  {
    name: "reasoning in a direct reply",
    stream: [{ message: said(thought, "The answer") }],
    reply: { message: said({ text: thought.text, metadata: { type: "thinking" } }, "The answer") },
    text: "The answer",
    reasoning: "Let me think",
  },
  {
    name: "tokens, their whole text, and then the artifact",
    stream: [start, statusSaying("WORKING", said(thought)), ...tokens("très ", "très ", "beau", "très très beau"), set(artifact("a", "très très beau")), done],
    reply: task("COMPLETED", { ...output("très très beau"), ...history("très ", "très ", "beau") }),
    text: "très très beau",
    draft: "très très beau",
  },
  {
    name: "all the text so far in each status",
    stream: [start, ...tokens("I", "I am", "I am here", "I am here"), ...chunks("I am here", "!"), done],
    reply: task("COMPLETED", history("I", "I am", "I am here", "I am here!")),
    text: "I am here!",
    draft: "I am here",
  },
  {
    name: "progress, and then an artifact",
    stream: [start, ...tokens("Searching"), ...chunks("Lis", "bon"), done],
    reply: task("COMPLETED", { ...output("Lisbon"), ...history("Searching") }),
    text: "Lisbon",
    draft: "Searching",
  },
  { name: "a bare task", stream: [task("COMPLETED", output("Lisbon")).task], reply: task("COMPLETED", output("Lisbon")).task, text: "Lisbon" },
  {
    name: "a question as a function call",
    stream: [start, statusSaying("INPUT_REQUIRED", adkQuestion)],
    reply: withStatus("INPUT_REQUIRED", adkQuestion),
    text: "Which day?",
    printed: `Which day?\n${JSON.stringify(adkQuestion.parts[0].data, null, 2)}`,
  },
  {
    name: "a question as an artifact of data",
    stream: [start, set(interrupt), status("INPUT_REQUIRED")],
    reply: task("INPUT_REQUIRED", { artifacts: [interrupt] }),
    text: "Which day?",
    printed: `Which day?\n${JSON.stringify(interrupt.parts[0].data, null, 2)}`,
  },
];

export async function serveShapes(shapes) {
  const server = createServer((request, response) => {
    const [, index, route] = /^\/(\d+)\/(.*)/.exec(request.url) ?? [];
    const { stream, reply, stored, later } = shapes[index] ?? {};
    const supportedInterfaces = [{ url: `/${index}`, protocolBinding: "HTTP+JSON", protocolVersion: "1.0" }];
    const events = { "message:stream": stream, "tasks/t:subscribe": later }[route];
    const json = { ".well-known/agent-card.json": card({ supportedInterfaces }), "message:send": reply, "tasks/t": stored?.task }[route];
    response.writeHead(events || json ? 200 : 404, { "Content-Type": events ? "text/event-stream" : "application/json" });
    response.end(events?.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("") ?? JSON.stringify(json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, stop: () => server.close().closeAllConnections() };
}
