"""The graph that LangGraph's dev server runs."""

import base64

import script
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt


def blocks_for(message, day):
    yield {"type": "reasoning", "reasoning": script.THOUGHT, "index": 0}
    if images := [block for block in message.content_blocks if block["type"] == "image"]:
        words = script.words_for_file(images[0]["mime_type"], base64.b64decode(images[0]["base64"]))
    else:
        words = script.words_for(day or message.text)
    for word in words:
        yield {"type": "text", "text": word, "index": 1}
    if message.text == "draw":
        picture = base64.b64encode(script.PICTURE).decode()
        yield {"type": "image", "base64": picture, "mime_type": "image/png", "index": 2}


class ScriptedModel(BaseChatModel):
    day: str | None

    @property
    def _llm_type(self):
        return "scripted"

    def _stream(self, messages, stop=None, run_manager=None, **options):
        for block in blocks_for(messages[-1], self.day):
            yield ChatGenerationChunk(message=AIMessageChunk([block]))

    def _generate(self, messages, stop=None, run_manager=None, **options):
        return generate_from_stream(self._stream(messages))


def guide(state):
    day = interrupt(script.QUESTION) if state["messages"][-1].text == "ask" else None
    return {"messages": [ScriptedModel(day=day).invoke(state["messages"])]}


graph = StateGraph(MessagesState).add_node(guide).add_edge(START, "guide").compile()
