"""The scripted commands on the official Python SDK."""

import httpx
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
from commands import run_command
from hosting import serve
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
            await run_command(task, text, context.message, lambda text: Part(text=text))

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


async def is_loopback(url):
    return httpx.URL(url).host == "127.0.0.1"


def request_handler(card, **options):
    webhooks = InMemoryPushNotificationConfigStore()
    sender = BasePushNotificationSender(
        httpx.AsyncClient(trust_env=False), webhooks, push_url_validator=is_loopback
    )
    options.update(push_config_store=webhooks, push_sender=sender)
    return DefaultRequestHandler(ScriptedAgent(), InMemoryTaskStore(), card, **options)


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
    handler = request_handler(card)
    routes = [
        *create_agent_card_routes(card),
        *create_jsonrpc_routes(handler, "/rpc"),
        *create_rest_routes(handler, path_prefix="/rest"),
    ]
    cors = Middleware(CORSMiddleware, allow_origins=["*"], allow_methods=["*"], allow_headers=["*"])
    return Starlette(routes=routes, middleware=[cors])


if __name__ == "__main__":
    serve(application)
