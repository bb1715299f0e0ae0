import { generateKeyPairSync, randomUUID } from "node:crypto";
import { UsageError, command } from "../support/command.js";
import { EXIT } from "../support/exit.js";
import { printJson, tell } from "../support/output.js";

const GENERATORS = {
  ES256: () => generateKeyPairSync("ec", { namedCurve: "P-256" }),
  EdDSA: () => generateKeyPairSync("ed25519"),
  RS256: () => generateKeyPairSync("rsa", { modulusLength: 3072 }),
};

export default command({
  usage: "keygen",
  summary: "Make a key for signing an agent's card",
  operands: [0, 0],
  options: { algorithm: { about: "ES256 (the default), EdDSA or RS256", value: "NAME" } },
  async run(_, { algorithm = "ES256" }) {
    const chosen = Object.entries(GENERATORS).find(([name]) => name.toLowerCase() === algorithm.toLowerCase());
    if (!chosen) throw new UsageError(`--algorithm must be one of ${Object.keys(GENERATORS).join(", ")}`);
    const [alg, generate] = chosen;
    const { privateKey, publicKey } = generate();
    const labels = { kid: randomUUID(), alg, use: "sig" };
    printJson({ ...privateKey.export({ format: "jwk" }), ...labels });
    tell("Keep the private key as a Worker secret. This is the public key, which callers can pin:");
    tell(JSON.stringify({ ...publicKey.export({ format: "jwk" }), ...labels }));
    return EXIT.success;
  },
});
