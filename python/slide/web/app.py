"""The application: the JSON that the page talks."""

import base64
from collections.abc import Callable
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from slide import library
from slide.errors import FormatError, InvalidPuzzle
from slide.formats import FORMATS
from slide.formats.notations.notation import DIRECTIONS
from slide.model.moves import METRICS, Metric
from slide.model.pack import Pack
from slide.model.puzzle import Puzzle
from slide.support import budget
from slide.web import answers, assets, layouts, levels, making, page, uploads, wire
from slide.web.bodies import Body, choice, field, optional, parsed, read_body
from slide.web.checking import checked
from slide.web.encoding import in_parts
from slide.web.guards import Guards
from slide.web.hints import Hints
from slide.web.layouts import Layout
from slide.web.packs import Held, Packs
from slide.web.searches import Job, Searches

_LARGEST_PREVIEW = 12 * 12


def create_app(opening: dict[str, Any] | Pack, searches: Searches) -> Starlette:
    """`opening` is for an address that names nothing: a library name, a layout or a pack."""
    packs = Packs()

    async def respond(read: Callable[[Body], object], request: Request) -> Response:
        """`read` gives the answer itself, or a `Job` that searches for it."""
        data = await read_body(request)

        def work() -> Response | Job:
            answer = read(parsed(data))
            answer = packs.open(answer) if isinstance(answer, Pack) else answer
            return answer if callable(answer) else _json(answer)

        return await searches.respond(request, work)

    def pack(body: Body) -> Held:
        return packs.find(field(body, "pack", str))

    setup = {
        "opening": {"pack": packs.keep(opening)} if isinstance(opening, Pack) else opening,
        "look": assets.shared_style(),
        "formats": FORMATS,
        "difficulties": making.DIFFICULTIES,
    }
    api: dict[str, Callable[[Body], object]] = {
        "setup": lambda _: setup,
        "library": _library,
        "bundled": _bundled,
        "packs": lambda _: packs.all(),
        "pack": lambda body: pack(body).described,
        "level": lambda body: pack(body).level(field(body, "level", int)),
        "previews": lambda body: pack(body).previews(
            field(body, "first", int), field(body, "count", int)
        ),
        "read": _read,
        "save": lambda body: layouts.saved(_layout(body), optional(body, "title", str)),
        "export": _export,
        "design": _design,
        "judge": lambda body: partial(making.judged, puzzle=layouts.read(_layout(body))),
        "write": _write,
        "decode": _decode,
        "generate": _generate,
        "solve": _solve,
        "hurry": lambda body: searches.hurry(field(body, "search", str)),
        "check": _check,
        "hint": partial(_hint, Hints()),
        "best": _best,
    }
    routes = [Route(f"/api/{name}", partial(respond, api[name]), methods=["POST"]) for name in api]
    return Starlette(
        routes=[*routes, *page.routes()],
        middleware=[Middleware(Guards)],
        exception_handlers={HTTPException: _refusal, InvalidPuzzle: _refusal},
    )


def _layout(body: Body) -> Layout:
    return Layout(field(body, "text", str), choice(body, "format", FORMATS))


def _read(body: Body) -> dict[str, Any] | Pack:
    if optional(body, "orPack", bool):
        return uploads.pasted(_layout(body), optional(body, "title", str))
    return layouts.loaded(_layout(body))


def _library(_: Body) -> list[dict[str, Any]]:
    def shown(entry: library.Entry) -> dict[str, Any]:
        if entry.height * entry.width > _LARGEST_PREVIEW:
            return {"puzzle": None}
        puzzle = layouts.read(layouts.bundled(entry))
        return {"puzzle": wire.to_page(puzzle), "key": levels.key_of(puzzle)}

    return [entry._facts() | shown(entry) for entry in library.entries()]


def _bundled(body: Body) -> dict[str, Any]:
    entry = layouts.entry_called(field(body, "name", str))
    layout = layouts.bundled(entry)
    key = levels.key_of(layouts.read(layout))
    # Nothing in reading a bundled puzzle is in doubt.
    return {**layouts.loaded(layout), "notes": [], "entry": entry._facts(), "key": key}


def _write(body: Body) -> dict[str, Any]:
    return layouts.loaded(layouts.written(wire.from_page(field(body, "puzzle", dict))))


def _decode(body: Body) -> dict[str, Any] | Pack:
    try:
        files = [base64.b64decode(file, validate=True) for file in field(body, "files", list)]
    except (TypeError, ValueError):
        files = []
    if len(files) not in (1, 2):
        raise HTTPException(400, "Open one file, or a board and its goal.")
    name = field(body, "name", str) if "name" in body else "The file"
    return uploads.opened(files, name, choice(body, "format", FORMATS))


def _generate(body: Body) -> dict[str, Any]:
    height, width = (field(body, name, int) for name in ("height", "width"))
    mix = choice(body, "mix", (*layouts.PIECE_MIXES, "numbered")) or "small"
    if mix == "numbered":
        return layouts.shuffled(height, width, body.get("seed"))._asdict()
    spaces = field(body, "spaces", int)
    return layouts.generated(height, width, spaces, mix, body.get("seed"))._asdict()


def _design(body: Body) -> Job:
    preset = choice(body, "preset", making.DIFFICULTIES) or "klotski"
    difficulty = choice(body, "difficulty", making.DIFFICULTIES[preset]) or "easy"
    if not 0 <= (seed := field(body, "seed", int)) < 2**53:
        raise HTTPException(400, "The seed must be from 0 to 2**53 - 1.")
    return partial(making.designed, preset=preset, difficulty=difficulty, seed=seed)


def _export(body: Body) -> Job:
    puzzle = layouts.read(_layout(body))
    return partial(making.exported, puzzle=puzzle, title=optional(body, "title", str))


def _best(body: Body) -> Job:
    puzzle, metric = layouts.read(_layout(body)), choice(body, "metric", METRICS)
    return partial(answers.shortest_lengths, puzzle=puzzle, first=metric or "moves")


def _question(body: Body) -> tuple[Puzzle, Puzzle, Metric | None]:
    """The puzzle from its start, the puzzle from the position on the board, and the metric."""
    puzzle = layouts.read(_layout(body))
    now = wire.moved_to(puzzle, field(body, "places", list))
    return puzzle, now, choice(body, "optimal", METRICS)


def _solve(body: Body) -> Job:
    _, now, optimal = _question(body)
    if (best := choice(body, "best", METRICS)) is None:
        return lambda searcher: answers.solution(searcher, now, optimal)
    if optimal is not None:
        raise HTTPException(400, 'Give "optimal" or "best", not both.')
    patient = "patient" in body and field(body, "patient", bool)
    return lambda searcher: answers.best_solution(searcher, now, best, patient)


def _check(body: Body) -> dict[str, Any]:
    puzzle, text = layouts.read(_layout(body)), field(body, "solution", str)
    return checked(puzzle, text, choice(body, "directions", DIRECTIONS))


def _hint(hints: Hints, body: Body) -> Job:
    question = _question(body)
    return lambda searcher: hints.hint(searcher, *question)


def _json(content: object, status: int = 200) -> Response:
    text = bytearray()
    for part in in_parts(content):
        budget.check()
        text += part.encode()
    return Response(memoryview(text), status, None, "application/json")


async def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"error": error.detail}, error.status_code)
    assert isinstance(error, InvalidPuzzle)
    where = {}
    if isinstance(error, FormatError):
        in_goal = error.file == uploads.GOAL_FILE
        where = {"line": error.line, "excerpt": error.excerpt, "inGoal": in_goal}
    return _json({"error": layouts.cause_of(error), **where}, 422)
