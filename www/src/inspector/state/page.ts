// Which agent the page shows. Its query is the record of that, so that links, Back and a reload all work.
import { computed, effect, signal, untracked } from "@preact/signals";
import { agentKey, checkedAddress, foreignOrigin } from "../../address";
import { asFailure, type Failure } from "../../controls/Problem";
import type { Credential } from "../../sign-in/credential";
import { askIfSameUser } from "../../sign-in/same-user";
import type { Target } from "./connection";
import { moveStored } from "../../tab-storage";
import { Workspace } from "./workspace";

const workspaces = new Map<string, Workspace>();
/** Addresses that a card led to. The page moves no further from these, so redirects cannot keep it moving. */
const homes = new Set<string>();

export const shownWorkspace = signal<Workspace>();
/** What the query gives as the address. With none, the page tries its own origin. */
export const askedAddress = signal<string>();
/** Why what was typed, or what the query gives, is not an address. */
export const addressFailure = signal<Failure>();

/** The page's own origin has no agent, as on a static host. Nobody asked for one, so that is no failure. */
export const isMissedGuess = computed(() => {
  const { failure, found } = shownWorkspace.value?.connection.value ?? {};
  const isNothingThere = !found && ["DISCOVERY", "NETWORK"].includes(failure?.code ?? "");
  return askedAddress.value === undefined && isNothingThere && shownWorkspace.value?.chat.list.value.length === 0;
});

export const hasWorkThatWouldBeLost = () => [...workspaces.values()].some(({ draft }) => draft.wouldBeLost);

function checked(typed: string): string | undefined {
  try {
    addressFailure.value = undefined;
    return checkedAddress(typed);
  } catch (thrown) {
    addressFailure.value = asFailure(thrown);
    return undefined;
  }
}

function targetOf(address: string, query: URLSearchParams): Target {
  const [binding, version, place] = ["binding", "version", "interface"].map((name) => query.get(name) || undefined);
  return { address, binding, version, interfaceIndex: place ? Number(place) - 1 : undefined, extensions: query.getAll("extension") };
}

function show(target: Target | undefined): Workspace | undefined {
  const key = target && agentKey(target.address);
  const workspace = key ? (workspaces.get(key) ?? new Workspace(key, target)) : undefined;
  if (workspace !== shownWorkspace.value) shownWorkspace.value?.close();
  if (workspace) workspaces.set(workspace.key, workspace);
  return (shownWorkspace.value = workspace);
}

function discard(workspace: Workspace) {
  workspace.erase();
  workspaces.delete(workspace.key);
}

function queryWith(changes: Record<string, string[]>): string {
  const query = new URLSearchParams(location.search);
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of values) query.append(name, value);
  }
  return `?${query}`;
}

/** Connects to the agent in the page's query, or else to the page's own origin. */
export async function connectFromLocation() {
  const query = new URLSearchParams(location.search);
  askedAddress.value = query.get("agent") ?? undefined;
  const address = checked(askedAddress.value ?? location.origin);
  const target = address ? targetOf(address, query) : undefined;
  await show(target)?.open(target);
}

/** Only its card shows that an address is an agent's endpoint. The page then moves to the agent's own address. */
async function moveToCard(workspace: Workspace, cardUrl: string) {
  const home = agentKey(cardUrl);
  if (home === workspace.key || homes.has(workspace.key) || foreignOrigin(cardUrl, workspace.key)) return;
  homes.add(home);
  const credential = workspace.credential.value;
  const hasMoved = !workspaces.has(home) && moveStored(workspace.key, home);
  discard(workspace);
  history.replaceState(null, "", queryWith({ agent: [home] }));
  await connectFromLocation();
  const arrived = workspaces.get(home);
  // Someone else may be signed in there.
  if (credential && arrived && !hasMoved) await signIn(arrived, credential).catch(() => {});
}

effect(() => {
  const workspace = shownWorkspace.value;
  const cardUrl = workspace?.connection.value.found?.cardUrl;
  if (cardUrl) untracked(() => void moveToCard(workspace, cardUrl));
});

function go(query: string) {
  if (query !== location.search) history.pushState(null, "", query);
  void connectFromLocation();
}

export function enterAddress(typed: string) {
  const agent = checked(typed);
  if (!agent) return;
  // Connecting again to the same agent keeps the interface and the extensions that were chosen.
  go(agentKey(agent) === shownWorkspace.value?.key ? queryWith({ agent: [agent] }) : `?${new URLSearchParams({ agent })}`);
}

/** Connects to the same agent again, with these query parameters replaced. */
export const choose = (changes: Record<string, string[]>) => go(queryWith(changes));

/** Another person's sign-in is first a sign-out. It rejects, and changes nothing, if the agent refuses the credential. */
export async function signIn(workspace: Workspace, offered: Credential) {
  const { credential, isSameUser } = await workspace.tryOut(offered);
  const keepsAll = isSameUser ?? (workspace.hasWriting && (await askIfSameUser()));
  // A sign-out, or another sign-in, has overtaken this one.
  if (workspaces.get(workspace.key) !== workspace) return;
  if (keepsAll) return workspace.signIn(credential);
  discard(workspace);
  const fresh = new Workspace(workspace.key, workspace.target.value);
  workspaces.set(fresh.key, fresh);
  await fresh.signIn(credential);
  if (shownWorkspace.value === workspace) await connectFromLocation();
}

export function signOut(workspace: Workspace) {
  discard(workspace);
  return connectFromLocation();
}
