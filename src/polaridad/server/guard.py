"""Who may use the server, and how much they may send."""

import asyncio
import hmac
import ipaddress
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from polaridad.server import refusals
from polaridad.server.schemas import MAX_BODY_BYTES, MAX_UPLOAD_BYTES

UPLOADS = "/files/"
_SECONDS_TO_SEND, _SECONDS_OF_SILENCE, _SECONDS_TO_DISCARD = 600, 30, 1
_ROOM_FOR_UPLOADS = 4 * MAX_UPLOAD_BYTES
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class Guard:
    """Stands before every route, and leaves the request's body in `request.state.body`."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token, self._room = app, token, _Room(_ROOM_FOR_UPLOADS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        request = Request(scope, receive)
        try:
            check_access(request, self._token)
            if scope["path"].startswith(UPLOADS):
                with self._room.visit() as take:
                    request.state.body = await _read_body(request, MAX_UPLOAD_BYTES, take)
                    await self._app(scope, receive, send_with_headers)
            else:
                request.state.body = await _read_body(request, MAX_BODY_BYTES)
                await self._app(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            if isinstance(error, refusals.Refused):
                await _discard_body(request)
            content, headers = json.dumps(refusals.refusal(error)), getattr(error, "headers", None)
            response = Response(content, refusals.status_of(error), headers, "application/json")
            await response(scope, receive, send_with_headers)


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


def check_access(request: Request, token: str | None) -> None:
    """A token guards whatever takes texts. Without one, only this machine's own pages are let in.

    Another site can make a browser call loopback, but the browser then names that site: in
    `Origin`, or in `Host` if the site pointed its own name at this machine.
    """
    headers = request.headers
    if token is None:
        host = headers.get("host", "")
        own = f"http://{host}"
        if not is_loopback(re.sub(r":\d+$", "", host)) or headers.get("origin", own) != own:
            raise refusals.OtherSite
    elif request.method == "POST":
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), token.encode()):
            raise refusals.WrongToken


class _Room:
    """Memory for uploads. Only bytes that have arrived take any, so stalled ones hold up nobody."""

    def __init__(self, size: int) -> None:
        self._free = size

    @contextmanager
    def visit(self) -> Iterator[Callable[[int], None]]:
        taken = 0

        def take(size: int) -> None:
            nonlocal taken
            if size > self._free:
                raise refusals.NoRoom
            self._free -= size
            taken += size

        try:
            yield take
        finally:
            self._free += taken


async def _read_body(
    request: Request, limit: int, take_room: Callable[[int], None] = lambda size: None
) -> bytes:
    """In memory only, and only for the requests that the token guards."""
    if request.method != "POST":
        return b""
    if int(request.headers.get("content-length", 0)) > limit:
        raise refusals.TooLarge(limit // 10**6)
    now = asyncio.get_running_loop().time
    chunks, size, deadline = [], 0, now() + _SECONDS_TO_SEND
    try:
        async with asyncio.timeout(_SECONDS_OF_SILENCE) as patience:
            while True:
                message = await request.receive()
                if message["type"] == "http.disconnect":
                    raise ClientDisconnect
                chunks.append(message["body"])
                if (size := size + len(chunks[-1])) > limit:
                    raise refusals.TooLarge(limit // 10**6)
                take_room(len(chunks[-1]))
                if not message.get("more_body"):
                    return b"".join(chunks)
                patience.reschedule(min(now() + _SECONDS_OF_SILENCE, deadline))
    except TimeoutError:
        raise refusals.Stalled from None


async def _discard_body(request: Request) -> None:
    """Many clients read no answer until they have sent everything, so they would miss a refusal."""
    if "expect" not in request.headers:
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_DISCARD):
                while (await request.receive()).get("more_body"):
                    pass
