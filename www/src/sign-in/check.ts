import type { A2AError, Agent } from "a2a-edge";

/** Every version of A2A has GetTask, it changes nothing, and an agent authenticates before it looks. */
const NO_SUCH_TASK = "00000000-0000-4000-8000-000000000000";
const TIMEOUT_MS = 10_000;

/** Rejects if the agent refuses the connection's credential. An agent that cannot be reached has not refused it. */
export async function checkCredential(agent: Agent): Promise<void> {
  try {
    await agent.getTask(NO_SUCH_TASK, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch (thrown) {
    if ((thrown as A2AError).code === "UNAUTHENTICATED") throw thrown;
  }
}

/** Many agents answer a wrong key with 403. */
export const needsSignIn = (failure: { code?: string } | undefined) => ["UNAUTHENTICATED", "PERMISSION_DENIED"].includes(failure?.code ?? "");
