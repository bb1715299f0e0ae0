import { finishSignIn } from "a2a-edge/oauth";
import { render } from "preact";
import { App } from "./inspector/App";
import { connectFromLocation, connection } from "./inspector/connection";
import { restoreTheme } from "./inspector/ThemeButton";

// This page is also where a provider sends the sign-in popup back to.
void finishSignIn();
restoreTheme();
addEventListener("popstate", connectFromLocation);
// Browsers fail a page's requests as it unloads, which must not be saved as the turn's outcome.
addEventListener("pagehide", () => connection.value.chat?.close());
addEventListener("pageshow", ({ persisted }) => persisted && connectFromLocation());
void connectFromLocation();
render(<App />, document.body);
