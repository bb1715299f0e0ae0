import { A2AError, cardWarnings, toAddress, type Agent } from "../../index.js";
import { browserFaults, type Probe } from "../support/browser-access.js";
import { UsageError, command } from "../support/command.js";
import { CONNECTION, hasCredentials, open, type ConnectionValues } from "../support/connection.js";
import { EXIT } from "../support/exit.js";
import { print, printJson } from "../support/output.js";

const SOME_PAGE = "https://page.example";

interface Finding {
  level: "ok" | "warning" | "error";
  subject: string;
  message: string;
}

export default command({
  usage: "check URL",
  summary: "Find what is wrong with an agent's card, and whether a browser can call it",
  operands: [1, 1],
  options: {
    origin: { value: "ORIGIN", about: `The page that would call the agent: ${SOME_PAGE}` },
    strict: { about: "Fail on a warning too" },
    ...CONNECTION,
  },
  async run([url = ""], values) {
    const page = toAddress(values.origin ?? SOME_PAGE);
    if (!URL.canParse(page)) throw new UsageError(`--origin needs an origin, such as ${SOME_PAGE}`);
    const levels = new Set<string>();
    for await (const finding of examine(url, values, new URL(page).origin)) {
      levels.add(finding.level);
      if (values.json) printJson(finding);
      else print(`${finding.level.padEnd(8)}${finding.subject}: ${finding.message}`);
    }
    return levels.has("error") || (values.strict && levels.has("warning")) ? EXIT.failure : EXIT.success;
  },
});

function* verdict(subject: string, level: Finding["level"], faults: string[], praise: string): Generator<Finding> {
  if (faults.length === 0) yield { level: "ok", subject, message: praise };
  for (const message of faults) yield { level, subject, message };
}

async function* examine(url: string, values: ConnectionValues, origin: string): AsyncGenerator<Finding> {
  let agent: Agent;
  try {
    agent = await open(url, values, { verify: "optional" });
  } catch (error) {
    if (!(error instanceof A2AError && ["DISCOVERY", "CARD_NOT_VERIFIED"].includes(error.code))) throw error;
    return yield { level: "error", subject: "card", message: error.message };
  }
  yield* verdict("card", "warning", cardWarnings(agent), `${agent.cardUrl} is a complete A2A 1.0 card.`);
  yield* signature(agent);
  const card: Probe = { method: "GET", url: agent.cardUrl, headers: { "A2A-Version": "1.0" } };
  yield* verdict("browser", "error", await browserFaults(card, origin), `A page at ${origin} can read the card.`);

  const offered = agent.card.supportedInterfaces.map(({ protocolBinding }) => protocolBinding);
  for (const binding of values.binding ? [values.binding] : ["JSONRPC", "HTTP+JSON"].filter((name) => offered.includes(name))) {
    yield* endpoint(url, { ...values, binding }, origin);
  }
}

function* signature({ signature }: Agent): Generator<Finding> {
  if (signature.status === "invalid") {
    yield { level: "error", subject: "signature", message: `It does not verify: ${signature.reason}.` };
  } else if (signature.status === "verified") {
    const gaps = signature.uncovered.map((path) => `It does not cover ${path}.`);
    yield* verdict("signature", "warning", gaps, `The key "${signature.keyId}" signed the card.`);
  }
}

/** Asks for a task that cannot exist, which costs the agent nothing and starts no work. */
async function* endpoint(url: string, values: ConnectionValues, origin: string): AsyncGenerator<Finding> {
  const subject = values.binding ?? "";
  let probe: Probe | undefined;
  let agent: Agent | undefined;
  try {
    agent = await open(url, values, {
      onExchange(step) {
        if (agent && step.type === "request") probe = { ...step, headers: Object.fromEntries(step.headers) };
      },
    });
    await agent.getTask(crypto.randomUUID());
    yield { level: "error", subject, message: "GetTask found a task under a random id." };
  } catch (error) {
    if (!(error instanceof A2AError)) throw error;
    yield { subject, ...judge(error, agent, values) };
    if (!error.status) return;
  }
  if (!agent || !probe) return;
  const faults = await browserFaults(probe, origin, credentialHeaders(agent));
  yield* verdict("browser", "error", faults, `A page at ${origin} can call ${subject}.`);
}

function judge({ code, message }: A2AError, agent: Agent | undefined, values: ConnectionValues): Omit<Finding, "subject"> {
  if (!agent) return { level: "error", message };
  const { url } = agent.interface;
  if (code === "TASK_NOT_FOUND") return { level: "ok", message: `${url} answers.` };
  if (code !== "UNAUTHENTICATED" && code !== "PERMISSION_DENIED") {
    return { level: "error", message: `${url} should answer GetTask on an unknown id with TASK_NOT_FOUND. It gave ${code}: ${message}` };
  }
  if (hasCredentials(values)) return { level: "error", message: `${url} refused the credentials: ${message}` };
  return agent.card.securityRequirements?.length
    ? { level: "ok", message: `${url} asks for credentials, as the card says.` }
    : { level: "error", message: `${url} asks for credentials, and the card has no securityRequirements.` };
}

/** The headers that a page would add: the type of a message, and each of the card's credentials. */
function credentialHeaders({ card }: Agent): string[] {
  const names = Object.values(card.securitySchemes ?? {}).flatMap(({ apiKeySecurityScheme: key, mtlsSecurityScheme }) => {
    if (key) return key.location === "header" ? key.name : [];
    return mtlsSecurityScheme ? [] : "Authorization";
  });
  return ["Content-Type", ...names];
}
