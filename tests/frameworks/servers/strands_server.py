"""Strands' A2AServer. With the argument `compliant`, tokens are an artifact's chunks."""

import sys

import script
from hosting import serve
from strands import Agent, ToolContext, tool
from strands.models import Model
from strands.multiagent.a2a import A2AServer


@tool(context=True)
def ask(tool_context: ToolContext) -> str:
    """Asks the user for a day."""
    return tool_context.interrupt("day", reason=script.QUESTION)


def block(deltas, start=None):
    yield {"contentBlockStart": {"start": start or {}}}
    for delta in deltas:
        yield {"contentBlockDelta": {"delta": delta}}
    yield {"contentBlockStop": {}}


def events_for(last):
    yield {"messageStart": {"role": "assistant"}}
    if last.get("text") == "ask":
        call = {"toolUse": {"name": "ask", "toolUseId": "call"}}
        yield from block([{"toolUse": {"input": "{}"}}], call)
        yield {"messageStop": {"stopReason": "tool_use"}}
        return
    if image := last.get("image"):
        words = script.words_for_file(f"image/{image['format']}", image["source"]["bytes"])
    elif result := last.get("toolResult"):
        words = script.words_for(result["content"][0]["text"])
    else:
        words = script.words_for(last["text"])
    yield from block([{"reasoningContent": {"text": script.THOUGHT}}])
    yield from block({"text": word} for word in words)
    yield {"messageStop": {"stopReason": "end_turn"}}


class ScriptedModel(Model):
    def get_config(self):
        return {}

    def update_config(self, **config):
        raise NotImplementedError

    def structured_output(self, *arguments, **options):
        raise NotImplementedError

    async def stream(self, messages, *arguments, **options):
        for event in events_for(messages[-1]["content"][-1]):
            yield event


def agent_for(context_id):
    return Agent(
        ScriptedModel(),
        name="Guide",
        description="Follows a script",
        tools=[ask],
        callback_handler=None,
    )


def application(url):
    compliant = "compliant" in sys.argv
    server = A2AServer(
        agent_factory=agent_for, http_url=url, enable_a2a_compliant_streaming=compliant
    )
    return server.to_starlette_app()


serve(application)
