"""The searches behind Generate, the editor's verdict and Share."""

from starlette.exceptions import HTTPException

from slide.model.pack import Pack
from slide.model.puzzle import Puzzle
from slide.solving.designing import design
from slide.solving.presets import Preset
from slide.web import answers, layouts
from slide.web.export.game import Game
from slide.web.searches import Answer, Searcher

# The lengths of a shortest solution, in moves.
DIFFICULTIES: dict[Preset, dict[str, tuple[int, int]]] = {
    "klotski": {"very easy": (3, 7), "easy": (8, 19), "medium": (20, 44), "hard": (45, 100)},
    "rush-hour": {"very easy": (3, 5), "easy": (6, 11), "medium": (12, 19), "hard": (20, 30)},
    "fifteen": {"very easy": (3, 8), "easy": (9, 18), "medium": (19, 32), "hard": (33, 45)},
}
# The editor asks after every stroke, so its search must not keep the machine busy.
_SECONDS_TO_PROVE = 1.0
_SECONDS_TO_IMPROVE = 1.0
_SECONDS_TO_DECIDE = 5.0


def designed(searcher: Searcher, preset: Preset, difficulty: str, seed: int) -> Answer:
    lengths = DIFFICULTIES[preset][difficulty]
    pack = design(preset=preset, length=lengths, count=1, seed=seed, **searcher.options())
    if not pack:
        raise HTTPException(503, "No level was found within the limits. Try another seed.")
    (level,) = pack.levels
    return layouts.written(layouts.unnamed(level.puzzle))._asdict() | {"moves": level.length}


def judged(searcher: Searcher, puzzle: Puzzle) -> Answer:
    """The length of the best solution that a short search finds, without its slides."""
    result = searcher.search(puzzle, "moves", _SECONDS_TO_PROVE)
    if result.status == "stopped":
        result = searcher.best(puzzle, "moves", _SECONDS_TO_IMPROVE, _SECONDS_TO_DECIDE)
    return answers.outline(result)


def exported(searcher: Searcher, puzzle: Puzzle, title: str | None) -> Answer:
    game = Game(Pack([layouts.unnamed(puzzle)]), title, None)
    page = "".join(game.chunks(searcher.limits.threads, searcher.cancel))
    return {"page": page, "notes": game.notes}
