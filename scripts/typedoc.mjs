// Writes the TypeScript reference to build/docs/typescript. It fails on a broken link or an undocumented export.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Application } from "typedoc";

process.chdir(join(import.meta.dirname, "../pkg"));

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const entryPoints = Object.values(exports)
  .map((entry) => entry.default ?? entry)
  .filter((file) => file.endsWith(".js"))
  .map((file) => file.replace("./dist", "src").replace(/js$/, "ts"));

const typedoc = await Application.bootstrap({
  entryPoints,
  tsconfig: "tsconfig.json",
  excludeInternal: true,
  disableSources: true,
  // Helper types are left unexported on purpose.
  validation: { invalidLink: true, notDocumented: true, notExported: false },
  requiredToBeDocumented: ["Class", "Enum", "Function", "Interface", "TypeAlias", "Variable"],
  // Members of unnamed types, whose parent's comment covers them, and ones that lose their comment to Omit.
  intentionallyNotDocumented: [
    "index.Notice.__type.retryNow",
    "worker.Stored.__type.toJSON",
    "worker/testing.SimulatedWorker.fetch",
    ...["fetch", "alarm"].map((name) => `worker.TaskObjectClass.__type.__type.${name}`),
    ...["onStateChange", "extendedCard", "skillOf"].map((name) => `worker/executor.ExecutorDefinition.${name}`),
  ],
});
const project = await typedoc.convert();
if (project) {
  typedoc.validate(project);
  await typedoc.generateDocs(project, "../build/docs/typescript");
}
if (!project || typedoc.logger.hasErrors() || typedoc.logger.hasWarnings()) process.exitCode = 1;
