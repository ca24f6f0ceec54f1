"""Writing a solution in a notation."""

from collections.abc import Iterable, Iterator
from typing import Any

from slide.errors import IllegalMove, InvalidPuzzle
from slide.formats import registry
from slide.formats.notations.claim import CLAIM
from slide.model.moves import pack
from slide.model.packed import PackedSlides
from slide.model.puzzle import Puzzle, require_puzzle
from slide.model.replay import check
from slide.support.text import listed, quoted


def format_solution(
    puzzle: Puzzle, moves: Iterable[Any] | bytes | None, notation: str = "words"
) -> str:
    """The moves as `slide solve --notation` writes them. None, for no solution, gives `null`.

    Raises `InvalidPuzzle` if the notation does not suit the puzzle, and `IllegalMove`.
    """
    require_puzzle(puzzle)
    require_suited(puzzle, notation)
    slides = None
    if moves is not None:
        slides, malformed = pack(bytes(moves) if isinstance(moves, PackedSlides) else moves)
        verdict = check(puzzle, slides)
        if verdict.index is not None:
            raise IllegalMove(f"slide {verdict.index + 1}: {verdict.reason}")
        if malformed:
            raise IllegalMove(f"slide {len(slides) // 4 + 1}: {malformed}")
    return b"".join(written(puzzle, slides, notation)).decode()


def require_suited(puzzle: Puzzle, notation: str) -> None:
    names = registry.WRITABLE_NOTATIONS
    if notation not in names:
        raise ValueError(f"notation must be one of {', '.join(names)}, not {quoted(notation)}")
    if cause := registry.NOTATIONS[notation].objection(puzzle):
        suited = listed(name for name in names if not registry.NOTATIONS[name].objection(puzzle))
        raise InvalidPuzzle(
            f"the notation {notation} does not suit this puzzle, since {cause}; {suited} do"
        )


def written(puzzle: Puzzle, slides: bytes | None, notation: str) -> Iterator[bytes]:
    """The text of legal slides, in parts, in a notation that suits the puzzle."""
    write = registry.NOTATIONS[notation].write
    assert write is not None
    return iter([CLAIM] if slides is None else write(puzzle, slides))
