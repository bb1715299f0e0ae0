"""LangGraph's dev server, started as `langgraph dev` starts it. Prints its one agent's address."""

import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import httpx
from hosting import exit_with_parent
from langgraph_api.cli import run_server

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
url = f"http://127.0.0.1:{port}"
# The server logs to stdout.
announcements, sys.stdout = sys.stdout, sys.stderr


def announce():
    while True:
        with suppress(httpx.TransportError):
            [assistant] = httpx.post(f"{url}/assistants/search", json={}).json()
            print(f"{url}/a2a/{assistant['assistant_id']}", file=announcements, flush=True)
            return
        time.sleep(0.2)


exit_with_parent()
threading.Thread(target=announce, daemon=True).start()
graph = Path(__file__).with_name("langgraph_graph.py")
run_server(port=port, graphs={"guide": f"{graph}:graph"}, disable_persistence=True)
