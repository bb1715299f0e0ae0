"""What every scripted model says."""

import base64
import json
from pathlib import Path

_LINES = json.loads((Path(__file__).parents[1] / "script.json").read_text(encoding="utf-8"))
THOUGHT = _LINES["thought"]
QUESTION = _LINES["question"]
PICTURE = base64.b64decode(_LINES["picture"])


def words_for(message):
    """A message that is no command is the answer to the question."""
    match message:
        case "text" | "draw":
            yield from _LINES["words"]
        case "ask":
            yield QUESTION
        case "fail":
            yield from _LINES["words"][:2]
            raise RuntimeError(_LINES["reason"])
        case day:
            yield from ["Booked ", f"{day}."]


def words_for_file(media_type, content):
    return [f"Got {media_type} ", base64.b64encode(content).decode()]
