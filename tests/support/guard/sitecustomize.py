"""Refuses every socket that is not on loopback, in the tests and in each Python process they start."""

import ipaddress
import sys


def require_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    try:
        allowed = host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        allowed = False
    if not allowed:
        raise PermissionError(f"tests may use loopback only, not {host!r}")


def audit(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(arguments[1], tuple):
        require_loopback(arguments[1][0])
    elif event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0]:
        require_loopback(arguments[0])
    elif event == "jobcrawl.send":
        # uvloop connects in C, out of sight of the socket events.
        require_loopback(arguments[0])


sys.addaudithook(audit)
