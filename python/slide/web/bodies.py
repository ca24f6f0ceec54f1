"""A request's JSON, read within a limit, and its fields, each checked for its type."""

import json
from collections.abc import Collection
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from slide.formats.source import MAX_PUZZLE_BYTES
from slide.support import budget

# Room for the largest puzzle file, in base64.
MAX_BODY_BYTES = MAX_PUZZLE_BYTES * 3 // 2

Body = dict[str, Any]
_T = TypeVar("_T")
_Choice = TypeVar("_Choice", bound=str)


async def read_body(request: Request) -> bytearray:
    # No other site can send this type without the browser asking first.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "The request must be application/json.")
    too_large = HTTPException(413, f"The request is larger than {MAX_BODY_BYTES >> 20} MiB.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > MAX_BODY_BYTES:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "The request was broken off.") from None
    return data


def parsed(data: bytearray) -> Body:
    def checked(each: Body) -> Body:
        budget.check()
        return each

    try:
        body = json.loads(data, object_hook=checked)
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise HTTPException(400, "The request must be one JSON object.")
    return body


def field(body: Body, name: str, expected: type[_T]) -> _T:
    value = body.get(name)
    if type(value) is not expected:
        raise HTTPException(400, f'"{name}" must be of type {expected.__name__}.')
    return value


def optional(body: Body, name: str, expected: type[_T]) -> _T | None:
    return None if body.get(name) is None else field(body, name, expected)


def choice(body: Body, name: str, choices: Collection[_Choice]) -> _Choice | None:
    """One of the choices, or None if the field is absent or null."""
    value: _Choice | None = body.get(name)
    if value is not None and value not in tuple(choices):
        raise HTTPException(400, f'"{name}" must be one of {", ".join(choices)}, or null.')
    return value
