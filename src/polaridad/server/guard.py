"""Who may use the server, and how much they may send."""

import hmac
import ipaddress
import re

import anyio
from starlette.exceptions import HTTPException
from starlette.requests import Request

_SECONDS_TO_SEND, _SECONDS_TO_DISCARD = 600, 1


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
            raise HTTPException(403, "without a token, this server answers only to localhost")
    elif request.method == "POST":
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), token.encode()):
            message = "the token is missing or wrong; send the header Authorization: Bearer TOKEN"
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


async def read_body(request: Request, limit: int) -> bytes:
    """In memory only."""
    chunks, size = [], 0
    if int(request.headers.get("content-length", 0)) <= limit:
        with anyio.move_on_after(_SECONDS_TO_SEND) as waiting:
            async for chunk in request.stream():
                chunks.append(chunk)
                if (size := size + len(chunk)) > limit:
                    break
        if waiting.cancelled_caught:
            raise HTTPException(408, f"the body took over {_SECONDS_TO_SEND} seconds to arrive")
        if size <= limit:
            return b"".join(chunks)
    raise HTTPException(413, f"the body is over the limit of {limit // 10**6} MB; split it")


async def discard_body(request: Request) -> None:
    """Many clients read no answer until they have sent everything, so they would miss a refusal."""
    if "expect" not in request.headers:
        with anyio.move_on_after(_SECONDS_TO_DISCARD):
            while (await request.receive()).get("more_body"):
                pass
