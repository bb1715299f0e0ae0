// What has to outlive a WebAssembly instance.
//
// A panic, a trap, a kill for CPU time or an uncaught exception discards the instance, and with it
// every pending Rust future in the isolate. So they are polled from here, and whatever waits on one
// is ended when the instance is lost. This file knows nothing of A2A.

import { waitUntil } from "cloudflare:workers";

const BINDING = "A2A_TASKS";
const CHECK_MILLIS = 250;
const RETRY_MILLIS = [50, 250, 1000];
/** A large command is not kept for longer than this, so it is not repeated after that. */
const KEEP_LARGE_MILLIS = 60_000;
const LOST = "The WebAssembly instance was lost";
/** What an object throws when a command meets a lost instance. The last two are wasm-bindgen's. */
const LOST_INSTANCE = new RegExp(`${LOST}|Module terminated|from previous Wasm instance`, "i");

let instance = 0;
let touchInstance;
let askForNewInstance;
let isAborted = false;

/** Each instance announces itself, with two ways to call into it: see instance.rs. */
function instanceStarted(touch, table, index) {
  if (instance === 0) reviveBeforeEachRequest();
  instance += 1;
  isAborted = false;
  touchInstance = touch;
  askForNewInstance = table.get(index);
}

/** It is called deep in a stack that may be full, so the work waits for a fresh one. */
function instanceAborted() {
  isAborted = true;
  void Promise.resolve().then(() => revive());
}

/** Replaces the instance if it is lost. Nothing else does, so no callback of the old instance can run in the new one. */
function revive() {
  try {
    // A kill for CPU time only sets a flag, which the next call finds.
    touchInstance?.();
    if (!isAborted) return;
  } catch {
    isAborted = true;
  }
  try {
    askForNewInstance();
  } catch {
    // An aborted instance traps as soon as it has asked.
  }
  touchInstance();
}

/** The entry points that worker-build writes read this flag first, and offer no other hook. */
function reviveBeforeEachRequest() {
  const state = globalThis.__worker_init_state;
  let wanted = false;
  Object.defineProperty(state ?? {}, "criticalError", {
    get() {
      revive();
      // One new instance is enough.
      return wanted === instance;
    },
    set(isWanted) {
      wanted = isWanted && instance;
    },
  });
}

addEventListener("error", () => revive());

/**
 * Runs a Rust future. `poll` takes the function that wakes it, and gives `undefined` until it has ended.
 * wasm-bindgen's own executor would use `queueMicrotask`, which is slow on workerd.
 */
async function supervise(poll, onLost) {
  const started = instance;
  let woken, timer;
  const wake = () => woken.resolve();
  // A timer of its own, and not a shared signal, so that `onLost` runs in its own request's context.
  const check = () => {
    revive();
    if (instance !== started) wake();
  };
  try {
    // The Rust code that made the future returns first.
    await undefined;
    while (instance === started) {
      woken = Promise.withResolvers();
      const result = poll(wake);
      if (result !== undefined) return result;
      timer ??= setInterval(check, CHECK_MILLIS);
      await woken.promise;
    }
  } catch (error) {
    console.error(error);
    // An exception that Rust throws, as `unwrap_throw` does, skips every destructor without aborting.
    isAborted ||= instance === started;
    revive();
  } finally {
    clearInterval(timer);
  }
  return onLost();
}

/** The future gives a Response, or a function that gets one without the instance's help. */
async function superviseFront(poll) {
  const answer = await supervise(poll, () => {
    const headers = { "Retry-After": "1", "Access-Control-Allow-Origin": "*" };
    return new Response("The Worker restarted; try again.", { status: 503, headers });
  });
  return typeof answer === "function" ? answer() : answer;
}

/** The error reaches `callObject`, which gives the command to the next instance. */
function superviseCommand(poll) {
  return supervise(poll, () => Promise.reject(new Error(LOST)));
}

/** The alarm has the next instance recover what the future left unfinished. */
function superviseBackground(state, poll) {
  state.waitUntil(supervise(poll, () => state.storage.setAlarm(Date.now())));
}

/** When a caller leaves, the platform abandons its work, which would never free its memory. */
function outliveCaller(work) {
  waitUntil(work);
}

/** A command is kept in `kept.command` for as long as it may be given again. */
async function deliver(env, name, kept) {
  if (!env[BINDING]) {
    throw report(new Error(`Bind the Durable Object class A2aTasks as ${BINDING} in wrangler.toml`));
  }
  for (let attempt = 0; ; attempt += 1) {
    try {
      // A stub that has failed can stay broken, so each attempt takes a new one.
      return await env[BINDING].getByName(name).fetch("https://object/", { method: "POST", body: kept.command });
    } catch (error) {
      const mayPass = !error?.overloaded && (error?.retryable || LOST_INSTANCE.test(error?.message));
      if (!mayPass || attempt === RETRY_MILLIS.length) throw report(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS[attempt]));
      if (!kept.command) throw report(error);
    }
  }
}

function callObject(env, name, command) {
  return deliver(env, name, { command });
}

function report(error) {
  console.error(JSON.stringify({ event: "object_unreachable", detail: String(error) }));
  return error;
}

/** A large command comes with `release`, which ends its count against the instance's memory. */
function forwardLater(env, name, command, unreachable, release) {
  return forwarder(env, name, { command }, unreachable, release);
}

// Apart from `forwardLater`, so that no closure holds the command itself.
function forwarder(env, name, kept, unreachable, release) {
  const started = instance;
  const forget = () => {
    revive();
    if (kept.command && instance === started) release();
    kept.command = undefined;
  };
  return () => {
    const answer = deliver(env, name, kept).catch(() => new Response(...JSON.parse(unreachable)));
    if (!release) return answer;
    const timer = setTimeout(forget, KEEP_LARGE_MILLIS);
    return answer.finally(() => {
      clearTimeout(timer);
      forget();
    });
  };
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
  fedBy(poll) {
    const fed = superviseCommand(poll)
      .then(() => this.#withoutStalling(this.#writer.close()))
      .catch((cause) => this.#writer.abort(cause));
    outliveCaller(fed.catch(() => {}));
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
  instanceAborted,
  reviver: () => revive,
  outliveCaller,
  superviseFront,
  superviseCommand,
  superviseBackground,
  callObject,
  forwardLater,
};
