"""How each Python client is driven: by lines of JSON on stdin, until it closes.

A request is {id, url, binding, bearer, operation, params}. It is answered by one {id, value} for
each result or event, then by {id}, or by {id, error}.
"""

import asyncio
import json
import ssl
import sys

import httpx

# Every call is plain HTTP on loopback, and loading root certificates for each one is slow.
NO_ROOTS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


async def drive(results, describe):
    """`results(http, request)` yields JSON values, and `describe(error)` gives an error's."""

    async def answer(request):
        def write(**fields):
            print(json.dumps({"id": request["id"], **fields}), flush=True)

        headers = {"Authorization": f"Bearer {request['bearer']}"} if "bearer" in request else {}
        try:
            async with httpx.AsyncClient(
                headers=headers, timeout=30, trust_env=False, verify=NO_ROOTS
            ) as http:
                async for result in results(http, request):
                    write(value=result)
            write()
        except Exception as error:
            write(error={**describe(error), "message": repr(error)})

    running = set()
    while line := await asyncio.to_thread(sys.stdin.readline):
        task = asyncio.create_task(answer(json.loads(line)))
        running.add(task)
        task.add_done_callback(running.discard)
