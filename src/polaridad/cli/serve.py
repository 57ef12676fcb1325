"""`polaridad serve`: an HTTP API, and a page for people who do not program."""

import re
import socket
import sys
from typing import Annotated

import typer

from polaridad.cli import options
from polaridad.cli.report import Language
from polaridad.errors import PolaridadError, needing
from polaridad.recipes import DEFAULT


def serve(
    model: options.Model = DEFAULT,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 picks a free one.")
    ] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")
    ] = "127.0.0.1",
    token: Annotated[
        str | None,
        typer.Option(
            envvar="POLARIDAD_TOKEN",
            metavar="SECRET",
            help="What clients must send. Other users can see options, so prefer the variable.",
        ),
    ] = None,
    language: Language = None,
    threads: options.Threads = None,
) -> None:
    """Serve POST /predict, /opinions and /explain, and a page for texts and spreadsheets."""
    with needing("serve"):
        from polaridad.server.guard import is_loopback
        from polaridad.server.routes import application
        from polaridad.server.serving import run
    from polaridad.models.model import load

    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise PolaridadError("the token should be ASCII letters, digits or signs, without spaces")
    if token is None and not is_loopback(host):
        raise PolaridadError(
            f"other machines could reach {host!r}, so it needs a token; "
            "set POLARIDAD_TOKEN or --token to a long secret"
        )
    app = application(load(model), model, token, language, threads)
    with _listen(host, port) as listener:
        place = f"[{host}]" if ":" in host else host
        address = f"http://{place}:{listener.getsockname()[1]}"
        print(f"Open {address} in a browser. Ctrl-C stops the server.", file=sys.stderr)
        run(app, listener)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise PolaridadError(
            f"cannot listen on {host}, port {port} ({cause}); choose another --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
