import { computed, signal } from "@preact/signals";
import { connect, type A2AError } from "a2a-edge";
import { Operator } from "a2a-edge/operator";
import { agentKey, checkedAddress, fetchFresh } from "../address";
import { asFailure, type Failure } from "../controls/Problem";
import { TabStorage } from "../tab-storage";
import { go, query } from "./query";

export interface Session {
  address: string;
  agentName: string;
  operator: Operator;
}

const STORED = "operator-key";

const opened = signal<Session>();
export const askedAddress = computed(() => query.value.agent ?? location.origin);
/** Back can lead to another agent's address, for which this session is not. */
export const session = computed(() => (opened.value?.address === askedAddress.value ? opened.value : undefined));
export const isSigningIn = signal(false);
export const signInFailure = signal<Failure>();
/** Counts the changes made from this page, and presses of Refresh. Whatever is shown is read again after each. */
export const revision = signal(0);

const storageOf = (address: string) => new TabStorage(agentKey(address));

/** Any answer but a refusal shows that the key is good. An agent with no view answers with an error. */
async function checkKey(operator: Operator) {
  await operator.list({ pageSize: 1 }).catch((error: A2AError) => {
    if (error.code !== "UNSUPPORTED_OPERATION") throw error;
  });
}

export async function signIn(typed: string, key: string) {
  [isSigningIn.value, signInFailure.value] = [true, undefined];
  try {
    const address = checkedAddress(typed);
    const agent = await connect(address, { fetch: fetchFresh, retries: 0 });
    const operator = new Operator(agent, { address, key });
    await checkKey(operator);
    storageOf(address).write(STORED, key);
    if (address !== askedAddress.value) go({ agent: address });
    opened.value = { address, agentName: agent.card.name, operator };
  } catch (thrown) {
    signInFailure.value = asFailure(thrown);
  }
  isSigningIn.value = false;
}

export async function restoreSession() {
  const key = URL.canParse(askedAddress.value) && storageOf(askedAddress.value).read<string>(STORED);
  if (key) await signIn(askedAddress.value, key);
}

/** The filter goes too, since it may name a caller. */
export function signOut({ address }: Session) {
  storageOf(address).removeItem(STORED);
  opened.value = undefined;
  go({ ...Object.fromEntries(Object.keys(query.value).map((name) => [name, ""])), agent: query.value.agent });
}
