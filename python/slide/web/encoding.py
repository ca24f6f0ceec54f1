"""An answer's JSON, in parts: one call for all of it would hold up every other thread."""

import base64
import json
from collections.abc import Iterator

_ITEMS = 2000
# A multiple of three, so that base64 pads only the last part.
_BYTES = 3 << 16
# In ASCII, since a user's JSON can hold half of a surrogate pair, which UTF-8 cannot.
_whole = json.JSONEncoder(separators=(",", ":")).encode


def in_parts(value: object) -> Iterator[str]:
    """Bytes become base64."""
    if isinstance(value, bytes):
        yield '"'
        for at in range(0, len(value), _BYTES):
            yield base64.b64encode(value[at : at + _BYTES]).decode()
        yield '"'
    elif isinstance(value, dict) and value:
        for turn, (key, item) in enumerate(value.items()):
            yield f"{',' if turn else '{'}{_whole(key)}:"
            yield from in_parts(item)
        yield "}"
    elif isinstance(value, list) and value and isinstance(value[0], list):
        for turn, item in enumerate(value):
            yield "," if turn else "["
            yield from in_parts(item)
        yield "]"
    elif isinstance(value, list) and value:
        for at in range(0, len(value), _ITEMS):
            yield ("," if at else "[") + _whole(value[at : at + _ITEMS])[1:-1]
        yield "]"
    else:
        yield _whole(value)
