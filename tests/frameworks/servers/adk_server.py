"""Google ADK's `to_a2a`. With the argument `tokens`, the model's tokens are streamed."""

import sys
from urllib.parse import urlsplit

import script
from google.adk.a2a.converters.request_converter import convert_a2a_request_to_agent_run_request
from google.adk.a2a.executor.a2a_agent_executor import A2aAgentExecutor
from google.adk.a2a.executor.config import A2aAgentExecutorConfig
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import LlmAgent
from google.adk.agents.run_config import StreamingMode
from google.adk.models import BaseLlm, LlmResponse
from google.adk.tools import request_input
from google.genai import types
from hosting import serve


def response(*parts, partial=False):
    return LlmResponse(content=types.ModelContent(list(parts)), partial=partial)


class ScriptedModel(BaseLlm):
    model: str = "scripted"

    async def generate_content_async(self, llm_request, stream=False):
        last = llm_request.contents[-1].parts[-1]
        if last.text == "ask":
            question = {"message": script.QUESTION}
            yield response(types.Part.from_function_call(name=request_input.name, args=question))
            return
        if file := last.inline_data:
            words = script.words_for_file(file.mime_type, file.data)
        else:
            words = script.words_for(last.text)
        thought = types.Part(text=script.THOUGHT, thought=True)
        if stream:
            yield response(thought, partial=True)
        text = ""
        for word in words:
            text += word
            if stream:
                yield response(types.Part(text=word), partial=True)
        picture = types.Part.from_bytes(data=script.PICTURE, mime_type="image/png")
        yield response(thought, types.Part(text=text), *([picture] if last.text == "draw" else []))


def streaming_request(*arguments):
    request = convert_a2a_request_to_agent_run_request(*arguments)
    request.run_config.streaming_mode = StreamingMode.SSE
    return request


def streaming_executor(runner):
    config = A2aAgentExecutorConfig(request_converter=streaming_request)
    return A2aAgentExecutor(runner=runner, config=config)


def application(url):
    agent = LlmAgent(name="guide", model=ScriptedModel(), tools=[request_input])
    executor = streaming_executor if "tokens" in sys.argv else None
    return to_a2a(agent, host="127.0.0.1", port=urlsplit(url).port, agent_executor_factory=executor)


serve(application)
