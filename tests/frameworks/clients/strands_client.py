"""Strands' A2AAgent, which always streams, in version 0.3."""

from conversing import bytes_of, converse
from strands.agent.a2a_agent import A2AAgent


async def conversation(url, mode, messages):
    agent = A2AAgent(url)
    for message in messages:
        if not isinstance(message, str):
            kind = message["mediaType"].removeprefix("image/")
            message = [{"image": {"format": kind, "source": {"bytes": bytes_of(message)}}}]
        result = await agent.invoke_async(message)
        # This is what a user prints. It ends each part with a line break.
        text = str(result).removesuffix("\n")
        state = result.state["a2a_task_state"]
        yield {{"input-required": "question", "failed": "failure"}.get(state, "text"): text}


converse(conversation)
