// The scripted agents of tests/scripted again, on a2a-edge/worker and inside a Hono app.
import { A2AError, approval, defineAgents, tasks, type AgentDefinition } from "a2a-edge/worker";
import { env } from "cloudflare:workers";
import { Hono } from "hono";
import { edge } from "./edge.js";
import { probe, type Env } from "./probe.js";
import { quirks } from "./quirks.js";
import { scripted } from "./scripted.js";
import { trustMounts } from "./trust.js";

const open = (id: string, agent: AgentDefinition<Env>) => ({ ...agent, id, webhooks: { trust: ["127.0.0.1"] } });
const keyed = (id: string, agent: AgentDefinition<Env>) => ({
  ...open(id, agent),
  auth: { keys: { alice: "ALICE_KEY", bob: "BOB_KEY" } },
});

const narrow = { runningTasks: 4, taskBytes: 400_000, objectBytes: 1 << 20 };

const agents = defineAgents<Env>({
  "/open": open("open", scripted),
  "/keyed": keyed("keyed", scripted),
  "/tck": {
    ...open("tck", scripted),
    card: { ...scripted.card, defaultInputModes: ["text/*", "image/*"] },
    shareAnonymousTasks: true,
    duplicateDetection: false,
  },
  "/plain": { ...open("plain", scripted), streaming: false, pushNotifications: false, origins: ["https://app.example"] },
  "/probe": keyed("probe", probe),
  "/open-probe": open("open-probe", probe),
  "/sharded": {
    ...keyed("sharded", probe),
    shards: [{ caller: { name: "alice" }, count: Number((env as Env).ALICE_SHARDS ?? 4) }],
  },
  "/tight": {
    ...open("tight", probe),
    shards: [{ caller: {}, count: 1 }],
    limits: {
      taskBytes: 100_000,
      fileBytes: 1000,
      runningTasks: 2,
      subscribers: 3,
      pushConfigs: 2,
      runTimeMs: 5000,
      idleStreamMs: 2000,
      webhookTimeoutMs: 1000,
      webhookRetryMs: 2000,
    },
  },
  "/quota": { ...keyed("quota", probe), limits: { objectBytes: 1 << 20 } },
  "/stall": { ...keyed("stall", probe), limits: { subscribers: 1, stalledStreamMs: 1000 } },
  "/brief": { ...keyed("brief", probe), limits: { retentionMs: 2000 } },
  "/archive": { ...keyed("archive", probe), limits: { retentionMs: Number.MAX_SAFE_INTEGER } },
  "/commit-10": { ...keyed("commit-10", probe), limits: { groupCommitMs: 10 } },
  "/commit-200": { ...keyed("commit-200", probe), limits: { groupCommitMs: 200 } },
  "/edge": keyed("edge", edge),
  "/edge-status": { ...keyed("edge-status", edge), closing: "status" },
  "/edge-none": { ...keyed("edge-none", edge), closing: "none" },
  "/edge-tight": { ...keyed("edge-tight", edge), limits: narrow },
  "/edge-open": { ...open("edge-open", edge), shards: [{ caller: {}, count: 1 }], limits: narrow },
  "/strict": { ...probe, id: "strict" },
  "/unset-secret": { ...scripted, id: "unset-secret", auth: { keys: { alice: "UNSET_KEY" } } },
  ...trustMounts((env as Env).ISSUER ?? ""),
  "/hono/quirks": keyed("quirks", quirks),
});

const app = new Hono<{ Bindings: Env }>();
app.all("/hono/*", (context) => agents.fetch(context.req.raw, context.env));

// The application's own routes check no credentials: tests only.
app.all("/app/:action", async (context) => {
  const { agent, caller, task = "" } = context.req.query();
  const theirs = tasks(context.env, { agent, caller });
  const action = context.req.param("action");
  if (action === "resume") await theirs.resume(task, "approved");
  else await (action === "delete-all" ? theirs.deleteAll() : theirs.delete(task));
  return context.text("done");
});
app.all("/approve", async (context) => {
  const { agent, handle = "" } = context.req.query();
  const { caller, tenant, taskId, resume } = approval(context.env, handle, { agent });
  await resume("granted");
  return context.json([caller.name, tenant, taskId]);
});
app.onError((error) => new Response(error.message, { status: error instanceof A2AError ? error.status : 500 }));
app.notFound((context) => context.text("No such page", 404));

export const { A2aTasks } = agents;

export default {
  fetch(request: Request, env: Env, context: ExecutionContext) {
    const isDirect = !request.url.includes("/hono/") && agents.handles(request);
    return isDirect ? agents.fetch(request, env, context) : app.fetch(request, env, context);
  },
};
