"""The scripted commands that make a task. `TaskUpdater` is alike in both versions of the SDK."""

import asyncio


async def run_command(task, text, message, text_part):
    command, _, argument = text.partition(" ")
    if command == "ask":
        await task.requires_input(task.new_agent_message([text_part("What next?")]))
    elif command == "fail":
        await task.failed(task.new_agent_message([text_part("Failed, as asked")]))
    elif command == "chunks":
        count, delay_ms, size = map(int, argument.split())
        for index in range(count):
            if index:
                await asyncio.sleep(delay_ms / 1000)
            chunk = [text_part(str(index).ljust(size))]
            await task.add_artifact(
                chunk, "chunks", append=index > 0, last_chunk=index == count - 1
            )
        await task.complete()
    else:
        await task.add_artifact(list(message.parts))
        await task.complete()
