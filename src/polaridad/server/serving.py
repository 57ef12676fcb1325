"""Running the application under uvicorn."""

import asyncio
import gc
import socket

import uvicorn
from starlette.types import ASGIApp

_SECONDS_TO_FINISH = 0.5


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(_SECONDS_TO_FINISH, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """Their work then ends, as it does when a client leaves."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def run(app: ASGIApp, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    gc.freeze()  # or Python would go through all that the model loaded before it exits
    _Server(config).run([listener])
