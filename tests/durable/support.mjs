import { withBucket } from "../support/r2.mjs";
import { startWorkerd } from "../support/workerd.mjs";

/** An `edit` for `startWorkerd`. It leaves out the tail Worker, and so needs no experimental flag. */
export const withoutTail = (config) => config.replace(/(streamingTails|compatibilityFlags) = .*/g, "");

export const startWithBucket = (options) => startWorkerd("durable", { ...options, edit: (config) => withBucket(withoutTail(config)) });

/** Calls a method of `tasks` for alice, through the application's route. */
export const appOf = (server) => async (action, ...words) =>
  (await fetch(`${server.url}/app/${action}`, { method: "POST", body: JSON.stringify(words) })).json();

/** Calls one of the extension routes. */
export const edgeOf = (server) => async (method, route, body, key = "alice-key") =>
  (await fetch(`${server.url}/a2a/edge/${route}`, { method, body, headers: { Authorization: `Bearer ${key}` } })).json();

export const reportOf = (task) => task.artifacts.find(({ name }) => name === "report").parts[0].data;
