import type { Session } from "./session.js";

interface Place {
  session: Session;
  section: number;
}

interface ContextStore {
  run<T>(place: Place, code: () => T): T;
  getStore(): Place | undefined;
}

type Builtins = { getBuiltinModule(name: "node:async_hooks"): { AsyncLocalStorage: new () => ContextStore } };

// A Worker whose compatibility date is before 2026-08-04 may have no `process`. Its writes are not checked.
const hooks = (globalThis as { process?: Partial<Builtins> }).process?.getBuiltinModule?.("node:async_hooks");
const places = hooks && new hooks.AsyncLocalStorage();

/** @internal Runs `code`, and all that it starts, as a part of this section of a turn. */
export function inSection<T>(session: Session, section: number, code: () => T): T {
  return places ? places.run({ session, section }, code) : code();
}

/** @internal The section whose code is executing. Outside all steps it is 0. */
export function currentSection(session: Session): number {
  const place = places?.getStore();
  return place?.session === session ? place.section : 0;
}
