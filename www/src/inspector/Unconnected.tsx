import { Problem } from "../controls/Problem";
import { SignIn } from "../sign-in/SignIn";
import { connectFromLocation, oauth, setCredential, type Connection } from "./connection";

export function Unconnected({ address, failure, isGuess, signedIn = false }: Connection) {
  if (!failure) {
    return (
      <p class="empty muted" role="status">
        Connecting to {address}…
      </p>
    );
  }
  if (isGuess && ["DISCOVERY", "NETWORK"].includes(failure.code ?? "")) {
    return (
      <div class="empty stack">
        <h2>Inspect any A2A agent</h2>
        <p>Enter its address above, or the address of its card. Requests go straight from your browser to the agent.</p>
      </div>
    );
  }
  return (
    <div class="unconnected column stack">
      <Problem title={`Could not connect to ${address}`} failure={failure}>
        <button onClick={connectFromLocation}>Try again</button>
      </Problem>
      {(signedIn || failure.code === "UNAUTHENTICATED") && (
        <div class="box">
          <SignIn card={undefined} oauth={oauth} signedIn={signedIn} onChange={setCredential} />
        </div>
      )}
    </div>
  );
}
