"""Listening on the loopback address, and running until interrupted."""

import contextlib
import socket
from functools import partial
from typing import Any

import uvicorn

from slide.model.pack import Pack
from slide.support import threads
from slide.web.app import create_app
from slide.web.searches import Limits, Searches

HOST = "127.0.0.1"
# A browser keeps saved progress for each port apart, so the same one is tried first each time.
USUAL_PORTS = range(8765, 8775)


def listen(port: int | None) -> socket.socket:
    """A socket on this port; or, given None, on a usual port or else on any that is free."""
    if port is not None:
        listener = socket.create_server((HOST, port))
        # Connections inherit it. Without it, each body waits 40 ms for its headers to be
        # acknowledged, and asyncio does not take this socket for one of TCP.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    for usual in USUAL_PORTS:
        with contextlib.suppress(OSError):
            return listen(usual)
    return listen(0)


def address_of(listener: socket.socket) -> str:
    return f"http://{HOST}:{listener.getsockname()[1]}/"


class Server(uvicorn.Server):
    def __init__(self, opening: dict[str, Any] | Pack, limits: Limits) -> None:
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

    def run_until_interrupted(self, listener: socket.socket) -> None:
        """Leaves signals to this thread, and at one returns without waiting for any request.

        On the main thread uvicorn would take them, and need a quarter of a second even when idle.
        """
        try:
            # The server closes its socket in its own time.
            threads.aside(partial(self.run, [listener.dup()]), "slide-server")
        finally:
            self.searches.closed.set()
            self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.searches.closed.set()
        await super().shutdown(sockets)
