"""The official Python client."""

import asyncio

from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.utils.errors import A2A_ERROR_REASONS
from driving import drive
from google.protobuf.json_format import MessageToDict, ParseDict

STREAMS = {
    "SendMessage": "send_message",
    "SendStreamingMessage": "send_message",
    "SubscribeToTask": "subscribe",
}
CALLS = {
    "GetTask": "get_task",
    "ListTasks": "list_tasks",
    "CancelTask": "cancel_task",
    "CreateTaskPushNotificationConfig": "create_task_push_notification_config",
    "GetTaskPushNotificationConfig": "get_task_push_notification_config",
    "ListTaskPushNotificationConfigs": "list_task_push_notification_configs",
    "DeleteTaskPushNotificationConfig": "delete_task_push_notification_config",
}
IRREGULAR_REQUESTS = {
    "SendStreamingMessage": "SendMessageRequest",
    "CreateTaskPushNotificationConfig": "TaskPushNotificationConfig",
}


async def results(http, request):
    operation = request["operation"]
    if operation == "GetAgentCard":
        yield MessageToDict(await A2ACardResolver(http, request["url"]).get_agent_card())
        return
    config = ClientConfig(
        streaming=operation != "SendMessage",
        httpx_client=http,
        supported_protocol_bindings=[request["binding"]],
    )
    client = await create_client(request["url"], config)
    params_type = getattr(types, IRREGULAR_REQUESTS.get(operation, f"{operation}Request"))
    params = ParseDict(request["params"], params_type())
    if operation in STREAMS:
        async for event in getattr(client, STREAMS[operation])(params):
            yield MessageToDict(event)
    elif (result := await getattr(client, CALLS[operation])(params)) is not None:
        yield MessageToDict(result)


if __name__ == "__main__":
    asyncio.run(drive(results, lambda error: {"code": A2A_ERROR_REASONS.get(type(error))}))
