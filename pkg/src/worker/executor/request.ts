import * as sdk from "@a2a-js/sdk";
import { RequestContext, STATE_HEADERS_KEY, ServerCallContext } from "@a2a-js/sdk/server";
import type { Metadata, Task } from "../../model.js";
import type { Incoming } from "../turn.js";

/** The SDK's `User`, with what the agent's `auth` found out. */
export interface ExecutorUser {
  readonly isAuthenticated: boolean;
  /** Empty for an anonymous caller. */
  readonly userName: string;
  readonly issuer: string | undefined;
  readonly scopes: readonly string[];
  readonly claims: Metadata;
}

/** What the SDK's server would give an executor for this message. `task` is unset for a task's first. */
export async function requestOf(incoming: Incoming, task?: Task): Promise<RequestContext> {
  const { upcomingTaskId: taskId, contextId, caller, scopes, claims, tenant, traceparent, acceptedOutputModes, requestMetadata } = incoming;
  const user: ExecutorUser = { isAuthenticated: caller.name !== undefined, userName: caller.name ?? "", issuer: caller.issuer, scopes, claims };
  const state = new Map([[STATE_HEADERS_KEY, traceparent ? { traceparent } : {}]]);
  const context = new ServerCallContext({ user, tenant, state, requestedExtensions: incoming.extensions, requestedVersion: "1.0" });
  const request = sdk.SendMessageRequest.fromJSON({
    tenant,
    message: { ...incoming.message, taskId, contextId },
    configuration: { acceptedOutputModes },
    metadata: Object.keys(requestMetadata).length > 0 ? requestMetadata : undefined,
  });
  const referenced = incoming.message.referenceTaskIds?.length ? await incoming.referencedTasks() : undefined;
  return new RequestContext(request, taskId, contextId, context, task && sdk.Task.fromJSON(task), referenced?.map(sdk.Task.fromJSON));
}
