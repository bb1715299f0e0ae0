"""The official Python client, driven by lines of JSON on stdin. Stops when stdin closes.

A request is {id, url, binding, bearer, operation, params}. It is answered by one {id, value} for
each result or event, then by {id}, or by {id, error}.
"""

import asyncio
import json
import ssl
import sys

import httpx
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.utils.errors import A2A_ERROR_REASONS
from google.protobuf.json_format import MessageToDict, ParseDict

# Every call is plain HTTP on loopback, and loading root certificates for each one is slow.
NO_ROOTS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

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
        yield await A2ACardResolver(http, request["url"]).get_agent_card()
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
            yield event
    elif (result := await getattr(client, CALLS[operation])(params)) is not None:
        yield result


async def answer(request):
    def write(**fields):
        print(json.dumps({"id": request["id"], **fields}), flush=True)

    headers = {"Authorization": f"Bearer {request['bearer']}"} if "bearer" in request else {}
    try:
        async with httpx.AsyncClient(
            headers=headers, timeout=30, trust_env=False, verify=NO_ROOTS
        ) as http:
            async for result in results(http, request):
                write(value=MessageToDict(result))
        write()
    except Exception as error:
        write(error={"code": A2A_ERROR_REASONS.get(type(error)), "message": repr(error)})


async def main():
    running = set()
    while line := await asyncio.to_thread(sys.stdin.readline):
        task = asyncio.create_task(answer(json.loads(line)))
        running.add(task)
        task.add_done_callback(running.discard)


if __name__ == "__main__":
    asyncio.run(main())
