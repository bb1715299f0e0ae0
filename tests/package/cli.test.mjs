import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { connect } from "a2a-edge";
import { root, startWorkerd } from "../support/workerd.mjs";
import { cli, jsonLines, startCli } from "./support/cli.mjs";
import { serve } from "./support/http.mjs";
import { card, chunksText } from "./support/mock-agent.mjs";

const server = await startWorkerd();
const cwd = mkdtempSync(join(tmpdir(), "a2a-edge-cli-"));
after(() => Promise.all([server.stop(), rmSync(cwd, { recursive: true })]));
const [open, keyed] = [`${server.url}/open`, `${server.url}/keyed`];

test("card shows a summary, or JSON, for an address typed without its scheme", async () => {
  const { stdout, code } = await cli(["card", keyed.replace("http://", "")]);
  assert.match(stdout, /^Scripted 1\.0\.0\n.*Interface +JSONRPC 1\.0 at http.*Credentials +bearer\n.*unsigned.*commands/s);
  assert.equal(code, 0);
  assert.deepEqual(jsonLines(await cli(["card", keyed, "--json"])), [(await connect(keyed)).card]);
});

test("send prints only the answer on standard output, from words or from standard input", async () => {
  const { code, stdout, stderr } = await cli(["send", open, "chunks", "20", "1", "3", "--binding", "HTTP+JSON"]);
  assert.deepEqual([code, stdout], [0, `${chunksText(20, 3)}\n`]);
  assert.match(stderr, /completed/);
  assert.deepEqual(await cli(["send", open, "-"], { input: "reply Grüße\n" }), { code: 0, stdout: "Grüße\n", stderr: "" });
});

test("send speaks gRPC-Web and A2A 0.3 when it is told to", async () => {
  for (const option of [["--binding", "grpc-web"], ["--protocol", "0.3"]]) {
    assert.equal((await cli(["send", open, "chunks 3 1 2", ...option])).stdout, "0 1 2 \n");
  }
});

test("send streams while the task runs, and task cancels it from elsewhere", async () => {
  const sending = startCli(["send", open, "chunks 1000 50 2"]);
  const [, id] = await sending.says(/Task (\S+) is running/);
  await sending.says(/0 1 2 /);
  assert.equal((await cli(["task", open, id, "--cancel"])).code, 0);
  const { code, stderr } = await sending.result;
  assert.equal(code, 1);
  assert.match(stderr, /canceled/);
});

test("a question exits with 6, and --task answers it", async () => {
  const asked = await cli(["send", open, "ask"]);
  assert.deepEqual([asked.code, asked.stdout], [6, "What should the artifact say?\n"]);
  const [, id] = /--task (\S+)/.exec(asked.stderr);
  assert.equal((await cli(["task", open, id, "--follow"])).code, 6);
  const events = jsonLines(await cli(["send", open, "Paris", "--task", id, "--json"]));
  assert.equal(events.at(-1).statusUpdate.status.state, "TASK_STATE_COMPLETED");
  assert.equal((await cli(["task", open, id])).stdout, "Paris\n");
});

test("a detached task is followed, and listed by state", async () => {
  const env = { A2A_BEARER: "alice-key" };
  const id = (await cli(["send", keyed, "chunks 5 100 2", "--detach"], { env })).stdout.trim();
  assert.equal((await cli(["task", keyed, id, "--follow"], { env })).stdout, `${chunksText(5, 2)}\n`);
  await (await connect(keyed, { auth: "alice-key" })).send("ask");
  assert.match((await cli(["task", keyed, "--state", "completed"], { env })).stdout, new RegExp(`^${id}\tcompleted\t\\S+\n$`));
  const [waiting, ...rest] = jsonLines(await cli(["task", keyed, "--state", "input-required", "--json", "--bearer", "alice-key"]));
  assert.deepEqual([waiting.status.state, rest], ["TASK_STATE_INPUT_REQUIRED", []]);
  assert.equal(jsonLines(await cli(["task", keyed, "--limit", "1", "--json", "-H", "Authorization: Bearer alice-key"])).length, 1);
});

test("files go out with their types, and come back whole without replacing one", async () => {
  const bytes = randomBytes(5000);
  writeFileSync(join(cwd, "Größe.PNG"), bytes);
  const files = ["-f", "Größe.PNG", "-f", "Größe.PNG;type=x/y", "-f", "https://files.example/a.pdf"];
  const sent = await cli(["send", open, ...files, "--data", '{"a":1}', "--save", "out", "--json"], { cwd });
  const { parts } = jsonLines(sent).find((event) => event.artifactUpdate).artifactUpdate.artifact;
  assert.deepEqual(parts.map((part) => part.data ?? part.mediaType), [{ a: 1 }, "image/png", "x/y", "application/pdf"]);
  assert.deepEqual(readdirSync(join(cwd, "out")).sort(), ["Größe-2.PNG", "Größe.PNG"]);
  assert.deepEqual(readFileSync(join(cwd, "out/Größe-2.PNG")), bytes);
});

test("a file that came in chunks is saved as one", async () => {
  const { task } = await (await connect(open)).send(["a", "bc", "d"].map((chunk) => new File([chunk], "whole.bin")));
  await cli(["task", open, task.id, "--save", "chunks"], { cwd });
  assert.deepEqual(readdirSync(join(cwd, "chunks")), ["whole.bin"]);
  assert.equal(readFileSync(join(cwd, "chunks/whole.bin"), "utf8"), "abcd");
});

test("an agent's file names choose no folder, and its text steers no terminal", async () => {
  const names = ["../up.txt", "..\\back.txt", ".profile", "..", "red\u001b[31m"];
  const { task } = await (await connect(open)).send(names.map((name) => new File(["x"], name)));
  const { stderr } = await cli(["task", open, task.id], { cwd });
  assert.ok(stderr.includes("red\uFFFD[31m"), stderr);
  await cli(["task", open, task.id, "--save", "names"], { cwd });
  assert.deepEqual(readdirSync(join(cwd, "names")).sort(), ["back.txt", "file", "profile", "red[31m", "up.txt"]);
});

test("each kind of credential, and a required extension, gets a message through", async () => {
  const cases = [
    ["trust/header", "--api-key", "bob-key"],
    ["trust/query", "--api-key", "bob-key"],
    ["trust/cookie", "--api-key", "bob-key"],
    ["trust/basic", "--basic", "bob:bob-key"],
    ["trust/extensions", "--extension", "urn:test:required:v1"],
  ];
  const answers = await Promise.all(cases.map(([mount, ...options]) => cli(["send", `${server.url}/${mount}`, "whoami", ...options])));
  const known = answers.map(({ stdout }) => JSON.parse(stdout)).map(({ name, extensions }) => name ?? extensions);
  assert.deepEqual(known, ["bob", "bob", "bob", "bob", ["urn:test:required:v1"]]);
});

test("each kind of failure has its exit code, and a message with the cause", async (t) => {
  const silent = await serve(t, () => undefined);
  const cases = [
    [1, /failed/, "send", open, "fail"],
    [2, /A command is needed/],
    [2, /no command "constructor"/, "constructor"],
    [2, /Usage: a2a-edge card URL/, "card"],
    [2, /--colour/, "card", open, "--colour"],
    [2, /nothing to send/, "send", open],
    [2, /absent\.txt cannot be attached/, "send", open, "-f", "absent.txt"],
    [2, /--data needs JSON/, "send", open, "--data", "{a}"],
    [2, /--follow needs a task's ID/, "task", open, "--follow"],
    [2, /must be a task state/, "task", open, "--state", "done"],
    [2, /--timeout needs a number/, "card", open, "--timeout", "soon"],
    [2, /must be "1.0" or "0.3"/, "card", open, "--protocol", "2"],
    [3, /No agent card/, "card", silent.url],
    [4, /The agent wants HTTP Bearer/, "send", keyed, "hello"],
    [4, /it is unsigned/, "card", open, "--verify"],
    [5, /TASK_NOT_FOUND/, "task", open, "missing"],
  ];
  for (const [expected, message, ...words] of cases) {
    const { code, stderr } = await cli(words, { cwd });
    assert.match(stderr, message);
    assert.equal(code, expected, stderr);
  }
});

test("a reader that leaves early is no error", async () => {
  const sending = startCli(["send", open, "chunks 100 20 2"]);
  await sending.says(/0 1 /);
  sending.child.stdout.destroy();
  const { code, stderr } = await sending.result;
  assert.deepEqual([code, /EPIPE/.test(stderr)], [0, false]);
});

test("the manual has every command's options", async () => {
  const manual = readFileSync(join(root, "docs/command-line.md"), "utf8");
  for (const name of ["card", "send", "task", "check"]) {
    const options = (await cli([name, "--help"])).stdout.match(/--[a-z-]+/g);
    assert.ok(options.length > 5);
    assert.deepEqual(options.filter((option) => !manual.includes(option)), [], name);
  }
});

test("check says whether the credentials that it is given are taken", async () => {
  assert.equal((await cli(["check", keyed, "--bearer", "alice-key"])).code, 0);
  const { code, stdout } = await cli(["check", keyed, "--bearer", "wrong"]);
  assert.match(stdout, /^error +JSONRPC: .* refused the credentials/m);
  assert.equal(code, 1);
});

test("check passes our own agents, and names an origin that is not let in", async () => {
  for (const address of [open, keyed]) {
    const result = await cli(["check", address, "--strict", "--json"]);
    assert.deepEqual(jsonLines(result).filter(({ level }) => level !== "ok"), []);
    assert.deepEqual([result.code, jsonLines(result).filter(({ subject }) => subject === "browser").length], [0, 3]);
  }
  const refused = await cli(["check", `${server.url}/plain`]);
  assert.match(refused.stdout, /^error +browser: .*Access-Control-Allow-Origin: https:\/\/page\.example/m);
  assert.equal(refused.code, 1);
  assert.equal((await cli(["check", `${server.url}/plain`, "--origin", "app.example"])).code, 0);
});

test("check finds the faults of a card, an endpoint and its CORS", async (t) => {
  const cors = { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*" };
  const served = card({
    version: "1",
    supportedInterfaces: [{ url: "/rpc", protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    default_input_modes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "a", name: "A", description: "Does it." }],
    securitySchemes: { key: { httpAuthSecurityScheme: { scheme: "Bearer" } } },
  });
  const site = await serve(t, ({ method, url }) => {
    if (method === "OPTIONS") return { status: 204, headers: cors };
    return url === "/rpc" ? { status: 401, headers: cors } : { json: served };
  });
  const result = await cli(["check", site.url]);
  assert.deepEqual(result.stdout.replaceAll(site.url, "").trimEnd().split("\n"), [
    "warning card: default_input_modes is not how A2A 1.0 names a field, so other clients may ignore it.",
    "warning card: The required field description is missing or empty.",
    "warning card: The required field skills[0].tags is missing or empty.",
    'warning card: The interface at "/rpc" needs an absolute HTTP address.',
    "error   browser: The 200 reply of /.well-known/agent-card.json needs Access-Control-Allow-Origin: https://page.example (or *), and has none.",
    "error   JSONRPC: /rpc asks for credentials, and the card has no securityRequirements.",
    "error   browser: The preflight of /rpc must add to Access-Control-Allow-Headers: authorization.",
  ]);
  assert.equal(result.code, 1);
});

test("card names the credentials that only a skill needs", async (t) => {
  const skills = [{ id: "pay", name: "Pay", description: "Pays", tags: ["money"], securityRequirements: [{ schemes: { key: {} } }] }];
  const { url } = await serve(t, () => ({ json: card({ skills }) }));
  assert.match((await cli(["card", url])).stdout, /Credentials +key for the skill pay\n/);
});
