"""How each Python client is driven: one conversation for each line of stdin."""

import asyncio
import base64
import json
import sys


def bytes_of(file):
    """A message is a string, or a file: `{"mediaType": …, "raw": …}`."""
    return base64.b64decode(file["raw"])


def converse(conversation):
    """Answers each line with what `conversation(url, mode, messages)` yields, a turn at a time."""
    # Some frameworks print what their model says.
    replies, sys.stdout = sys.stdout, sys.stderr

    async def turns(request):
        return [seen async for seen in conversation(**request)]

    for line in sys.stdin:
        print(json.dumps(asyncio.run(turns(json.loads(line)))), file=replies, flush=True)
