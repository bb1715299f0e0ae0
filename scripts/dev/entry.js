// The entry point of the Worker that `make dev` serves. For a deploy, worker-build writes one.
import * as agent from "./index.js";

const state = agent.__worker_init_state();

/** Which WebAssembly instance is live. Reading `criticalError` has supervisor.js replace a lost one. */
function liveInstance() {
  if (state.criticalError) {
    agent.__wbg_reset_state();
    state.criticalError = false;
  }
  return state.instanceId;
}

export default {
  fetch(request, env, context) {
    liveInstance();
    return agent.fetch(request, env, context);
  },
};

export class A2aTasks {
  #create;
  #object;
  #instance;

  constructor(context, env) {
    this.#create = () => new agent.A2aTasks(context, env);
  }

  /** The Rust object dies with its instance, and is then made again. */
  #live() {
    const instance = liveInstance();
    if (instance !== this.#instance) [this.#object, this.#instance] = [this.#create(), instance];
    return this.#object;
  }

  fetch(request) {
    return this.#live().fetch(request);
  }

  alarm() {
    return this.#live().alarm();
  }
}
