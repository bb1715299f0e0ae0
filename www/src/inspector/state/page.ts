// Which agent the page shows. Its query is the record of that, so that links, Back and a reload all work.
import { computed, signal } from "@preact/signals";
import { agentKey, checkedAddress, foreignOrigin } from "../../address";
import { asFailure, type Failure } from "../../controls/Problem";
import type { Target } from "./connection";
import { moveStored } from "./tab-storage";
import { Workspace } from "./workspace";

const workspaces = new Map<string, Workspace>();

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

function queryWith(changes: Record<string, string[]>): string {
  const query = new URLSearchParams(location.search);
  for (const [name, values] of Object.entries(changes)) {
    query.delete(name);
    for (const value of values) query.append(name, value);
  }
  return `?${query}`;
}

async function openQuery(): Promise<Workspace | undefined> {
  const query = new URLSearchParams(location.search);
  askedAddress.value = query.get("agent") ?? undefined;
  const address = checked(askedAddress.value ?? location.origin);
  const workspace = show(address ? targetOf(address, query) : undefined);
  await workspace?.open(targetOf(address as string, query));
  return workspace;
}

/** Connects to the agent in the page's query. An endpoint's address gives way to that of its card's agent. */
export async function connectFromLocation() {
  const workspace = await openQuery();
  const cardUrl = workspace?.connection.value.found?.cardUrl;
  if (!cardUrl || workspace !== shownWorkspace.value || foreignOrigin(cardUrl, workspace.key)) return;
  const home = agentKey(cardUrl);
  if (home === workspace.key) return;
  workspace.close();
  workspaces.delete(workspace.key);
  moveStored(workspace.key, home);
  history.replaceState(null, "", queryWith({ agent: [home] }));
  await openQuery();
}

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

export function signOut(workspace: Workspace) {
  workspace.erase();
  workspaces.delete(workspace.key);
  return connectFromLocation();
}
