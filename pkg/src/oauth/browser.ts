// The three ways that a browser takes a person to a provider and back.
import { A2AError, invalid } from "../error.js";
import type { AgentCard } from "../model.js";
import { begin, complete, type Attempt } from "./authorization-code.js";
import type { SignInOptions } from "./provider.js";
import type { Session, SessionOptions } from "./session.js";

/** Names both the stored attempt of a redirect, and the channel that a popup answers on. */
const NAME = "a2a-edge/oauth";
const POPUP_STATE = "popup.";
const WATCH_MS = 500;

/** The options of a sign-in by popup or by redirect. */
export interface BrowserOptions extends SignInOptions {
  /** A page of this origin that calls `finishSignIn`. By default this one, without its query. */
  redirectUri?: string | undefined;
}

const returnAddress = ({ redirectUri }: BrowserOptions) => new URL(redirectUri ?? location.pathname, location.href).href;
const gaveUp = (reason: string) => new A2AError("UNAUTHENTICATED", `The sign-in did not finish: ${reason}`);

/** Signs in through a popup. Call it straight from a click, or the browser blocks the window. */
export async function signInWithPopup(card: AgentCard, options: BrowserOptions): Promise<Session> {
  const popup = open("", "_blank", "popup,width=520,height=680");
  if (!popup) throw gaveUp("the browser blocked the popup");
  try {
    const attempt = await begin(card, options, returnAddress(options), POPUP_STATE);
    popup.location.href = attempt.url;
    return await complete(attempt, await callbackFrom(popup, attempt, options.signal), options);
  } finally {
    popup.close();
  }
}

/** A channel, since a provider's opener policy can cut a popup off from its opener. */
function callbackFrom(popup: Window, { state }: Attempt, signal: AbortSignal | undefined): Promise<string> {
  const channel = new BroadcastChannel(NAME);
  let watch: ReturnType<typeof setInterval>;
  return new Promise<string>((resolve, reject) => {
    channel.onmessage = ({ data }) => new URL(data).searchParams.get("state") === state && resolve(data);
    // A popup that is cut off looks closed too, but it keeps the focus. The second look lets an answer arrive.
    let looksClosed = 0;
    watch = setInterval(() => {
      looksClosed = popup.closed && document.hasFocus() ? looksClosed + 1 : 0;
      if (signal?.aborted) reject(signal.reason);
      else if (looksClosed > 1) reject(gaveUp("the popup was closed"));
    }, WATCH_MS);
  }).finally(() => {
    clearInterval(watch);
    channel.close();
  });
}

/** Leaves for the provider. Back at `redirectUri`, `finishSignIn` gives the session. */
export async function signInWithRedirect(card: AgentCard, options: BrowserOptions): Promise<void> {
  const attempt = await begin(card, options, returnAddress(options));
  sessionStorage.setItem(NAME, JSON.stringify(attempt));
  location.assign(attempt.url);
}

/**
 * Call this as the page at `redirectUri` loads. After a redirect it gives the session. In a popup
 * it passes the provider's answer to the opener, and closes the window. Otherwise it does nothing.
 */
export async function finishSignIn(options: SessionOptions = {}): Promise<Session | undefined> {
  const callback = location.href;
  const url = new URL(callback);
  const state = url.searchParams.get("state");
  if (state?.startsWith(POPUP_STATE)) {
    new BroadcastChannel(NAME).postMessage(callback);
    return void close();
  }
  const attempt: Attempt | null = JSON.parse(sessionStorage.getItem(NAME) ?? "null");
  if (attempt?.state !== state) return undefined;
  sessionStorage.removeItem(NAME);
  history.replaceState(history.state, "", attempt.redirectUri);
  return complete(attempt, callback, options);
}

interface Identity {
  getRedirectURL(): string;
  launchWebAuthFlow(details: { url: string; interactive: boolean }): Promise<string | undefined>;
}

/** Signs in from an extension. Register `chrome.identity.getRedirectURL()` with the provider. */
export async function signInWithIdentity(card: AgentCard, options: SignInOptions): Promise<Session> {
  const identity = (globalThis as { chrome?: { identity?: Identity } }).chrome?.identity;
  if (!identity) throw invalid("permissions", 'in the manifest must include "identity"');
  const attempt = await begin(card, options, identity.getRedirectURL());
  const callback = await identity.launchWebAuthFlow({ url: attempt.url, interactive: true }).catch((error: Error) => {
    throw gaveUp(error.message);
  });
  if (!callback) throw gaveUp("the browser gave no answer");
  return complete(attempt, callback, options);
}
