import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "a2a-edge";
import { serve } from "./support/http.mjs";
import { card, events, mockAgent, status, task } from "./support/mock-agent.mjs";

const key = (location, name) => ({ apiKeySecurityScheme: { location, name } });
const SCHEMES = {
  header: key("header", "X-Key"),
  query: key("query", "api key"),
  cookie: key("cookie", "sid"),
  bearer: { httpAuthSecurityScheme: { scheme: "bearer" } },
  basic: { httpAuthSecurityScheme: { scheme: "Basic" } },
  oauth: { openIdConnectSecurityScheme: { openIdConnectUrl: "https://login.test/" } },
  certificate: { mtlsSecurityScheme: {} },
};

/** Each choice lists the schemes that are needed together. */
const requiring = (...choices) => ({
  securitySchemes: SCHEMES,
  securityRequirements: choices.map((names) => ({
    schemes: Object.fromEntries(names.map((name) => [name, { list: name === "oauth" ? ["read"] : [] }])),
  })),
});

const found = () => Response.json(task("WORKING").task);
const unauthenticated = () => new Response(null, { status: 401 });

function secretsIn({ url, headers }) {
  const named = ["Authorization", "X-Key", "Cookie"].flatMap((name) => new Headers(headers).get(name) ?? []);
  return [...named, new URL(url, "https://agent.test").search].filter(Boolean);
}

test("only the credentials of the first requirement that can be met are sent", async () => {
  const all = { bearer: "t", apiKey: "k&1", basic: { username: "ü", password: "p:w" } };
  const cases = [
    [[["header"], ["bearer"]], all, ["k&1"]],
    [[["header"], ["bearer"]], "t", ["Bearer t"]],
    [[["query"]], all, ["?api+key=k%261"]],
    [[["cookie"]], all, ["sid=k&1"]],
    [[["basic"]], all, [`Basic ${Buffer.from("ü:p:w").toString("base64")}`]],
    [[["oauth", "header"]], all, ["Bearer t", "k&1"]],
    [[["header", "query"]], { schemes: { header: "a", query: "b" } }, ["a", "?api+key=b"]],
    [[["certificate"], [], ["header", "certificate"]], all, ["k&1"]],
  ];
  for (const [choices, auth, expected] of cases) {
    const { agent, requests } = await mockAgent([found], { card: card(requiring(...choices)), auth });
    await agent.getTask("t");
    assert.deepEqual(secretsIn(requests[0]), expected, JSON.stringify(choices));
  }
});

test("without a fitting credential, the error says what the agent wants", async () => {
  const served = card(requiring(["header", "oauth"], ["basic"]));
  const message =
    /The agent wants an API key in X-Key \("header"\) and an OAuth access token \("oauth"\) with the scopes read, or HTTP Basic credentials \("basic"\)$/;
  const { agent } = await mockAgent([unauthenticated], { card: served });
  await assert.rejects(agent.send("Hello"), { code: "UNAUTHENTICATED", message });
  await assert.rejects(connect(served, { auth: { apiKey: "half" } }), { code: "INVALID_PARAMS", field: "auth", message });
});

test("a token function is asked again once, with the token that was refused", async () => {
  const asked = [];
  const bearer = ({ refused }) => `t${asked.push(refused)}`;
  const { agent, requests } = await mockAgent([unauthenticated, found, unauthenticated, unauthenticated], { auth: { bearer } });
  await agent.getTask("t");
  await assert.rejects(agent.getTask("t"), { code: "UNAUTHENTICATED", status: 401 });
  assert.deepEqual(asked, [undefined, "t1", undefined, "t3"]);
  assert.deepEqual(requests.flatMap(secretsIn), ["Bearer t1", "Bearer t2", "Bearer t3", "Bearer t4"]);

  const failing = await mockAgent([], { auth: { bearer: () => Promise.reject(new Error("The vault is shut")) } });
  await assert.rejects(failing.agent.getTask("t"), { code: "UNAUTHENTICATED", message: /The vault is shut/ });
});

test("a redirect carries no kind of credential to another origin", async (t) => {
  const elsewhere = await serve(t, () => ({ status: 401 }));
  const site = await serve(t, ({ url }) => ({ status: 307, headers: { Location: elsewhere.url + url } }));
  const supportedInterfaces = [{ url: site.url, protocolBinding: "HTTP+JSON", protocolVersion: "1.0" }];
  const auth = { bearer: "secret", apiKey: "secret", basic: { username: "a", password: "secret" } };
  for (const name of ["header", "query", "cookie", "bearer", "basic"]) {
    const agent = await connect(card({ supportedInterfaces, ...requiring([name]) }), { auth });
    const isFollowed = name === "bearer" || name === "basic";
    await assert.rejects(agent.getTask("t"), isFollowed ? { status: 401 } : { status: 307, message: /redirect/ }, name);
    assert.equal(secretsIn(site.requests.at(-1)).length, 1, name);
  }
  assert.equal(elsewhere.requests.length, 2);
  await assert.rejects(connect(`${site.url}/card.json`, { auth }), { status: 401 });
  assert.deepEqual(elsewhere.requests.flatMap(secretsIn), []);
});

test("the exchange hook sees each request and reply without credentials, and may add a header", async () => {
  const steps = [];
  const stream = [task("WORKING"), status("COMPLETED", "Done")];
  const { agent, requests } = await mockAgent([events(stream), () => Promise.reject(new Error("Unplugged"))], {
    card: card(requiring(["query", "bearer"])),
    auth: { apiKey: "secret", bearer: "secret" },
    headers: { "X-Own": "secret" },
    onExchange(step) {
      if (step.type === "request") step.headers.set("traceparent", `trace-${step.id}`);
      steps.push({ ...step, headers: step.headers && Object.fromEntries(step.headers) });
    },
  });
  await Array.fromAsync(agent.stream("Hello"));
  await assert.rejects(agent.getTask("t"), { code: "NETWORK" });

  assert.deepEqual(steps.map(({ id, type }) => `${id} ${type}`), ["1 request", "1 response", "1 data", "2 request", "2 failure"]);
  const [request, response, data, , failure] = steps;
  assert.deepEqual([request.method, request.url, request.body], ["POST", "https://agent.test/a2a/message:stream", requests[0].body]);
  assert.deepEqual([response.status, response.headers["content-type"]], [200, "text/event-stream"]);
  assert.equal(Buffer.from(data.bytes).toString(), await events(stream).text());
  assert.match(failure.message, /Unplugged/);
  assert.doesNotMatch(JSON.stringify(steps), /secret/);
  assert.deepEqual(requests.map(({ headers }) => new Headers(headers).get("traceparent")), ["trace-1", "trace-2"]);
});

test("a hook that throws breaks no call", async () => {
  const { agent } = await mockAgent([found], { onExchange: () => assert.fail("The audit log is full") });
  assert.equal((await agent.getTask("t")).id, "t");
});

test("a network error does not quote a key that travels in the query", async () => {
  const quoting = ({ url }) => Promise.reject(new Error(`No route to ${url}`));
  const { agent } = await mockAgent([quoting], { card: card(requiring(["query"])), auth: { apiKey: "secret" } });
  await assert.rejects(agent.getTask("t"), { code: "NETWORK", message: /^(?!.*secret).*No route to/ });
});

test("a request for an extension's route is given the credentials that a call has", async () => {
  const supportedInterfaces = [{ url: "https://agent.test/a2a/?v=1", protocolBinding: "HTTP+JSON", protocolVersion: "1.0" }];
  const securitySchemes = { key: { apiKeySecurityScheme: { location: "query", name: "key" } } };
  const keyed = await connect(card({ supportedInterfaces, securitySchemes }), { auth: { apiKey: "k" }, headers: { "X-Team": "red" } });
  const { url, headers, redirect } = await keyed.authorize("edge/files?name=a");
  assert.deepEqual([url, [...headers], redirect], ["https://agent.test/a2a/edge/files?name=a&v=1&key=k", [["x-team", "red"]], "manual"]);

  const signedIn = await connect(card(), { auth: { bearer: ({ refused }) => (refused ? "new" : "old") } });
  const { token } = await signedIn.authorize("edge/files");
  assert.equal((await signedIn.authorize("edge/files", token)).headers.get("Authorization"), "Bearer new");
});

test("auth of a shape that is not understood is refused, and not dropped", async () => {
  for (const auth of [{ token: "secret" }, 7, Promise.resolve("secret")]) {
    await assert.rejects(connect(card(), { auth }), { code: "INVALID_PARAMS", field: "auth" });
  }
});
