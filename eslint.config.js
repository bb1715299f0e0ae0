import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const workerd = Object.fromEntries(
  ["FixedLengthStream", "IdentityTransformStream", "WebSocketPair", "WebSocketRequestResponsePair"].map((name) => [name, "readonly"]),
);

export default typescript.config(
  { ignores: ["**/dist", "**/generated", "**/.wrangler", "build", "target"] },
  js.configs.recommended,
  { files: ["**/*.ts", "**/*.tsx"], extends: [typescript.configs.strict] },
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["crates/worker/**"], languageOptions: { globals: workerd } },
);
