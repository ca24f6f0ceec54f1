"""One run of grading: every solver on every case, several at once."""

import contextlib
import itertools
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, Future, wait
from functools import partial
from typing import cast

from slide import _core
from slide.marking.cases import Case
from slide.marking.commands import BOARD, GOAL
from slide.marking.handouts import JSON
from slide.marking.judging import mark_of
from slide.marking.keys import Key
from slide.marking.marks import Mark
from slide.marking.options import GradeOptions
from slide.marking.rows import lines_of
from slide.marking.running.keeper import Keeper
from slide.marking.running.runs import Run, Task, in_scratch
from slide.marking.sheet import Sheet
from slide.marking.solvers import Solver
from slide.messages import Text
from slide.support.budget import Budget, LimitReached
from slide.support.files import is_stream, write_atomically
from slide.support.text import counted, listed
from slide.support.threads import started

_LEAST_OUTPUT = 16 << 20
_OUTPUT_FOR_A_CELL = 4 << 10
# On Windows no signal ends a wait.
_SECONDS_BETWEEN_LOOKS = 0.05


class Session:
    """A worker thread takes turns to run a solver and to search, so neither takes the other's core.

    `tally` counts the outcomes so far, for another thread to show.
    """

    def __init__(
        self,
        solvers: Sequence[Solver],
        cases: Sequence[Case],
        options: GradeOptions,
        note: Callable[[Text], None],
    ) -> None:
        self._solvers, self._cases, self._options, self._note = solvers, cases, options, note
        self._keys = {case.name: Key(case, options["optimal"], note) for case in cases}
        self._marks: dict[tuple[str, str], Mark] = {}
        self._sheet: Sheet | None = None
        self._lock, self._cancel = threading.Lock(), threading.Event()
        self.tally: Counter[str] = Counter()
        memory, cores = _core.default_limits()
        fitting = max(_core.spare_bytes() // cast(int, options["memory_limit"]), 1)
        self._count = min(options["threads"] or min(cores, fitting), len(solvers) * len(cases))
        self._limits = {
            "time_limit": options["search_limit"],
            "memory_limit": memory // max(min(self._count, len(cases)), 1),
            "threads": 1,
            "cancel": self._cancel,
        }

    @contextlib.contextmanager
    def writing(self, path: str | None) -> Iterator[None]:
        """Takes up the marks that the file holds, and leaves it in order however the run ends."""
        if path is None or is_stream(path):
            yield
            if path is not None:
                write_atomically(path, lines_of(self.marks()))
            return
        sheet = self._sheet = Sheet(path, self._solvers, self._cases, self._options)
        with contextlib.closing(sheet):
            self._resume(sheet, path)
            try:
                yield
            finally:
                sheet.finish(self.marks())

    def marks(self) -> list[Mark]:
        """In order, and by all that is known now: a later answer may disprove an earlier one."""
        pairs = ((solver.name, case.name) for solver in self._solvers for case in self._cases)
        return [self._keys[it[1]].judged(self._marks[it]) for it in pairs if it in self._marks]

    def run(self) -> None:
        """Whatever it raises, no solver is left running."""
        # Case after case, so that workers seldom wait for the same search.
        pairs = itertools.product(self._solvers, self._cases)
        keepers = [Keeper() for _ in range(self._count)]
        workers: list[Future[None]] = []
        try:
            for keeper in keepers:
                workers.append(started(partial(self._work, keeper, pairs), "grading"))
            while not all(worker.done() for worker in workers):
                for worker in wait(workers, _SECONDS_BETWEEN_LOOKS, FIRST_EXCEPTION).done:
                    worker.result()
        finally:
            self._cancel.set()
            for keeper in keepers:
                keeper.dismiss()
            wait(workers)
        for worker in workers:
            worker.result()

    def _resume(self, sheet: Sheet, path: str) -> None:
        self._marks = {(mark.solver, mark.name): mark for mark in sheet.old}
        for case in self._cases:
            if finding := sheet.finding(case):
                self._keys[case.name].take_finding(finding)
        for mark in sheet.old:
            self._keys[mark.name].take(mark)
        self.tally.update(mark.outcome for mark in sheet.old)
        if sheet.old:
            self._note(f"resuming after the {counted(len(sheet.old), 'mark')} in {path}.")
        marked = {mark.solver for mark in sheet.old}
        solvers = (solver for solver in self._solvers if solver.name in marked)
        if changed := [solver.name for solver in solvers if solver.changed_since(sheet.written)]:
            self._note(
                f"the files of {listed(changed)} are newer than {path}; "
                "delete a solver's rows to mark it again."
            )

    def _work(self, keeper: Keeper, pairs: Iterator[tuple[Solver, Case]]) -> None:
        try:
            with Budget(cancel=self._cancel).kept():
                while not self._cancel.is_set():
                    with self._lock:
                        pair = next(pairs, None)
                    if pair is None:
                        return
                    self._grade(keeper, *pair)
        except (CancelledError, LimitReached):
            if not self._cancel.is_set():
                raise
        finally:
            keeper.reap()

    def _grade(self, keeper: Keeper, solver: Solver, case: Case) -> None:
        # First, so that no finished run has to wait for its mark, and be lost to a kill.
        self._settle(case)
        if (solver.name, case.name) in self._marks:
            return
        key, task = self._keys[case.name], self._task(solver, case)
        run = Run("not_started", errors=solver.fault) if solver.fault else keeper.run(task)
        if run.status < 0 and self._cancel.is_set():
            return  # The signal that ends Slide, as at a shutdown, may have reached the solver too.
        mark = mark_of(solver.name, case, task, run, self._options)
        key.take(mark)
        try:
            self._settle(case)
        finally:
            mark = key.judged(mark)
            with self._lock:
                self._marks[solver.name, case.name] = mark
                self.tally[mark.outcome] += 1
                if self._sheet:
                    self._sheet.add(mark)

    def _settle(self, case: Case) -> None:
        if (finding := self._keys[case.name].settle(self._limits)) and self._sheet:
            with self._lock:
                self._sheet.add_finding(case, finding)

    def _task(self, solver: Solver, case: Case) -> Task:
        handout, options, start = case.handout, self._options, case.puzzle.start
        suffix = "json" if handout.format == JSON else "txt"
        board, goal = f"board.{suffix}", f"goal.{suffix}"
        words = (it.replace(BOARD, in_scratch(board)) for it in solver.words)
        output = max(_LEAST_OUTPUT, _OUTPUT_FOR_A_CELL * start.height * start.width)
        return Task(
            tuple(word.replace(GOAL, in_scratch(goal)) for word in words),
            {board: handout.board, goal: handout.goal},
            solver.links,
            solver.variables,
            options["time_limit"],
            cast(int, options["memory_limit"]),
            cast(int, options["output_limit"] or output),
        )
