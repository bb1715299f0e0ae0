// On a Worker the policy reads URLs with the runtime's parser. These are judged as text, and never requested.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startAgents } from "./support.mjs";

const agents = await startAgents();
after(() => agents.stop());

const judge = async (url, more) => (await fetch(`${agents.url}/url-policy?${new URLSearchParams({ url, ...more })}`)).text();

test("private hosts are refused in every spelling", async () => {
  const names = "localhost LOCALHOST. app.localhost printer.local db.internal intranet router.home.arpa localhost:8443";
  const v4 = "127.0.0.1 127.0.0.1. 127.1 2130706433 0x7f000001 0177.0.0.1 %31%32%37.0.0.1 ①②⑦.0.0.1 127。0。0。1 0.0.0.0";
  const ranges = "10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 [::1] [::1]:8443 [::ffff:127.0.0.1] [fe80::1] [fd00::1]";
  const disguises = "localhost#.example.com localhost?.example.com localhost\\.example.com localhost\\@example.com";
  for (const host of [names, v4, ranges, disguises].join(" ").split(" ")) {
    assert.match(await judge(`https://${host}/hook`), /^must name a public host/, host);
  }
});

test("only plain HTTPS URLs pass, in the form that will be requested", async () => {
  assert.equal(await judge(" HTTPS://Example.com:443/a b"), "https://example.com/a%20b");
  for (const url of ["http://example.com", "ftp://example.com", "file:///x", "data:,x", "blob:https://example.com/x"]) {
    assert.equal(await judge(url), "must start with https://", url);
  }
  for (const user of ["example.com", ":secret", "a@b"]) assert.match(await judge(`https://${user}@example.org`), /user name/);
  for (const url of ["/hook", "", "https://", "https://a b/"]) assert.equal(await judge(url), "is not an absolute URL", url);
});

test("an allow-list matches whole labels", async () => {
  const only = "Hooks.example.com *.bücher.example other.example:8443 third.example/path";
  assert.equal(await judge("https://hooks.example.com", { only }), "https://hooks.example.com/");
  assert.equal(await judge("https://a.b.bücher.example", { only }), "https://a.b.xn--bcher-kva.example/");
  for (const host of ["xhooks.example.com", "a.hooks.example.com", "bücher.example", "other.example", "third.example"]) {
    assert.match(await judge(`https://${host}/`, { only }), /allow-list/, host);
  }
});
