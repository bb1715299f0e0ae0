import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["**/dist", "**/generated", "**/.wrangler", "build", "target"] },
  js.configs.recommended,
  { files: ["**/*.ts", "**/*.tsx"], extends: [typescript.configs.strict] },
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["crates/worker/**"], languageOptions: { globals: { IdentityTransformStream: "readonly" } } },
);
