// The inspector as it is deployed: the page, the agent and the provider each on an HTTPS origin of its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import { join } from "node:path";
import { test } from "node:test";
import express from "express";
import { launchChromium } from "../support/chromium.mjs";
import { root, startWorkerd } from "../support/workerd.mjs";
import { APP, startProvider } from "../trust/provider.mjs";
import { button, isMidStream, output, reaches, send, showsEveryChunkOnce } from "./chat.mjs";
import { approve } from "./provider-pages.mjs";

function selfSigned() {
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1 -keyout -";
  const pem = execFileSync("openssl", request.split(" "), { encoding: "utf8", stdio: "pipe" });
  const [key, cert] = pem.match(/-----BEGIN[^]*?-----END.*\n/g);
  return { key, cert };
}

/** Chromium accepts this one key, and checks every other certificate as usual. */
function trusting({ cert }) {
  const publicKey = new X509Certificate(cert).publicKey.export({ type: "spki", format: "der" });
  return `--ignore-certificate-errors-spki-list=${createHash("sha256").update(publicKey).digest("base64")}`;
}

/** workerd itself ends TLS, and fetches the provider's keys over it. */
function withTls({ key, cert }) {
  const keypair = `(privateKey = ${JSON.stringify(key)}, certificateChain = ${JSON.stringify(cert)})`;
  const socket = `(name = "http", https = (tlsOptions = (keypair = ${keypair})), service = "main")`;
  const network = `(allow = ["127.0.0.1/32"], tlsOptions = (trustedCertificates = [${JSON.stringify(cert)}]))`;
  return (config) => config.replace("Shared.steeredHttp", socket).replace("Shared.loopback", `(name = "loopback", network = ${network})`);
}

test("the inspector on HTTPS signs in to an HTTPS agent with OAuth, and streams from one", async (t) => {
  const tls = selfSigned();
  const site = createServer(tls, express().use(express.static(join(root, "www/dist")))).listen(0, "127.0.0.1");
  await once(site, "listening");
  t.after(() => site.close().closeAllConnections());
  const inspector = `https://127.0.0.1:${site.address().port}/`;

  const provider = await startProvider({ tls, redirectUris: [inspector] });
  t.after(provider.stop);
  process.env.ISSUER = provider.issuer;
  const server = await startWorkerd("scripted", { edit: withTls(tls) });
  t.after(server.stop);
  const agents = `https://127.0.0.1:${server.port}`;

  const browser = await launchChromium({ args: [trusting(tls)] });
  t.after(() => browser.close());
  const context = await browser.newContext();
  const origins = new Set();
  context.on("response", (response) => origins.add(new URL(response.url()).origin));
  const page = await context.newPage();

  await page.goto(`${inspector}?agent=${agents}/trust/oidc`);
  await page.getByLabel("Client ID").fill(APP.id);
  const [popup] = await Promise.all([context.waitForEvent("page"), button(page, "Sign in").click()]);
  await approve(popup, "ines");
  await button(page, "Sign out").waitFor();
  await send(page, "whoami");
  await reaches(page, "Completed");
  assert.match(await output(page).textContent(), /"name": "ines"/);

  await page.goto(`${inspector}?agent=${agents}/open`);
  await send(page, "chunks 80 50 4");
  await isMidStream(page);
  await page.reload();
  await showsEveryChunkOnce(page, 80);
  assert.deepEqual(origins, new Set([new URL(inspector).origin, agents, provider.issuer]));
});
