export {
  finishSignIn,
  signInWithIdentity,
  signInWithPopup,
  signInWithRedirect,
  type BrowserOptions,
} from "./browser.js";
export { signInAsClient, type ClientOptions } from "./client-credentials.js";
export { signInWithDeviceCode, type DeviceCode, type DeviceOptions } from "./device-code.js";
export { offersOf, type Flow, type Offer } from "./offers.js";
export type { SignInOptions } from "./provider.js";
export { Session, type SavedSession, type SessionOptions } from "./session.js";
