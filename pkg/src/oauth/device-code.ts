import * as oauth from "oauth4webapi";
import { A2AError } from "../error.js";
import type { AgentCard } from "../model.js";
import { register, secure, type SignInOptions } from "./provider.js";
import { explained, prepare, requestTokens } from "./requests.js";
import { Session, toSaved } from "./session.js";

const GRANT = "urn:ietf:params:oauth:grant-type:device_code";
/** RFC 8628's default wait between polls, and its step when told to slow down. */
const POLL_SECONDS = 5;

/** What to show a person, so that they can sign in on another screen. */
export interface DeviceCode {
  /** What the person types at `url`. */
  code: string;
  url: string;
  /** An address that has the code in it, if the provider gives one. */
  completeUrl: string | undefined;
}

/** The options of `signInWithDeviceCode`. */
export interface DeviceOptions extends SignInOptions {
  /** Shows the person where to sign in. */
  onCode(code: DeviceCode): void;
}

/** The device code flow: a person signs in on another screen. Resolves once they have. */
export async function signInWithDeviceCode(card: AgentCard, options: DeviceOptions): Promise<Session> {
  const registration = await register(card, "deviceCode", options);
  const device = await explained(options.signal, async () => {
    const { who, options: how } = prepare(registration, options);
    const response = await oauth.deviceAuthorizationRequest(...who, registration.parameters, how);
    return oauth.processDeviceAuthorizationResponse(who[0], who[1], response);
  });
  const page = (url: string) => secure(url, "verification page").href;
  const complete = device.verification_uri_complete;
  options.onCode({ code: device.user_code, url: page(device.verification_uri), completeUrl: complete && page(complete) });

  const deadline = Date.now() + device.expires_in * 1000;
  for (let seconds = device.interval ?? POLL_SECONDS; Date.now() < deadline; ) {
    await sleep(seconds * 1000, options.signal);
    try {
      const tokens = await requestTokens(registration, options, GRANT, { device_code: device.device_code });
      return new Session(toSaved(registration, tokens), options);
    } catch (thrown) {
      if (!(thrown instanceof A2AError)) throw thrown;
      const { error } = Object(thrown.details[0]);
      if (error === "slow_down" || thrown.code !== "UNAUTHENTICATED") seconds += POLL_SECONDS;
      else if (error !== "authorization_pending") throw thrown;
    }
  }
  throw new A2AError("TIMEOUT", "The code expired before anyone signed in with it");
}

function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => (clearTimeout(timer), reject(signal?.reason));
    const timer = setTimeout(() => resolve(signal?.removeEventListener("abort", abort)), ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}
