import { fromBoundary } from "../error.js";
import * as boundary from "../generated/client.js";
import type { StreamResponse, TaskPushNotificationConfig } from "../model.js";
import { readResult } from "../boundary/json.js";
import { wasmReady } from "../boundary/wasm.js";

/** What a notification must match. It needs a token or credentials; the registered config fits. */
export type ReceiveOptions = Pick<TaskPushNotificationConfig, "token" | "authentication" | "taskId">;

/** A webhook delivery that has passed its checks. */
export interface Notification {
  event: StreamResponse;
  /** The same on every repeat: remember it, and drop repeats. Some agents send none. */
  deliveryId: string | undefined;
}

/** Checks and reads a push notification. Answer a refusal with its error's `status`. */
export async function receiveNotification(
  request: Request,
  expected: ReceiveOptions,
): Promise<Notification> {
  await wasmReady();
  const config = JSON.stringify({ ...expected, url: request.url });
  const body = new Uint8Array(await request.arrayBuffer());
  try {
    const [event, deliveryId] = readResult<[StreamResponse, string | null]>(
      boundary.receiveNotification(config, request.headers, body),
      ([{ task }]) => [task],
    );
    return { event, deliveryId: deliveryId ?? undefined };
  } catch (thrown) {
    throw fromBoundary(thrown);
  }
}
