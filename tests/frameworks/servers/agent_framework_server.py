"""Microsoft Agent Framework's A2AExecutor. With the argument `tokens`, it streams."""

import base64
import sys

import script
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface
from agent_framework import Agent, BaseChatClient, ChatResponse, ChatResponseUpdate, Content
from agent_framework_a2a import A2AExecutor
from hosting import serve
from starlette.applications import Starlette


def contents_for(message):
    yield Content.from_text_reasoning(text=script.THOUGHT)
    if files := [content for content in message.contents if content.type == "data"]:
        picture = base64.b64decode(files[0].uri.partition(",")[2])
        words = script.words_for_file(files[0].media_type, picture)
    else:
        words = script.words_for(message.text)
    yield from map(Content.from_text, words)
    if message.text == "draw":
        yield Content.from_data(script.PICTURE, "image/png")


class ScriptedModel(BaseChatClient):
    def _inner_get_response(self, *, messages, stream, options, **kwargs):
        async def updates():
            for content in contents_for(messages[-1]):
                yield ChatResponseUpdate(role="assistant", contents=[content])

        if stream:
            return self._build_response_stream(updates())
        return ChatResponse.from_update_generator(updates())


def application(url):
    card = AgentCard(
        name="Guide",
        description="Follows a script",
        version="1.0.0",
        default_input_modes=["text"],
        default_output_modes=["text"],
        capabilities=AgentCapabilities(streaming=True),
        supported_interfaces=[AgentInterface(url=f"{url}/", protocol_binding="JSONRPC")],
    )
    executor = A2AExecutor(Agent(ScriptedModel(), name="Guide"), stream="tokens" in sys.argv)
    handler = DefaultRequestHandler(
        agent_executor=executor, task_store=InMemoryTaskStore(), agent_card=card
    )
    return Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])


serve(application)
