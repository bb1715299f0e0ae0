// The official SDKs' own code for signing and verifying cards, behind one interface.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { mock } from "node:test";
import { AgentCard, generateAgentCardSignature, verifyAgentCardSignature } from "@a2a-js/sdk";
import { importJWK } from "jose";

export const javaScriptSigner = {
  async sign(card, key) {
    const sign = generateAgentCardSignature(await importJWK(key), { alg: key.alg, kid: key.kid, typ: "JOSE" });
    // As its server sends a card.
    return JSON.parse(JSON.stringify(await sign(AgentCard.fromJSON(card))));
  },
  /** Its client parses a card before the check, while an application may pass the JSON. */
  async verifies(card, key) {
    const [parsed, plain] = [await accepts(AgentCard.fromJSON(card), key), await accepts(card, key)];
    assert.equal(parsed, plain);
    return plain;
  },
};

async function accepts(card, key) {
  // It reports each signature that it passes over.
  const debug = mock.method(console, "debug", () => {});
  try {
    await verifyAgentCardSignature(() => importJWK(key))(card);
    return true;
  } catch (error) {
    if (/No valid signatures/.test(error.message)) return false;
    throw error;
  } finally {
    debug.mock.restore();
  }
}

export function startPythonSigner() {
  if (!process.env.TOOLS) throw new Error("TOOLS is not set: run this through `make test`");
  const child = spawn(join(process.env.TOOLS, "python-signing/bin/python"), [join(import.meta.dirname, "signer.py")]);
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = (action) => async (card, key) => {
    child.stdin.write(`${JSON.stringify([action, card, key])}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error(`signer.py ended:\n${log}`);
    return JSON.parse(value);
  };
  return { sign: ask("sign"), verifies: ask("verifies"), stop: () => child.stdin.end() };
}
