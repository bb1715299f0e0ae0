"""The scripted commands on the official Python SDK. Prints its URL, and stops when stdin closes."""

import asyncio
import os
import socket
import sys
import threading

import httpx
import uvicorn
from a2a.helpers import get_text_parts, new_task, new_text_message
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import (
    BasePushNotificationSender,
    InMemoryPushNotificationConfigStore,
    InMemoryTaskStore,
    TaskUpdater,
)
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Part, TaskState
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware


class ScriptedAgent(AgentExecutor):
    async def execute(self, context, event_queue):
        text = next(iter(get_text_parts(context.message.parts)), "")
        command, _, argument = text.partition(" ")
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        if context.current_task:
            await task.add_artifact([Part(text=text)])
            await task.complete()
        elif command == "reply":
            reply = new_text_message(argument, context_id=context.context_id)
            await event_queue.enqueue_event(reply)
        else:
            state, history = TaskState.TASK_STATE_SUBMITTED, [context.message]
            opening = new_task(context.task_id, context.context_id, state, history=history)
            await event_queue.enqueue_event(opening)
            await task.start_work()
            await run_command(task, command, argument, context.message)

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


async def run_command(task, command, argument, message):
    if command == "ask":
        await task.requires_input(task.new_agent_message([Part(text="What next?")]))
    elif command == "fail":
        await task.failed(task.new_agent_message([Part(text="Failed, as asked")]))
    elif command == "chunks":
        count, delay_ms, size = map(int, argument.split())
        for index in range(count):
            if index:
                await asyncio.sleep(delay_ms / 1000)
            chunk = [Part(text=str(index).ljust(size))]
            await task.add_artifact(
                chunk, "chunks", append=index > 0, last_chunk=index == count - 1
            )
        await task.complete()
    else:
        await task.add_artifact(list(message.parts))
        await task.complete()


async def is_loopback(url):
    return httpx.URL(url).host == "127.0.0.1"


def application(url):
    card = AgentCard(
        name="Python SDK agent",
        description="Follows scripted commands.",
        version="1.0.0",
        supported_interfaces=[
            AgentInterface(url=url + path, protocol_binding=binding, protocol_version="1.0")
            for binding, path in [("JSONRPC", "/rpc"), ("HTTP+JSON", "/rest")]
        ],
        capabilities=AgentCapabilities(streaming=True, push_notifications=True),
        default_input_modes=["*/*"],
        default_output_modes=["*/*"],
        skills=[AgentSkill(id="script", name="Script", description="Obeys.", tags=["test"])],
    )
    webhooks = InMemoryPushNotificationConfigStore()
    sender = BasePushNotificationSender(
        httpx.AsyncClient(trust_env=False), webhooks, push_url_validator=is_loopback
    )
    handler = DefaultRequestHandler(
        ScriptedAgent(), InMemoryTaskStore(), card, push_config_store=webhooks, push_sender=sender
    )
    routes = [
        *create_agent_card_routes(card),
        *create_jsonrpc_routes(handler, "/rpc"),
        *create_rest_routes(handler, path_prefix="/rest"),
    ]
    cors = Middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"])
    return Starlette(routes=routes, middleware=[cors])


def exit_with_parent():
    sys.stdin.read()
    os._exit(0)


def main():
    listener = socket.create_server(("127.0.0.1", 0))
    # Connections inherit this. Without it each small reply waits for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    server = uvicorn.Server(uvicorn.Config(application(url), log_level="warning"))
    threading.Thread(target=exit_with_parent, daemon=True).start()
    print(url, flush=True)
    server.run(sockets=[listener])


if __name__ == "__main__":
    main()
