"""The scripted commands on the official Python SDK of 0.3."""

import httpx
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import (
    BasePushNotificationSender,
    InMemoryPushNotificationConfigStore,
    InMemoryTaskStore,
    TaskUpdater,
)
from a2a.types import AgentCard, Part, TextPart
from a2a.utils import get_text_parts, new_agent_text_message, new_task
from commands import run_command
from hosting import serve


def text_part(text):
    return Part(root=TextPart(text=text))


class ScriptedAgent(AgentExecutor):
    async def execute(self, context, event_queue):
        text = next(iter(get_text_parts(context.message.parts)), "")
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        if context.current_task:
            text = ""
        elif text.startswith("reply "):
            reply = new_agent_text_message(text.removeprefix("reply "), context.context_id)
            return await event_queue.enqueue_event(reply)
        else:
            await event_queue.enqueue_event(new_task(context.message))
        await task.start_work()
        await run_command(task, text, context.message, text_part)

    async def cancel(self, context, event_queue):
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


def application(url):
    card = AgentCard(
        name="Python SDK 0.3 agent",
        description="Follows scripted commands.",
        version="1.0.0",
        url=f"{url}/rpc",
        additional_interfaces=[{"url": f"{url}/rest", "transport": "HTTP+JSON"}],
        capabilities={"streaming": True, "push_notifications": True},
        default_input_modes=["*/*"],
        default_output_modes=["*/*"],
        skills=[{"id": "script", "name": "Script", "description": "Obeys.", "tags": ["test"]}],
    )
    webhooks = InMemoryPushNotificationConfigStore()
    sender = BasePushNotificationSender(httpx.AsyncClient(trust_env=False), webhooks)
    handler = DefaultRequestHandler(
        ScriptedAgent(), InMemoryTaskStore(), push_config_store=webhooks, push_sender=sender
    )
    app = A2AStarletteApplication(card, handler).build(rpc_url="/rpc")
    app.mount("/rest", A2ARESTFastAPIApplication(card, handler).build())
    return app


if __name__ == "__main__":
    serve(application)
