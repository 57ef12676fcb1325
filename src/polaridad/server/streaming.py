"""The answer to an upload: lines of JSON that tell how the job goes, then any file that it made."""

import asyncio
import json
from collections.abc import Awaitable, Callable

from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from polaridad.server.clients import while_connected
from polaridad.server.jobs import Message, Outcome, Tell
from polaridad.server.refusals import refusal

_SECONDS_OF_SILENCE = 15  # proxies hang up on an answer that stays silent
_HEADERS = [
    (b"content-type", b"application/octet-stream"),
    (b"x-accel-buffering", b"no"),  # or nginx would hold the news back
]


class JobResponse(Response):
    """The status is sent before the job runs, so its last line says whether it was refused."""

    def __init__(self, run: Callable[[Tell], Awaitable[Outcome]]) -> None:
        super().__init__()
        self._run = run

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def tell(message: Message) -> None:
            line = json.dumps(message).encode() + b"\n"
            await send({"type": "http.response.body", "body": line, "more_body": True})

        async def keep_open() -> None:
            while True:
                await asyncio.sleep(_SECONDS_OF_SILENCE)
                await tell({})

        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        keeping_open = asyncio.create_task(keep_open())
        try:
            outcome = await while_connected(receive, self._run(tell))
        except ClientDisconnect:
            return
        except Exception as error:
            outcome = Outcome({"refusal": refusal(error)})
        finally:
            keeping_open.cancel()
        await tell(outcome.message)
        await send({"type": "http.response.body", "body": outcome.attachment})
