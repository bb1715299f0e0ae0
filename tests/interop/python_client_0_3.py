"""The official Python client of 0.3. Operations are its JSON-RPC methods, and values its JSON."""

import asyncio

from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory
from driving import drive

STREAMS = {
    "message/stream": ("send_message_streaming", types.MessageSendParams),
    "tasks/resubscribe": ("resubscribe", types.TaskIdParams),
}
CALLS = {
    "message/send": ("send_message", types.MessageSendParams),
    "tasks/get": ("get_task", types.TaskQueryParams),
    "tasks/cancel": ("cancel_task", types.TaskIdParams),
    "tasks/pushNotificationConfig/set": ("set_task_callback", types.TaskPushNotificationConfig),
    "tasks/pushNotificationConfig/get": (
        "get_task_callback",
        types.GetTaskPushNotificationConfigParams,
    ),
}


def to_json(model):
    return model.model_dump(mode="json", exclude_none=True)


async def results(http, request):
    operation = request["operation"]
    card = await A2ACardResolver(http, request["url"]).get_agent_card()
    config = ClientConfig(httpx_client=http, supported_transports=[request["binding"]])
    client = ClientFactory(config).create(card)
    # The client folds events and hides a send's configuration; its transport shows both.
    transport = client._transport
    if operation == "GetAgentCard":
        yield to_json(card)
    elif operation == "agent/getAuthenticatedExtendedCard":
        yield to_json(await client.get_card())
    elif operation in STREAMS:
        method, params = STREAMS[operation]
        async for event in getattr(transport, method)(params.model_validate(request["params"])):
            yield to_json(event)
    else:
        method, params = CALLS[operation]
        yield to_json(await getattr(transport, method)(params.model_validate(request["params"])))


def describe(error):
    """On HTTP+JSON this client keeps only the status."""
    code = getattr(getattr(error, "error", None), "code", None)
    return {"code": code, "status": getattr(error, "status_code", None)}


if __name__ == "__main__":
    asyncio.run(drive(results, describe))
