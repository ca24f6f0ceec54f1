"""Why a search ended without a solution, as data. Pickled results name these classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from slide.messages import Audience, Message, option
from slide.model.moves import Length, Metric, fewer_than, in_units
from slide.support.budget import LimitReached
from slide.support.sizes import size_in_words

Advice: TypeAlias = Literal["partial_goal", "work_dir", "more_memory", "resume", "any_solution"]
# A cause that is a limit has the name of its option.
Cause: TypeAlias = Literal[
    "time_limit",
    "memory_limit",
    "disk_limit",
    "out_of_memory",
    "disk_full",
    "disk_fault",
    "damaged",
    "cancelled",
    "undecided",
]

_CAUSES: dict[Cause, str] = {
    "time_limit": "the time limit of {seconds} s ran out",
    "memory_limit": "the memory limit of {size} was reached",
    "disk_limit": "the disk limit of {size} was reached",
    "out_of_memory": "the system has no more memory to give",
    "disk_full": "the work folder's disk is full",
    "disk_fault": "the work folder failed: {fault}",
    "damaged": "a file in the work folder is damaged",
    "cancelled": "the search was cancelled",
    "undecided": "no method has anything more to try",
}


@dataclass(frozen=True)
class Unsolvable(Message):
    """`proof` is the engine's own sentence, which reads the same to everyone."""

    proof: str
    advice: tuple[Advice, ...] = ()

    def words(self, audience: Audience) -> str:
        return "; ".join([self.proof, *_advice(self.advice, audience)])


@dataclass(frozen=True)
class Stop(Message):
    """`limit` is in seconds or bytes. No solution is shorter than `lower_bound` in `metric`,
    or, if no metric was asked for, than `min_length`.

    Outside a search, `doing` is the work that was stopped, and `needed` the bytes that it wanted.
    """

    cause: Cause
    limit: float | None = None
    fault: str | None = None
    tried: tuple[str, ...] = ()
    lower_bound: int | None = None
    metric: Metric | None = None
    advice: tuple[Advice, ...] = ()
    doing: str | None = None
    needed: int | None = None
    min_length: Length | None = None

    @classmethod
    def at(cls, reached: LimitReached | MemoryError) -> "Stop":
        if isinstance(reached, MemoryError):
            return cls("out_of_memory")
        return cls(reached.cause, reached.limit, doing=reached.doing, needed=reached.needed)

    def words(self, audience: Audience) -> str:
        limit = self.limit or 0
        seconds = f"{limit:.9f}".rstrip("0").rstrip(".")
        size = size_in_words(int(limit))
        clauses = [_CAUSES[self.cause].format(seconds=seconds, size=size, fault=self.fault)]
        if self.needed is not None:
            more = " more" if self.needed <= limit else ""
            needs = f"{self.doing or 'it'} would take {size_in_words(self.needed)}{more}"
            has = "the system can give" if self.cause == "out_of_memory" else "the memory limit is"
            clauses = [f"{needs}, and {has} {size}"]
        elif self.doing:
            clauses[0] += f" while {self.doing}"
        if self.tried and audience != "page":
            clauses[0] += f" (tried: {', '.join(self.tried)})"
        if self.metric and self.lower_bound and self.lower_bound > 1:
            clauses.append(f"no solution has fewer than {in_units(self.lower_bound, self.metric)}")
        elif self.min_length and self.min_length.steps > 1 and self.cause != "cancelled":
            clauses.append(f"no solution has {fewer_than(self.min_length)}")
        if self.cause.endswith("_limit") and self.limit is not None and audience != "page":
            clauses.append(f"raise {option(self.cause, audience)}")
        if self.cause == "disk_full":
            clauses.append("make room on it")
        return "; ".join([*clauses, *_advice(self.advice, audience)])


@dataclass(frozen=True)
class TryBest(Message):
    """Advice to whoever got a solution without proof, or, `for_optimal`, waited for one in vain."""

    metric: Metric
    for_optimal: bool = False

    def words(self, audience: Audience) -> str:
        best = option("best", audience, self.metric)
        if not self.for_optimal:
            return f"{best} spends some seconds on looking for a shorter solution."
        instead = f"in place of {option('optimal', audience)}"
        return f"{best}, {instead}, gives the shortest solution that it finds within the limits."


@dataclass(frozen=True)
class BestSoFar(Message):
    """Why a search for the best solution ended before its proof."""

    stop: Stop

    def words(self, audience: Audience) -> str:
        cause = "" if self.stop.cause == "cancelled" else f": {self.stop.words(audience)}"
        return f"this is the best solution so far{cause}."


def _advice(advice: tuple[Advice, ...], audience: Audience) -> Iterator[str]:
    for each in advice:
        if each == "partial_goal":
            how = f"use {option('partial', audience, True)}"
            how = "leave out its size line" if audience == "page" else how
            yield f"for a goal that shows only some of the pieces, {how}"
        elif audience == "page":
            continue  # The page has no options for a search.
        elif each == "work_dir":
            yield f"with {option('work_dir', audience)} exact search goes on from disk"
        elif each == "more_memory":
            yield f"a method ran short of memory, so raise {option('memory_limit', audience)} too"
        elif each == "resume":
            yield "the same search goes on from the checkpoint in the work folder"
        else:
            yield f"any solution may come sooner without {option('optimal', audience)}"
