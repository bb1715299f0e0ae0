// gRPC-Web in both directions, each against code that is not ours.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { Code } from "@connectrpc/connect";
import { startWorkerd } from "../support/workerd.mjs";
import { startPackedClient } from "./clients.mjs";
import { startConnectClient } from "./connect-client.mjs";
import fullCard from "./full-card.json" with { type: "json" };
import { startPythonGrpcAgent } from "./peers.mjs";
import { callScenarios, request } from "./scenarios.mjs";
import { startTraefik } from "./traefik.mjs";

describe("Connect's client against our Worker", () => {
  let worker, client;
  before(async () => {
    client = startConnectClient();
    worker = await startWorkerd();
  });
  after(() => worker?.stop());
  const connect = (mount, options) => client.connect({ url: worker.url + mount, ...options });

  callScenarios(() => connect("/keyed", { bearer: "alice-key" }));

  test("the extended card is the one that HTTP+JSON gives", async () => {
    const inJson = await fetch(`${worker.url}/tck/a2a/extendedAgentCard`).then((response) => response.json());
    const card = await (await connect("/tck")).call("GetExtendedAgentCard", {});
    // Protobuf leaves an empty list out.
    const emptied = (_, value) => (value?.length === 0 ? undefined : value);
    assert.deepEqual(card, JSON.parse(JSON.stringify(inJson, emptied)));
  });

  test("an error has its status and its details", async () => {
    const agent = await connect("/open");
    const domain = "a2a-protocol.org";
    await assert.rejects(agent.call("GetTask", { id: "nothing é" }), { status: Code.NotFound, domain, message: /nothing é/ });
    await assert.rejects(agent.call("SendMessage", request([])), { status: Code.InvalidArgument, field: "message.parts" });
    await assert.rejects((await connect("/keyed")).call("ListTasks", {}), { status: Code.Unauthenticated });
  });

  test("metadata carries the version and the extensions", async () => {
    const send = async (mount, options) => (await connect(mount, options)).call("SendMessage", request("Hello"));
    for (const version of ["9.0", "0.3"]) {
      await assert.rejects(send("/open", { headers: { "A2A-Version": version } }), { code: "VERSION_NOT_SUPPORTED" });
    }
    await assert.rejects(send("/tck-extension"), { code: "EXTENSION_SUPPORT_REQUIRED", status: Code.FailedPrecondition });
    const extension = "urn:a2a:tck:required-extension";
    let activated;
    const onHeader = (headers) => (activated = headers.get("A2A-Extensions"));
    await send("/tck-extension", { headers: { "A2A-Extensions": extension }, onHeader });
    assert.equal(activated, extension);
  });

  test("the card claims plain gRPC only at a front end that the operator names", async () => {
    const plain = async (mount) => (await connect(mount)).card.supportedInterfaces.filter((it) => it.protocolBinding === "GRPC");
    assert.deepEqual(await plain("/open"), []);
    assert.deepEqual(await plain("/fronted"), [{ url: "grpc.example:443", protocolBinding: "GRPC", protocolVersion: "1.0" }]);
  });
});

describe("our client against the Python SDK's gRPC server, behind traefik", () => {
  let server, proxy, client, binding;
  before(async () => {
    client = await startPackedClient();
    server = await startPythonGrpcAgent();
    proxy = await startTraefik(server.url);
    binding = (await client.load("a2a-edge/grpc-web")).grpcWeb;
  });
  after(() => Promise.all([server, proxy, client].map((it) => it?.stop())));
  const connect = () => {
    const supportedInterfaces = [{ url: proxy.address, protocolBinding: "GRPC", protocolVersion: "1.0" }];
    const card = { name: "gRPC", supportedInterfaces, capabilities: { streaming: true } };
    return client.connect({ url: card, cardUrl: "http://127.0.0.1/", binding });
  };

  callScenarios(connect);

  test("every field of the extended card arrives", async () => {
    assert.deepEqual(await (await connect()).call("GetExtendedAgentCard"), fullCard);
  });
});
