"""The Python agent as a plain gRPC server. Prints its URL. Its card is `full-card.json`."""

import asyncio
from pathlib import Path

import grpc
from a2a.server.request_handlers import GrpcHandler
from a2a.types import AgentCard, a2a_pb2_grpc
from google.protobuf.json_format import Parse
from hosting import exit_with_parent
from python_agent import request_handler


async def main():
    card = Parse(Path(__file__).with_name("full-card.json").read_text(), AgentCard())
    server = grpc.aio.server()
    handler = GrpcHandler(request_handler(card, extended_agent_card=card))
    a2a_pb2_grpc.add_A2AServiceServicer_to_server(handler, server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    exit_with_parent()
    print(f"h2c://127.0.0.1:{port}", flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    asyncio.run(main())
