// Builds the package when npm installs it from a git URL, and does nothing otherwise: npm runs this
// at every install and pack in a checkout too, where make does the building.
import { execFileSync } from "node:child_process";

// npm sets this variable only while it prepares a clone.
if (process.env._PACOTE_NO_PREPARE_) {
  // The build runs npm itself, which must not take on this install's settings.
  const isOwnSetting = (name) => /^(_PACOTE_|npm_(?!config_(registry|cache|userconfig)$))/.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOwnSetting(name)));
  execFileSync("make", ["pkg/dist/index.js"], { cwd: new URL("..", import.meta.url), env, stdio: "inherit" });
}
