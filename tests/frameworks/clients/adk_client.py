"""Google ADK's RemoteA2aAgent: as the agent that the user talks to, and as another's tool."""

import base64

from a2a.client import ClientConfig, ClientFactory
from conversing import bytes_of, converse
from google.adk.agents import LlmAgent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools.agent_tool import AgentTool
from google.genai import types


class Relay(BaseLlm):
    """Hands the user's words to the tool, and says what the tool gave."""

    model: str = "relay"

    async def generate_content_async(self, llm_request, stream=False):
        last = llm_request.contents[-1].parts[0]
        if last.function_response:
            part = types.Part(text=last.function_response.response["result"])
        else:
            request = {"request": last.text or "A file"}
            part = types.Part.from_function_call(name="remote", args=request)
        yield LlmResponse(content=types.ModelContent([part]))


def agent_for(url, mode):
    blocking = ClientFactory(ClientConfig(streaming=False))
    remote = RemoteA2aAgent(
        name="remote",
        agent_card=f"{url}/.well-known/agent-card.json",
        a2a_client_factory=blocking if "blocking" in mode else None,
    )
    if "tool" in mode:
        return LlmAgent(name="host", model=Relay(), tools=[AgentTool(remote)])
    return remote


async def watch(events):
    """Partial events are shown live. The others are what the session keeps."""
    seen = {"live": [], "text": "", "files": []}
    async for event in events:
        if event.error_message:
            seen["failure"] = event.error_message
            continue
        for part in event.content.parts if event.content else []:
            if part.thought:
                continue
            if part.text and event.partial:
                seen["live"].append(part.text)
            elif part.text:
                seen["text"] += part.text
            elif part.function_call and event.long_running_tool_ids:
                seen["question"] = part.function_call.args["input_required"]
            elif part.inline_data and not event.partial:
                file = part.inline_data
                raw = base64.b64encode(file.data).decode()
                seen["files"].append({"mediaType": file.mime_type, "raw": raw})
    return seen


def part_for(message):
    if isinstance(message, str):
        return types.Part(text=message)
    return types.Part.from_bytes(data=bytes_of(message), mime_type=message["mediaType"])


async def conversation(url, mode, messages):
    async with InMemoryRunner(agent_for(url, mode), app_name="app") as runner:
        session = await runner.session_service.create_session(app_name="app", user_id="user")
        for message in messages:
            content = types.UserContent(part_for(message))
            yield await watch(
                runner.run_async(user_id="user", session_id=session.id, new_message=content)
            )


converse(conversation)
