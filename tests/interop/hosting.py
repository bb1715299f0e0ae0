"""How each Python agent runs: on a free loopback port, until its stdin closes."""

import os
import socket
import sys
import threading

import uvicorn


def exit_with_parent():
    def wait():
        sys.stdin.read()
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def serve(application):
    """Prints the URL, and serves `application(url)`."""
    listener = socket.create_server(("127.0.0.1", 0))
    # Connections inherit this. Without it each small reply waits for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    server = uvicorn.Server(uvicorn.Config(application(url), log_level="warning"))
    exit_with_parent()
    print(url, flush=True)
    server.run(sockets=[listener])
