"""The interface through which users supply boards of their own."""

from collections.abc import Iterable
from typing import Any, Protocol

from slide.errors import InvalidPuzzle
from slide.model.pieces import ProducerPiece

_SPELLINGS = (
    ("get_board_height", "getBoardHeight"),
    ("get_board_width", "getBoardWidth"),
    ("get_pieces", "getPieces"),
)


class BoardProducer:
    """A source of a board. Define the three methods in either spelling; both can be called."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for names in _SPELLINGS:
            # The nearest class that defines either spelling supplies both.
            members = next(vars(base) for base in cls.__mro__ if vars(base).keys() & names)
            for name, other in (names, names[::-1]):
                if name not in members:
                    setattr(cls, name, members[other])

    def get_board_height(self) -> int:
        """The number of rows, from 1 to 256."""
        raise NotImplementedError(f"{type(self).__name__} must define get_board_height()")

    def get_board_width(self) -> int:
        """The number of columns, from 1 to 256."""
        raise NotImplementedError(f"{type(self).__name__} must define get_board_width()")

    def get_pieces(self) -> Iterable[ProducerPiece]:
        """The pieces: anything with `row`, `col`, `height` and `width`, or tuples of those."""
        raise NotImplementedError(f"{type(self).__name__} must define get_pieces()")

    getBoardHeight = get_board_height
    getBoardWidth = get_board_width
    getPieces = get_pieces


class _SnakeCaseProducer(Protocol):
    def get_board_height(self) -> int: ...
    def get_board_width(self) -> int: ...
    def get_pieces(self) -> Iterable[Any]: ...


class _CamelCaseProducer(Protocol):
    def getBoardHeight(self) -> int: ...
    def getBoardWidth(self) -> int: ...
    def getPieces(self) -> Iterable[Any]: ...


Producer = _SnakeCaseProducer | _CamelCaseProducer


def produce(producer: object) -> list[Any]:
    """The height, width and pieces that a producer gives, unchecked."""
    answers = []
    for snake, camel in _SPELLINGS:
        method = getattr(producer, snake, None) or getattr(producer, camel, None)
        if not callable(method):
            is_path = isinstance(producer, str) or hasattr(producer, "__fspath__")
            raise InvalidPuzzle(
                f"expected a BoardProducer, but {type(producer).__name__} has no method "
                f"{snake}() or {camel}()" + ("; slide.load() reads files" if is_path else "")
            )
        answers.append(method())
    return answers
