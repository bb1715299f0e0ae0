import { finishSignIn } from "a2a-edge/oauth";
import { render } from "preact";
import { App } from "./inspector/App";
import { connectFromLocation, hasWorkThatWouldBeLost, shownWorkspace } from "./inspector/state/page";
import { respellStored } from "./tab-storage";
import { restoreTheme } from "./controls/ThemeButton";

// This page is also where a provider sends the sign-in popup back to.
void finishSignIn();
restoreTheme();
respellStored();
addEventListener("popstate", connectFromLocation);
addEventListener("beforeunload", (event) => hasWorkThatWouldBeLost() && event.preventDefault());
// Browsers fail a page's requests as it unloads, which must not be saved as the turn's outcome.
addEventListener("pagehide", () => shownWorkspace.value?.close());
addEventListener("pageshow", ({ persisted }) => persisted && connectFromLocation());
void connectFromLocation();
render(<App />, document.body);
