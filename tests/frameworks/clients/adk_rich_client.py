"""Google ADK's RemoteA2aAgent on a rich turn. It confirms a call as ADK's own interface does."""

from conversing import converse
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.runners import InMemoryRunner
from google.genai import types


def describe(part):
    if part.function_call:
        return f"call {part.function_call.name}"
    if part.function_response:
        return f"result {part.function_response.name}"
    return f"{'thought' if part.thought else 'text'} {part.text}"


def part_for(message, waiting):
    if isinstance(message, str):
        return types.Part(text=message)
    response = types.FunctionResponse(id=waiting.id, name=waiting.name, response=message)
    return types.Part(function_response=response)


async def conversation(url, messages):
    remote = RemoteA2aAgent(name="remote", agent_card=f"{url}/.well-known/agent-card.json")
    async with InMemoryRunner(remote, app_name="app") as runner:
        session = await runner.session_service.create_session(app_name="app", user_id="user")
        waiting = None
        for message in messages:
            content, kept = types.UserContent(part_for(message, waiting)), []
            events = runner.run_async(user_id="user", session_id=session.id, new_message=content)
            async for event in events:
                if event.content and not event.partial:
                    kept += map(describe, event.content.parts)
                if event.long_running_tool_ids:
                    [waiting] = event.get_function_calls()
            yield kept


converse(conversation)
