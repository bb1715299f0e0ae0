// Runs as a content script and in page.html. The DOM is its only way to talk to a test.
import { openRelay } from "a2a-edge/extension";

const relay = openRelay((conversations) => (document.body.dataset.conversations = JSON.stringify(conversations)));

document.addEventListener("command", async ({ detail }) => {
  const [command, ...parameters] = JSON.parse(detail);
  const answer = await Promise.try(() => relay[command](...parameters)).then(
    (result) => ({ result }),
    ({ code, message }) => ({ code, message }),
  );
  document.dispatchEvent(new CustomEvent("answer", { detail: JSON.stringify(answer) }));
});
