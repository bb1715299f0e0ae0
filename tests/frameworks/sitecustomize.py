"""Python loads this before each framework, and it lets them reach nothing but this machine."""

import sys

LOCAL = {None, "127.0.0.1", "::1", "localhost", b"127.0.0.1", b"localhost"}


def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOCAL:
        print(f"refused to reach {host}", file=sys.stderr)
        raise PermissionError(f"these tests stay on 127.0.0.1, so {host} is refused")


sys.addaudithook(refuse_other_hosts)
