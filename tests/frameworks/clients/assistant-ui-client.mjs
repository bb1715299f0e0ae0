// assistant-ui's A2A runtime, in a React tree. It speaks HTTP+JSON, and streams where the card allows.
import { AssistantRuntimeProvider } from "@assistant-ui/core/react";
import { useA2AAgentCard, useA2AArtifacts, useA2ARuntime } from "@assistant-ui/react-a2a";
import { useAuiState } from "@assistant-ui/store";
import { setTimeout as sleep } from "node:timers/promises";
import { createElement } from "react";
import renderer from "react-test-renderer";
import { converse } from "./conversing.mjs";

const textOf = (parts) => parts.map((part) => part.text ?? "").join("");

async function until(check) {
  while (!check()) await sleep(5);
}

/** The thread's last message is the bubble. Artifacts are apart, for the page to show if it will. */
function seenIn({ content, status }, artifacts) {
  const parts = artifacts.flatMap((artifact) => artifact.parts);
  const kind = { "requires-action": "question", incomplete: "failure" }[status.type] ?? "bubble";
  return {
    [kind]: textOf(content),
    text: textOf(parts),
    files: parts.filter((part) => part.raw).map(({ mediaType, raw }) => ({ mediaType, raw })),
  };
}

await converse(async function* ({ url, messages }) {
  const page = {};
  function Panel() {
    page.card = useA2AAgentCard();
    page.thread = useAuiState((state) => state.thread);
    page.artifacts = useA2AArtifacts();
    return null;
  }
  function Chat() {
    page.runtime = useA2ARuntime({ baseUrl: url, basePath: "/a2a" });
    return createElement(AssistantRuntimeProvider, { runtime: page.runtime }, createElement(Panel));
  }
  const tree = renderer.create(createElement(Chat));
  await until(() => page.card);
  for (const [turn, message] of messages.entries()) {
    const part = message.raw ? { type: "file", data: message.raw, mimeType: message.mediaType } : { type: "text", text: message };
    page.runtime.thread.append({ role: "user", content: [part] });
    await until(() => page.thread.messages.length === 2 * (turn + 1) && !page.thread.isRunning);
    yield seenIn(page.thread.messages.at(-1), page.artifacts);
  }
  tree.unmount();
});
