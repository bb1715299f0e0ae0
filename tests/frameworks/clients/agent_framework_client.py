"""Microsoft Agent Framework's A2AAgent."""

import httpx
from a2a.client import A2ACardResolver
from agent_framework import Content
from agent_framework_a2a import A2AAgent
from conversing import bytes_of, converse


def plain_text(contents):
    return "".join(c.text for c in contents if c.type == "text" and not c.user_input_request)


def seen_in(response, live):
    contents = [content for message in response.messages for content in message.contents]
    seen = {"live": live, "text": plain_text(contents), "files": []}
    for content in contents:
        if content.user_input_request:
            seen["question"] = content.text
        elif content.type == "data":
            raw = content.uri.partition(",")[2]
            seen["files"].append({"mediaType": content.media_type, "raw": raw})
    return seen


async def conversation(url, mode, messages):
    async with httpx.AsyncClient(timeout=60) as http:
        card = await A2ACardResolver(http, url).get_agent_card()
    async with A2AAgent(agent_card=card) as agent:
        session = agent.create_session()
        for message in messages:
            if not isinstance(message, str):
                message = Content.from_data(bytes_of(message), message["mediaType"])
            if mode == "blocking":
                yield seen_in(await agent.run(message, session=session), [])
            else:
                stream = agent.run(message, session=session, stream=True)
                live = [text async for update in stream if (text := plain_text(update.contents))]
                yield seen_in(await stream.get_final_response(), live)


converse(conversation)
