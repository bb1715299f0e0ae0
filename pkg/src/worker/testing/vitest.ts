// What the simulation uses of Vitest and of Cloudflare's integration. The package is built without their types.
// @ts-expect-error The integration provides it.
import { createExecutionContext, runInDurableObject } from "cloudflare:test";
// @ts-expect-error The runtime provides it.
import { env } from "cloudflare:workers";

export { onTestFinished } from "vitest";

export interface ObjectState {
  storage: {
    setAlarm(at: number): Promise<void>;
    deleteAlarm(): Promise<void>;
    sync(): Promise<void>;
    sql: { exec(...query: unknown[]): unknown };
  };
  abort(reason: string): never;
}

export interface TaskObject {
  fetch(request: Request): Promise<Response>;
  alarm(): void;
}

export interface Namespace {
  getByName(name: string): { fetch(url: string, init: RequestInit): Promise<Response> };
}

/** The one object that the Worker, its Durable Objects and the test all see. */
export const bindings: Record<string, unknown> = env;

export const newContext: () => unknown = createExecutionContext;

export const runInObject: <T>(stub: unknown, work: (object: TaskObject, state: ObjectState) => T) => Promise<Awaited<T>> =
  runInDurableObject;
