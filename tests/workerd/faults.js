// Wraps a built Worker, and does to it what only Cloudflare would.
import { instances } from "./memories.js";
import Worker, { A2aTasks } from "./index.js";

let failure;
let calls = 0;

function failingObjects(env) {
  const prototype = Object.getPrototypeOf(env.A2A_TASKS);
  const { getByName } = prototype;
  prototype.getByName = function (name) {
    calls += 1;
    const error = failure;
    failure = undefined;
    return error ? { fetch: () => Promise.reject(error) } : getByName.call(this, name);
  };
}

const faults = {
  /** All that a kill for CPU time leaves behind. */
  terminate() {
    const { memory, __instance_terminated: flag } = instances.at(-1).exports;
    new Int32Array(memory.buffer)[flag.value / 4] = 1;
  },
  /** The next call to an object fails with an error that has these flags. */
  unreachable(flags, env) {
    if (!faults.isInstalled) failingObjects(env);
    faults.isInstalled = true;
    failure = Object.assign(new Error("scripted"), ...flags.map((flag) => ({ [flag]: true })));
    calls = 0;
  },
  none() {},
};

export { A2aTasks };

export default {
  fetch(request, env, context) {
    const [, root, name, ...flags] = new URL(request.url).pathname.split("/");
    if (root !== "fault") return Worker.fetch ? Worker.fetch(request, env, context) : new Worker(context, env).fetch(request);
    faults[name](flags, env);
    return Response.json({ calls, instances: instances.length });
  },
};
