// What has to outlive a WebAssembly instance.
//
// A panic, a trap or an uncaught JavaScript exception discards the instance, and with it every
// pending Rust future in the isolate: their promises never settle. So whatever waits on one is
// watched from here, and is ended when the instance is lost. This file knows nothing of A2A.

const BINDING = "A2A_TASKS";
const CHECK_MILLIS = 250;
const RETRY_MILLIS = [50, 250, 1000];

let instance = 0;
let touchInstance;

/** Each instance announces itself, with a function that calls into it: see instance.rs. */
function instanceStarted(touch) {
  instance += 1;
  touchInstance = touch;
}

// wasm-bindgen replaces a dead instance at the next call into it. That call must be this one: a
// callback of the old instance would run in the new one with its old pointers.
addEventListener("error", () => touchInstance?.(false));

// A timer of its own, and not a shared signal, so that `onLost` runs in its own request's context.
function supervise(work, onLost) {
  const started = instance;
  let timer;
  const lost = new Promise((resolve) => {
    timer = setInterval(() => {
      // The first call may ask for a new instance, which the second brings.
      touchInstance(true);
      touchInstance(false);
      if (instance !== started) resolve();
    }, CHECK_MILLIS);
  });
  return Promise.race([work, lost.then(onLost)]).finally(() => clearInterval(timer));
}

/** `work` gives a Response, or a function that gets one without the instance's help. */
async function superviseFront(work) {
  const answer = await supervise(work, () => {
    const headers = { "Retry-After": "1", "Access-Control-Allow-Origin": "*" };
    return new Response("The Worker restarted; try again.", { status: 503, headers });
  });
  return typeof answer === "function" ? answer() : answer;
}

/** The error reaches `callObject`, which gives the command to the next instance. */
function superviseCommand(work) {
  return supervise(work, () => Promise.reject(new Error("The WebAssembly instance was lost")));
}

/** The alarm has the next instance recover what `work` left unfinished. */
function superviseBackground(state, work) {
  state.waitUntil(supervise(work, () => state.storage.setAlarm(Date.now())));
}

async function callObject(env, name, command) {
  if (!env[BINDING]) {
    throw report(new Error(`Bind the Durable Object class A2aTasks as ${BINDING} in wrangler.toml`));
  }
  for (let attempt = 0; ; attempt += 1) {
    try {
      // A stub that has failed can stay broken, so each attempt takes a new one.
      return await env[BINDING].getByName(name).fetch("https://object/", { method: "POST", body: command });
    } catch (error) {
      if (error?.overloaded || attempt === RETRY_MILLIS.length) throw report(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS[attempt]));
    }
  }
}

function report(error) {
  console.error(JSON.stringify({ event: "object_unreachable", detail: String(error) }));
  return error;
}

function forwardLater(env, name, command, unreachable) {
  return () => callObject(env, name, command).catch(() => new Response(...JSON.parse(unreachable)));
}

/** A response body that is pushed to, so that a reader who stops reading is noticed. */
export class Pipe {
  #writer;
  #stallMillis;

  constructor(stallMillis) {
    const { readable, writable } = new IdentityTransformStream();
    this.readable = readable;
    this.#writer = writable.getWriter();
    this.#stallMillis = stallMillis;
    this.closed = this.#writer.closed.catch(() => {});
  }

  write(bytes) {
    return this.#withoutStalling(this.#writer.write(bytes));
  }

  /** A body that fails is cut, never closed, so that its reader cannot take it for whole. */
  fedBy(feeding) {
    superviseCommand(feeding)
      .then(() => this.#withoutStalling(this.#writer.close()))
      .catch((cause) => this.#writer.abort(cause))
      .catch(() => {});
  }

  #withoutStalling(delivery) {
    let timer;
    const stalled = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error("The reader stalled")), this.#stallMillis);
    });
    return Promise.race([delivery, stalled]).finally(() => clearTimeout(timer));
  }
}

// One namespace, because wasm-bindgen repeats a key for each plain function, and bundlers warn of it.
export const supervisor = {
  instanceStarted,
  superviseFront,
  superviseCommand,
  superviseBackground,
  callObject,
  forwardLater,
};
