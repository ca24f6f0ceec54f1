"""What a search reports, while it runs and when it ends."""

import copy
import struct
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, final

from slide.messages import Audience, Message, Text, worded
from slide.model.endings import Stop
from slide.model.moves import Length, Metric, SolutionMove, unpack
from slide.model.notebook import Drawn
from slide.model.packed import PackedSlides, as_lines
from slide.model.puzzle import Puzzle
from slide.support.files import StrPath, write_atomically
from slide.support.frozen import Frozen

Status = Literal["solved", "unsolvable", "stopped"]


class _ProgressFields(NamedTuple):
    method: str
    depth: int | None
    states: int
    seconds: float
    memory: int


class Progress(_ProgressFields):
    """A running search. `depth` is None where the method has none; `memory` is in bytes.

    Once a search with `best=` has a solution, `best` is its length in that metric, and no solution
    is shorter than `lower_bound`. These two are attributes only: the tuple has five fields.
    """

    best: int | None = None
    lower_bound: int | None = None

    def __new__(
        cls,
        method: str,
        depth: int | None,
        states: int,
        seconds: float,
        memory: int,
        best: int | None = None,
        lower_bound: int | None = None,
    ) -> "Progress":
        self = super().__new__(cls, method, depth, states, seconds, memory)
        bounds = {"best": best, "lower_bound": lower_bound}
        vars(self).update((name, value) for name, value in bounds.items() if value is not None)
        return self

    def __repr__(self) -> str:
        bounds = "".join(f", {name}={value!r}" for name, value in vars(self).items())
        return f"{super().__repr__()[:-1]}{bounds})"


@final
class Result(Frozen, Drawn):
    """How a search ended. `optimal` names the metric in which the solution is proved shortest.

    After a stop, and with a solution that is not proved shortest, no solution is shorter than
    `min_length` in any metric. `lower_bound` is that in the metric asked for, or else in moves.

    With `best`, `lower_bound` is there unless the puzzle is unsolvable, and equals the length once
    that is proved shortest. If such a search is cancelled with a solution in hand, it is stopped,
    and `best_so_far` is the solved result.
    """

    status: Status
    length: Length | None
    optimal: Metric | None
    reason: str | None
    lower_bound: int | None
    # Older pickles lack it.
    min_length: Length | None = None
    engine: str
    states: int
    seconds: float
    best_so_far: "Result | None" = None
    _slides: bytes | None
    # The metric of `best`, and what ended that search while its solution was still unproved.
    _best: Metric | None = None
    _cut_short: Stop | None = None
    # The data behind `reason`, where that reads differently to each audience.
    _message: Message | None = None
    # Only for pictures. It is not pickled, so that results cross between processes cheaply.
    _puzzle: Puzzle | None = None

    def __init__(
        self,
        *,
        status: Status,
        slides: bytes | None = None,
        length: Length | None = None,
        optimal: Metric | None = None,
        reason: Text | None,
        engine: str,
        states: int,
        seconds: float,
        lower_bound: int | None = None,
        min_length: Length | None = None,
        puzzle: Puzzle | None = None,
    ) -> None:
        self.__dict__.update(
            status=status,
            _slides=slides,
            length=length,
            optimal=optimal,
            reason=reason and str(reason),
            lower_bound=lower_bound,
            min_length=min_length,
            engine=engine,
            states=states,
            seconds=seconds,
            _puzzle=puzzle,
            _message=reason if isinstance(reason, Message) else None,
        )

    @cached_property
    def solution(self) -> list[SolutionMove] | None:
        """The slides, or None unless solved. Built on first use: there may be millions."""
        return None if self._slides is None else unpack(self._slides)

    @property
    def slides(self) -> Sequence[SolutionMove] | None:
        """The same as `solution`, but read-only and kept packed, at four bytes a slide."""
        return None if self._slides is None else PackedSlides(self._slides)

    def write_solution(self, path: StrPath) -> None:
        """Write a `row col to_row to_col` line for each slide. Raises ValueError unless solved."""
        if self._slides is None:
            raise ValueError(f"there is no solution to write: {self.reason}")
        write_atomically(path, as_lines(self._slides))

    def to_dict(self) -> dict[str, Any]:
        """What `slide solve --json` prints but for `notes`, with any advice worded for Python."""
        slides = self._slides
        # Not `map`, whose loop in C would not hear Ctrl-C.
        listed = None if slides is None else [[*it] for it in struct.iter_unpack("4B", slides)]
        return self._as_dict(listed, "python")

    def _with(self, **fields: object) -> "Result":
        changed = copy.copy(self)
        changed.__dict__.update(fields, _puzzle=self._puzzle)
        return changed

    def _for_best(self, metric: Metric | None) -> "Result":
        """As the answer to `best`, if that was given: its lower bound is always there."""
        if metric is None:
            return self
        least = self.length if self.optimal == metric else self.min_length
        bound = 0 if least is None else getattr(least, metric)
        return self._with(_best=metric, lower_bound=None if self.status == "unsolvable" else bound)

    def _reason(self, audience: Audience) -> str | None:
        return self.reason and worded(self._message or self.reason, audience)

    def _as_dict(self, solution: list[list[int]] | None, audience: Audience) -> dict[str, Any]:
        has_bound = self.lower_bound is not None or self._best is not None
        return {
            "status": self.status,
            "solution": solution,
            "length": None if self.length is None else self.length._asdict(),
            "optimal": self.optimal,
            "reason": self._reason(audience),
            "engine": self.engine,
            "states": self.states,
            "seconds": self.seconds,
            **({"lower_bound": self.lower_bound} if has_bound else {}),
            **({} if self.min_length is None else {"min_length": self.min_length._asdict()}),
        }

    @property
    def _identity(self) -> object:
        return self._slides, repr(self._as_dict(None, "python"))

    def __getstate__(self) -> dict[str, Any]:
        left_out = ("solution", "_puzzle")
        return {name: value for name, value in self.__dict__.items() if name not in left_out}

    def __repr__(self) -> str:
        if self.length is None:
            return f"<Result {self.status}: {self.reason}>"
        return f"<Result {self.status}: {self.length}, optimal={self.optimal!r}>"


def stopped(reason: Text, engine: str = "none", states: int = 0, seconds: float = 0.0) -> Result:
    """The result of work that ended undecided, other than in `search`."""
    return Result(status="stopped", reason=reason, engine=engine, states=states, seconds=seconds)
