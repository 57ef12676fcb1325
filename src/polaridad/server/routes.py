"""The routes of `polaridad serve`."""

import pickle
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from typing import Any, get_args, get_type_hints

from fastapi import FastAPI, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic_core import to_json

from polaridad.models.model import BUNDLED, Model, load
from polaridad.server import schemas
from polaridad.server.answers import Answers
from polaridad.server.clients import Threads, while_connected
from polaridad.server.guard import UPLOADS, Guard
from polaridad.server.home import SCRIPTS, Home
from polaridad.server.jobs import JobName, Jobs, Served
from polaridad.server.streaming import JobResponse

_SMALL_BODY = 4096
_SMALL_AT_ONCE, _LARGE_AT_ONCE = 16, 8
_NO_TELEMETRY: Any = dict.fromkeys(["tracing", "metrics", "logs", "auto_configure"], False)


def application(
    model: Model,
    name: str,
    token: str | None = None,
    language: str | None = None,
    threads: int | None = None,
) -> FastAPI:
    # A model file may change under the server, so workers get the model that it has loaded.
    reload = partial(load, name) if name in BUNDLED else partial(pickle.loads, pickle.dumps(model))
    answers, jobs = Answers(model, threads), Jobs(Served(reload, name, threads))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        jobs.close()

    async def health() -> schemas.Health:
        """The model is ready."""
        return schemas.Health(status="ok")

    async def upload(job: str, request: Request) -> Response:
        return JobResponse(partial(jobs.run, job, request.state.body))

    app = FastAPI(
        title="polaridad",
        version=version("polaridad"),
        docs_url=None,  # these two pages load scripts from other hosts
        redoc_url=None,
        telemetry=_NO_TELEMETRY,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.add_middleware(Guard, token=token)
    post = partial(
        app.router.add_api_route,
        methods=["POST"],
        route_class_override=_answering(answers.is_quick),
        responses=schemas.REFUSALS,
        dependencies=[Security(HTTPBearer(scheme_name="token"))] if token else [],
    )
    post("/predict", answers.predict, response_model=schemas.Results)
    post("/opinions", answers.opinions, response_model=schemas.OpinionLists)
    post("/explain", answers.explain, response_model=schemas.Explanations)
    app.add_api_route("/health", health)

    post("/page/verdict", answers.verdict, include_in_schema=False)
    post("/page/check", answers.check, include_in_schema=False)
    for job in get_args(JobName):
        app.add_route(UPLOADS + job, partial(upload, job), ["POST"], include_in_schema=False)
    home = Home(model, name, token is not None, language)
    app.add_route("/", home.answer, include_in_schema=False)
    app.mount("/scripts", StaticFiles(directory=SCRIPTS))
    return app


def _answering(is_quick: bool) -> type[APIRoute]:
    """FastAPI's own handler would refuse `curl -d`, and quote texts in its refusals."""
    small, large = Threads(_SMALL_AT_ONCE), Threads(_LARGE_AT_ONCE)

    class Answering(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            parse = get_type_hints(self.endpoint)["asked"].parse

            def answer(body: bytes) -> Response:
                content = to_json(self.endpoint(parse(body)), inf_nan_mode="null")
                return Response(content, media_type="application/json")

            async def handle(request: Request) -> Response:
                body = request.state.body
                if len(body) <= _SMALL_BODY and is_quick:  # less work than handing it to a thread
                    return answer(body)
                # Large requests queue apart, so that small ones pass them.
                threads = small if len(body) <= _SMALL_BODY else large
                return await while_connected(request.receive, threads.run(partial(answer, body)))

            return handle

    return Answering
