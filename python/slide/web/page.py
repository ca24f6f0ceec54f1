"""Serving the page's files. All are read at the start, so no request leads to the file system."""

from pathlib import Path

from starlette.responses import Response
from starlette.routing import Route

from slide.web import assets


def routes() -> list[Route]:
    return [_route(name, content) for name, content in assets.files().items()]


def _route(name: str, content: str) -> Route:
    response = Response(content, media_type=assets.TYPES[Path(name).suffix])
    return Route("/" + name.removesuffix("index.html"), response, methods=["GET"])
