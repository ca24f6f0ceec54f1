"""Listening on the loopback address, and running until interrupted."""

import contextlib
import socket
from typing import Any

import uvicorn

from slide.web.app import create_app
from slide.web.searches import Limits, Searches

HOST = "127.0.0.1"
# A browser keeps saved progress for each port apart, so the same one is tried first each time.
USUAL_PORTS = range(8765, 8775)


def listen(port: int | None) -> socket.socket:
    """A socket on this port; or, given None, on a usual port or else on any that is free."""
    if port is not None:
        return socket.create_server((HOST, port))
    for usual in USUAL_PORTS:
        with contextlib.suppress(OSError):
            return listen(usual)
    return listen(0)


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


class Server(uvicorn.Server):
    def __init__(self, opening: dict[str, Any], limits: Limits) -> None:
        self.searches = Searches(limits)
        config = uvicorn.Config(
            create_app(opening, self.searches),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )
        super().__init__(config)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.searches.closed = True
        await super().shutdown(sockets)
