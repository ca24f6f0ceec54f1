"""The answer key of one case: what it states, what a search proves, and what replays show."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from slide.marking.cases import Case
from slide.marking.marks import Mark
from slide.messages import Text
from slide.model.endings import Cause, Stop
from slide.model.moves import Metric, in_units
from slide.model.replay import check
from slide.solving.bounding import bounds
from slide.solving.solver import search

# The outcomes of a legal solution, and of the claim that there is none.
_COMPARED = ("correct", "too-long", "wrongly-unsolvable", "undecided")


class Finding(NamedTuple):
    """What a search found within `seconds`. `stop` says why it left the question open."""

    seconds: float
    lower: int
    upper: int | None
    is_unsolvable: bool
    stop: Cause | None


class Key:
    """Any thread may use it. What the case states is trusted until something disproves it."""

    def __init__(self, case: Case, optimal: Metric | None, note: Callable[[Text], None]) -> None:
        self._case, self._optimal, self._note = case, optimal, note
        self._metric: Metric = optimal or "moves"
        self._lock, self._searching = threading.RLock(), threading.Lock()
        self._finding: Finding | None = None
        # The length of the shortest solution that has been replayed.
        self._upper: int | None = None
        self._is_claimed_unsolvable = False
        self._says_solvable = next((it.is_solvable for it in case.stated), None)
        self._says_shortest = next((n for *_, n in case.stated if n is not None), None)
        for it in case.stated:
            if it.is_solvable != self._says_solvable or it.shortest not in (None, self.shortest):
                self._distrust(f'its "{it.key}" says otherwise')
        self._replay_the_cases_own()

    @property
    def shortest(self) -> int | None:
        if self._says_shortest is not None:
            return self._says_shortest
        lower = self._finding.lower if self._finding else 0
        # No solution but the empty one is shorter than 1.
        is_proved = self._optimal and self._upper is not None and self._upper <= max(lower, 1)
        return self._upper if is_proved else None

    def take(self, mark: Mark) -> None:
        """Learns from a solver's answer."""
        if mark.outcome in _COMPARED and mark.length is None:
            self._is_claimed_unsolvable = True
        elif mark.outcome in _COMPARED:
            self._take_solution(mark.length, mark.solver)

    def take_finding(self, finding: Finding) -> None:
        with self._lock:
            self._finding = finding
            if finding.is_unsolvable and self._says_solvable:
                self._distrust("Slide proved that there is none")
            elif self._says_shortest is not None and self._says_shortest < finding.lower:
                self._distrust("Slide proved that none is so short")
            self._take_solution(finding.upper, "Slide")

    def settle(self, limits: dict[str, Any]) -> Finding | None:
        """Searches if a mark needs it, and no search has had as long. Gives what is new."""
        with self._searching:
            known = self._finding
            if not self._is_open() or (known and known.seconds >= limits["time_limit"]):
                return None
            finding = self._search(limits)
            if limits["cancel"].is_set():
                return None
            self.take_finding(finding)
            return finding

    def judged(self, mark: Mark) -> Mark:
        """The mark, by all that is known now. Its length is enough, so an old one will do."""
        with self._lock:
            mark = mark._replace(shortest=self.shortest)
            if mark.outcome not in _COMPARED:
                return mark
            return self._claim(mark) if mark.length is None else self._solution(mark, mark.length)

    def _claim(self, mark: Mark) -> Mark:
        if self._is_unsolvable():
            return mark._replace(outcome="correct", reason="")
        if self._upper is not None:
            reason = f"there is a solution, of {in_units(self._upper, self._metric)}"
        elif self._says_solvable:
            reason = "the case states that there is a solution"
        else:
            return self._undecided(mark, "the claim that there is no solution")
        return mark._replace(outcome="wrongly-unsolvable", reason=reason)

    def _solution(self, mark: Mark, length: int) -> Mark:
        if self._optimal is None or length == self.shortest:
            return mark._replace(outcome="correct", reason="")
        best = self._upper if self.shortest is None else self.shortest
        if best is None or best >= length:
            return self._undecided(mark, "the solution is legal, but its length")
        takes = f"the solution takes {in_units(length, self._metric)}"
        but = "but" if best == self._upper else "but the case states that"
        return mark._replace(outcome="too-long", reason=f"{takes}, {but} {best:,} will do")

    def _undecided(self, mark: Mark, what: str) -> Mark:
        found, cause = self._finding, "the search was interrupted"
        if found and found.stop == "time_limit":
            cause = f"Slide's search ran out of its {found.seconds:g} s; raise --search-limit"
        elif found:
            is_memory = found.stop in ("memory_limit", "out_of_memory")
            cause = f"Slide's search ran out of {'memory' if is_memory else 'methods'}"
        return mark._replace(outcome="undecided", reason=f"{what} could not be tested: {cause}")

    def _is_unsolvable(self) -> bool:
        return self._says_solvable is False or bool(self._finding and self._finding.is_unsolvable)

    def _is_open(self) -> bool:
        with self._lock:
            if self._is_unsolvable():
                return False
            if self._optimal:
                return self.shortest is None
            return self._is_claimed_unsolvable and self._upper is None and not self._says_solvable

    def _search(self, limits: dict[str, Any]) -> Finding:
        if self._optimal:
            found = bounds(self._case.puzzle, self._optimal, limits)
            lower, upper, is_unsolvable = found.lower, found.upper, found.is_unsolvable
            stop = found.stop
        else:
            # Any solution refutes a claim, and any is far easier to find than the shortest.
            result = search(self._case.puzzle, **limits)
            lower, upper = 0, result.length.moves if result.length else None
            is_unsolvable = result.status == "unsolvable"
            stop = result if result.status == "stopped" else None
        message = None if stop is None else stop._message
        cause = message.cause if isinstance(message, Stop) else None
        return Finding(limits["time_limit"], lower, upper, is_unsolvable, cause)

    def _replay_the_cases_own(self) -> None:
        puzzle, kept = self._case.puzzle, self._case.solution
        if check(puzzle, []):
            self._take_solution(0, "Slide")
        elif self._says_shortest == 0:
            self._distrust("its start is not its goal")
        if not isinstance(kept, list):
            return
        if verdict := check(puzzle, kept):
            self._take_solution(getattr(verdict.length, self._metric), "the case itself")
        else:
            self._note(f"{self._case.where}: ignored the case's solution: {verdict.reason}.")

    def _take_solution(self, length: int | None, finder: str) -> None:
        with self._lock:
            if length is not None:
                self._upper = length if self._upper is None else min(self._upper, length)
                if self._says_solvable is False or length < (self._says_shortest or 0):
                    self._distrust(f"{finder} has a solution of {in_units(length, self._metric)}")
            found, upper = self._finding, self._upper
            if found and upper is not None and (found.is_unsolvable or upper < found.lower):
                raise RuntimeError("the search missed a legal solution")

    def _distrust(self, disproof: str) -> None:
        if self._says_solvable is None:
            return
        said = f"there is {'a' if self._says_solvable else 'no'} solution"
        if self._says_shortest is not None:
            said = f"a shortest solution takes {in_units(self._says_shortest, self._metric)}"
        self._says_solvable = self._says_shortest = None
        self._note(
            f"{self._case.where}: {self._case.name} states that {said}, but {disproof}. "
            "No mark relies on what it states."
        )
