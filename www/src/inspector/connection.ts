import { signal } from "@preact/signals";
import { connect, type ConnectOptions } from "a2a-edge";
import { signInWithPopup } from "a2a-edge/oauth";
import { asFailure, type Failure } from "../controls/Problem";
import { optionsFor, type Credential, type Slot } from "../sign-in/credential";
import type { OAuthHost } from "../sign-in/SignIn";
import { note, recorder } from "../wire/log";
import { Chat } from "./chat";
import { keep, recall } from "./tab-storage";

/** With neither `chat` nor `failure`, it is still connecting. */
export interface Connection {
  address: string;
  /** The URIs of the extensions that are activated. */
  extensions?: string[];
  signedIn?: boolean;
  chat?: Chat;
  failure?: Failure;
  /** Whether the address is this page's own, which nobody asked for. */
  isGuess?: boolean;
}

export const connection = signal<Connection>({ address: "" });
export const oauth: OAuthHost = { redirectUri: location.origin + location.pathname, signIn: signInWithPopup };
let connecting: AbortController | undefined;

/** Connects to the agent in the page's query, or else to the page's own origin. */
export async function connectFromLocation() {
  const query = new URLSearchParams(location.search);
  const address = query.get("agent") ?? location.origin;
  const extensions = query.getAll("extension");
  const credential = recall("credential", address);
  const target = { address, extensions, signedIn: !!credential, isGuess: !query.has("agent") };

  connecting?.abort();
  const { signal } = (connecting = new AbortController());
  connection.value.chat?.close();
  connection.value = target;
  try {
    // A card is asked for without credentials.
    let slots: Slot[] = [];
    const agent = await connect(address, {
      ...optionsFor(credential, (renewed) => recall("credential", address) && keep("credential", address, renewed)),
      ...({ binding: query.get("binding"), protocolVersion: query.get("version") } as ConnectOptions),
      extensions,
      signal,
      verify: "optional",
      onExchange: recorder(() => slots),
      onNotice: note,
    });
    slots = credential?.slots ?? [];
    connection.value = { ...target, chat: new Chat(agent, address) };
  } catch (thrown) {
    if (!signal.aborted) connection.value = { ...target, failure: asFailure(thrown) };
  }
}

function go(query: URLSearchParams) {
  if (`?${query}` !== location.search) history.pushState(null, "", `?${query}`);
  void connectFromLocation();
}

export const connectTo = (agent: string) => go(new URLSearchParams({ agent }));

/** Connects to the same agent again, with these query parameters replaced. */
export function choose(changes: Record<string, string[]>) {
  const query = new URLSearchParams(location.search);
  for (const [name, values] of Object.entries({ agent: [connection.value.address], ...changes })) {
    query.delete(name);
    for (const value of values) query.append(name, value);
  }
  go(query);
}

export function setCredential(credential: Credential | undefined) {
  const { address } = connection.value;
  keep("credential", address, credential);
  // The next person to sign in must not see this one's conversation.
  if (!credential) keep("chat", address, undefined);
  choose({});
}
