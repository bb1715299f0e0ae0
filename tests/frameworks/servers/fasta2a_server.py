"""A Pydantic AI agent behind fasta2a."""

import script
from fasta2a.pydantic_ai import agent_to_a2a
from hosting import serve
from pydantic_ai import Agent
from pydantic_ai.models.function import DeltaThinkingPart, FunctionModel


async def scripted_model(messages, info):
    last = messages[-1].parts[-1].content
    yield {0: DeltaThinkingPart(content=script.THOUGHT)}
    if isinstance(last, list):
        words = script.words_for_file(last[0].media_type, last[0].data)
    else:
        words = script.words_for(last)
    for word in words:
        yield word


agent = Agent(FunctionModel(stream_function=scripted_model), name="Guide")
serve(lambda url: agent_to_a2a(agent, url=url))
