"""The file of marks, from which a run resumes."""

import contextlib
import os
from collections.abc import Sequence
from typing import Any

from slide.errors import FormatError
from slide.formats.advice import Advice
from slide.marking.cases import Case
from slide.marking.journal import SUFFIX, Journal
from slide.marking.keys import Finding
from slide.marking.marks import Mark
from slide.marking.options import GradeOptions
from slide.marking.rows import HEADING, line_of, lines_of, mark_in
from slide.marking.solvers import Solver
from slide.support.files import write_atomically

# The other options change no solver's run. Those for reading are in the cases' digests.
_DECISIVE = ("optimal", "time_limit", "memory_limit", "output_limit", "directions")


class Sheet:
    """Rows are appended as they come, so a kill leaves at worst the last one incomplete.

    `finish` puts them in order. `old` has those that the file held, and `written` their time.
    """

    def __init__(
        self, path: str, solvers: Sequence[Solver], cases: Sequence[Case], options: GradeOptions
    ) -> None:
        self._path = path
        self._identities: dict[str, dict[str, Any]] = {
            "option": {name: str(options.get(name)) for name in _DECISIVE},
            "solver": {solver.name: list(solver.identity) for solver in solvers},
            "case": {case.name: case.digest for case in cases},
        }
        if not options["force"]:
            self._read()  # So that no journal is left beside a file that is not ours.
        with contextlib.ExitStack() as stack:
            self._journal = stack.enter_context(contextlib.closing(Journal(path)))
            self.old = [] if options["force"] else self._vouched_for(self._read())
            self.written = os.path.getmtime(path) if self.old else 0.0
            self._write(self.old)
            if not self.old:
                self._journal.clear()
            for kind, values in self._identities.items():
                self._journal.put(kind, values)
            self._journal.sync()
            self._file = stack.enter_context(open(path, "ab"))
            self._closing = stack.pop_all()

    def add(self, mark: Mark) -> None:
        self._record(mark)
        self._file.write(line_of(mark))
        self._file.flush()

    def finding(self, case: Case) -> Finding | None:
        fields = self._journal.get("finding", self._identities["case"][case.name])
        return Finding(*fields) if fields else None

    def add_finding(self, case: Case, finding: Finding) -> None:
        # A search that ran short of memory may have more next time.
        if finding.stop in (None, "time_limit"):
            self._journal.put("finding", {self._identities["case"][case.name]: list(finding)})

    def finish(self, marks: Sequence[Mark]) -> None:
        with contextlib.suppress(OSError):  # A row that it could not take is among these.
            self._file.close()
        for mark in marks:
            self._record(mark)
        self._write(marks)

    def close(self) -> None:
        self._closing.close()

    def _versions(self, mark: Mark) -> list[list[object]]:
        """Each length and outcome that its row has been given, since a mark may be revised."""
        return self._journal.get("mark", _pair(mark)) or []

    def _record(self, mark: Mark) -> None:
        """Before its row is written. A row is evidence on its case, so an edit must show."""
        if (version := [mark.length, mark.outcome]) not in (known := self._versions(mark)):
            self._journal.put("mark", {_pair(mark): [*known, version]})

    def _write(self, marks: Sequence[Mark]) -> None:
        """A file that stays the same keeps its time, which tells which solvers have changed."""
        data = b"".join(lines_of(marks))
        if os.path.exists(self._path) and os.path.getsize(self._path) == len(data):
            with open(self._path, "rb") as file:
                if file.read() == data:
                    return
        write_atomically(self._path, [data])

    def _read(self) -> dict[int, Mark]:
        """The complete rows, by their lines."""
        marks = {}
        with contextlib.suppress(FileNotFoundError), open(self._path, "rb") as file:
            heading = file.readline(2 * len(HEADING))
            # A spreadsheet may quote every cell, and leaves the commas of a row that was cleared.
            names = heading.decode("utf-8-sig", "replace").rstrip("\r\n").replace('"', "")
            if heading and names != HEADING:
                raise self._refusal(1, "this is not the heading that `slide grade` writes")
            for number, line in enumerate(file, 2):
                if line.endswith(b"\n") and line.strip(b', "\t\r\n'):
                    try:
                        marks[number] = mark_in(line)
                    except UnicodeError:
                        raise self._refusal(number, "this row is not in UTF-8") from None
                    except ValueError:
                        raise self._refusal(number, "this row is no mark") from None
        return marks

    def _vouched_for(self, marks: dict[int, Mark]) -> list[Mark]:
        """The marks, if they were made from the same solvers, cases and options as these."""
        for name, value in self._identities["option"].items() if marks else ():
            if (before := self._journal.get("option", name)) is None:
                beside = os.path.basename(self._path) + SUFFIX
                raise self._refusal(None, f"without {beside}, it is not known how it was made")
            if before != value:
                fact = Advice("its marks were made with", " another {}", name)
                raise self._refusal(None, fact)
        lines: dict[str, int] = {}
        for line, mark in marks.items():
            for kind, name in ("solver", mark.solver), ("case", mark.name):
                if name not in self._identities[kind]:
                    raise self._refusal(line, f"this run lacks the {kind} {name}")
                if self._journal.get(kind, name) != self._identities[kind][name]:
                    what = "command" if kind == "solver" else "puzzle or format"
                    raise self._refusal(line, f"the {kind} {name} had another {what}")
            if (first := lines.setdefault(_pair(mark), line)) != line:
                raise self._refusal(line, f"line {first} marks the same solver and case")
            if (known := self._versions(mark)) and [mark.length, mark.outcome] not in known:
                raise self._refusal(line, "this row's length or outcome was edited")
        # A power cut may keep a row and lose its record. That one is marked again.
        return list(filter(self._versions, marks.values()))

    def _refusal(self, line: int | None, fact: str | Advice) -> FormatError:
        remedy = ", so it cannot be resumed; {} starts afresh"
        if line is not None and line > 1:
            remedy += ", and deleting such rows keeps the others"
        return FormatError(self._path, line, Advice(fact, remedy, "force", True))


def _pair(mark: Mark) -> str:
    return f"{mark.solver}\n{mark.name}"
