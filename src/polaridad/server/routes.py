"""The routes of `polaridad serve`."""

import logging
import mimetypes
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

import anyio
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from polaridad.errors import PolaridadError
from polaridad.labels import LEVELS
from polaridad.models.model import Model
from polaridad.report.templates import Page
from polaridad.report.wording import LANGUAGES
from polaridad.server import answers, schemas
from polaridad.server.guard import check_access, discard_body, read_body
from polaridad.server.jobs import JOBS, UploadProcesses
from polaridad.server.wording import PAGES, PageWording, preferred_language

Handler = Callable[[Request], Awaitable[Response]]

_SMALL_BODY = 4096
_LARGE_AT_ONCE, _UPLOADS_AT_ONCE = 2, 4
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class Server:
    """`app` is the ASGI application."""

    def __init__(
        self,
        model: Model,
        name: str,
        token: str | None = None,
        language: str | None = None,
        threads: int | None = None,
    ) -> None:
        self._model, self._token, self._language, self._threads = model, token, language, threads
        self._page = Page(PAGES, "page", "report.css", connect="'self'")
        self._processes = UploadProcesses(model, name)
        self._large = anyio.CapacityLimiter(_LARGE_AT_ONCE)
        self._uploads = anyio.Semaphore(_UPLOADS_AT_ONCE)
        # This also compiles and loads all that a first request would wait for.
        self._quick = model.explain("hola").additive
        model.assess(["hola"])
        routes: list[tuple[str, str, Handler]] = [
            ("POST", "/predict", partial(self._answer, answers.predict)),
            ("POST", "/explain", partial(self._answer, answers.explain)),
            ("GET", "/health", partial(_constant, {"status": "ok"})),
            ("GET", "/openapi.json", partial(_constant, schemas.openapi(token is not None))),
            ("GET", "/", self._home),
            *(("POST", f"/files/{job}", partial(self._upload, job)) for job in JOBS),
        ]
        self.app = Starlette(
            routes=[Route(path, self._guarded(do), methods=[verb]) for verb, path, do in routes],
            lifespan=self._lifespan,
        )

    @asynccontextmanager
    async def _lifespan(self, app: Starlette) -> AsyncIterator[None]:
        yield
        self._processes.close()

    def _guarded(self, handler: Handler) -> Handler:
        async def endpoint(request: Request) -> Response:
            try:
                check_access(request, self._token)
                response = await handler(request)
            except HTTPException as error:
                await discard_body(request)
                response = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            except PolaridadError as error:
                response = JSONResponse({"detail": str(error)}, 422)
            except ClientDisconnect:
                response = Response(status_code=400)
            except Exception as error:
                # An exception's message may quote a text, so only its kind and place are logged.
                place = "".join(traceback.format_tb(error.__traceback__))
                logging.getLogger("polaridad").error("%s\n%s", type(error).__name__, place)
                response = JSONResponse({"detail": f"internal {type(error).__name__}"}, 500)
            response.raw_headers += _HEADERS
            return response

        return endpoint

    async def _answer(self, answer: Callable[..., bytes], request: Request) -> Response:
        body = await read_body(request, schemas.MAX_BODY_BYTES)
        work, small = partial(answer, self._model, body, self._threads), len(body) <= _SMALL_BODY
        if small and self._quick:  # less work than handing it to a thread
            content = work()
        else:  # large requests queue apart, so that small ones pass them
            content = await anyio.to_thread.run_sync(work, limiter=None if small else self._large)
        return Response(content, media_type="application/json")

    def _wording(self, request: Request) -> PageWording:
        asked = request.query_params.get("lang", "")
        usual = self._language or preferred_language(request.headers.get("accept-language", ""))
        return PageWording(asked if asked in LANGUAGES else usual)

    async def _home(self, request: Request) -> Response:
        say = self._wording(request)
        page = self._page.render(
            wordings=sorted(map(PageWording, LANGUAGES), key=lambda wording: wording != say),
            levels=[levels for levels in LEVELS if levels <= (self._model.levels or 0)],
            locked=self._token is not None,
            longest=schemas.MAX_EXPLAINED_LENGTH,
            largest=schemas.MAX_UPLOAD_BYTES,
        )
        policy = f"{self._page.policy}; frame-ancestors 'none'"
        return HTMLResponse(page, headers={"Content-Security-Policy": policy})

    async def _upload(self, job: str, request: Request) -> Response:
        async with self._uploads:
            data = await read_body(request, schemas.MAX_UPLOAD_BYTES)
            fields, say = dict(request.query_params), self._wording(request)
            extension, content = await self._processes.run(job, data, fields, say)
        headers = {"Content-Disposition": f'attachment; filename="{job}.{extension}"'}
        kind = mimetypes.types_map.get(f".{extension}", "application/octet-stream")
        return Response(content, headers=headers, media_type=kind)


async def _constant(content: object, request: Request) -> Response:
    return JSONResponse(content)
