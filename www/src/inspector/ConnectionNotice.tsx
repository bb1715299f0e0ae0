import { Problem } from "../controls/Problem";
import { needsSignIn } from "../sign-in/check";
import { addressFailure, connectFromLocation, isMissedGuess, shownWorkspace } from "./state/page";
import { goToSignIn, isWide, shownPane } from "./state/view";

function Notice() {
  if (addressFailure.value) return <Problem title="That is not an agent's address" failure={addressFailure.value} />;
  const workspace = shownWorkspace.value;
  if (!workspace || isMissedGuess.value) return null;
  const { failure, found, unusableCard, needsTrust, foreignOrigin = "" } = workspace.connection.value;
  const chatSaysSo = workspace.chat.view.value.reconnecting && (isWide.value || shownPane.value === "Chat");
  if (!failure || chatSaysSo) return null;
  const { address } = workspace.target.value;
  const title = found || unusableCard ? "This page cannot call the agent" : `Could not connect to ${address}`;
  return (
    <Problem title={title} failure={failure}>
      <div class="row wrap">
        {needsTrust ? (
          <button onClick={() => workspace.trust(foreignOrigin)}>Allow {foreignOrigin}</button>
        ) : (
          <button onClick={connectFromLocation}>Try again</button>
        )}
        {needsSignIn(failure) && <button onClick={goToSignIn}>Go to sign-in</button>}
        {(workspace.isRetrying.value || workspace.isConnecting.value) && <span class="muted">Reconnecting…</span>}
      </div>
    </Problem>
  );
}

/** Above the panes, so that it is seen whichever is shown. */
export function ConnectionNotice() {
  return (
    <div class="connection-notice">
      <Notice />
    </div>
  );
}
