// Whether a new credential is the person's whose conversations a page holds. Another person must not inherit them.
import type { A2AError, Agent } from "a2a-edge";
import { confirmed } from "../controls/Confirmation";
import type { Credential } from "./credential";

const TIMEOUT_MS = 10_000;

interface Caller {
  credential: Credential;
  /** A connection with that credential, if one could be made. */
  agent: Agent | undefined;
}

/** `undefined` if the agent gives no clear answer. */
async function canRead({ agent }: Caller, taskId: string): Promise<boolean | undefined> {
  const isRefusal = ({ code }: A2AError) => code === "TASK_NOT_FOUND" || code === "PERMISSION_DENIED";
  const options = { historyLength: 0, retries: 0, signal: AbortSignal.timeout(TIMEOUT_MS) };
  return agent?.getTask(taskId, options).then(() => true, (error) => (isRefusal(error) ? false : undefined));
}

/** `taskId` is a task of the earlier caller's. It gives `undefined` if the agent cannot tell. */
export async function isSameUser(earlier: Caller, offered: Caller, taskId: string | undefined): Promise<boolean | undefined> {
  const secretsOf = ({ credential }: Caller) => JSON.stringify(credential.secrets);
  if (!offered.credential.session && !earlier.credential.session && secretsOf(offered) === secretsOf(earlier)) return true;
  if (!taskId) return undefined;
  const isOwner = await canRead(offered, taskId);
  if (isOwner !== false) return isOwner;
  // An agent that no longer has the task refuses its owner too.
  return (await canRead(earlier, taskId)) ? false : undefined;
}

/** It rejects if the person does not answer. */
export async function askIfSameUser(): Promise<boolean> {
  const answer = await confirmed({
    title: "Were you signed in here before?",
    loss: "The agent cannot tell. If you are someone else, the earlier conversations and drafts are erased from this browser.",
    verb: "It is still me",
    refusal: "I am someone else",
  });
  if (answer === undefined) throw new Error("Say whether you were signed in here before, or sign out first.");
  return answer;
}
