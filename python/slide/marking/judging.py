"""What one run shows by itself. A legal solution or a claim is left for the case's key."""

import re
import signal

from slide.errors import FormatError
from slide.formats.notations.answers import read_answer
from slide.formats.notations.streaming import Printed
from slide.marking.cases import Case
from slide.marking.marks import Mark, Outcome
from slide.marking.options import GradeOptions
from slide.marking.running.runs import Run, Task
from slide.messages import worded
from slide.model.moves import in_units
from slide.support.sizes import size_in_words
from slide.support.text import printable, shortened

_LONGEST_LINE = 200
_LONGEST_REASON = 800
_ALARMING = re.compile(r"(?i)error|exception|panic|fatal|abort|assert|\bfault|stopped")
_BYTES_SEARCHED = 1 << 18


def mark_of(solver: str, case: Case, task: Task, run: Run, options: GradeOptions) -> Mark:
    length = None
    if run.ending == "exited":
        outcome, reason, length = _answered(case, run, options)
    else:
        outcome, reason = _cut_short(task, run)
    reason = printable(shortened(reason, _LONGEST_REASON))
    return Mark(solver, case.name, length, None, round(run.seconds, 3), reason, outcome)


def _cut_short(task: Task, run: Run) -> tuple[Outcome, str]:
    printed = f"; its output begins {_line(run.output, 1)!r}" if run.output.strip() else ""
    if run.ending == "time_limit":
        return "timed-out", f"it was still running after {task.time_limit:g} s{printed}"
    if run.ending == "output_limit":
        limit = size_in_words(task.output_limit)
        return "unreadable", f"it printed more than the output limit of {limit}{printed}"
    if run.ending == "memory_limit":
        return "crashed", f"it passed the memory limit of {size_in_words(task.memory_limit)}"
    if run.ending == "lost":
        return "crashed", "the process that watched it was killed"
    return "crashed", f"it could not be started: {run.errors}"


def _answered(case: Case, run: Run, options: GradeOptions) -> tuple[Outcome, str, int | None]:
    printed = Printed("its output", run.output)
    try:
        answer = read_answer(case.handout.puzzle, printed, directions=options["directions"])
    except FormatError as error:
        if run.status:
            return "crashed", _failure(run, _telling_line(_end_of(run.output))), None
        return "unreadable", _unreadable(error, run.output), None
    verdict, metric = answer.verdict, options["optimal"] or "moves"
    if answer.is_silent and run.status:
        return "crashed", _failure(run), None
    if answer.says_unsolvable:
        return "undecided", "", None
    if verdict:
        return "undecided", "", getattr(verdict.length, metric)
    if verdict.index is not None:
        facts = [str(verdict.reason)]
    elif answer.is_silent:
        facts = ["it printed no moves, and the start is not the goal"]
        # A pipeline or a caught exception fails with status 0.
        facts += [f"on standard error: {said}"] if (said := _telling_line(run.errors)) else []
    else:
        length = in_units(getattr(verdict.length, metric), metric)
        facts = [f"every move is legal, but after {length} the board is not at the goal"]
    facts += [worded(note, "command").rstrip(".") for note in answer.notes]
    facts += [_failure(run)] if run.status else []
    return "unfinished" if verdict.index is None else "illegal", "; ".join(facts), None


def _unreadable(error: FormatError, output: bytes) -> str:
    cause = worded(error._cause(), "command")
    where = f"line {error.line} is" if error.line else "its output begins"
    advice = "print anything but the answer to standard error"
    return f"{where} {_line(output, error.line or 1)!r}: {cause}; {advice}"


def _line(output: bytes, number: int) -> str:
    """The line of that number, or the next that is not blank."""
    rest = output.split(b"\n", number - 1)[-1].lstrip()[: 4 * _LONGEST_LINE]
    return shortened(rest.decode(errors="replace").partition("\n")[0].strip(), _LONGEST_LINE // 2)


def _end_of(output: bytes) -> str:
    return output[-_BYTES_SEARCHED:].decode(errors="replace")


def _failure(run: Run, otherwise: str = "") -> str:
    if run.status > 0:
        how = f"it exited with status {run.status}"
    else:
        names = {it.value: it.name for it in signal.Signals}
        how = f"it was killed by {names.get(-run.status, f'signal {-run.status}')}"
    return ": ".join(filter(None, [how, _telling_line(run.errors) or otherwise]))


def _telling_line(text: str) -> str:
    """Python names its error last. Java, Rust and Go name it first, above a stack."""
    lines = [it for it in text.splitlines() if it.strip() and not it.startswith("Picked up ")]
    flush = [at for at, line in enumerate(lines) if not line[0].isspace()]
    if "Traceback (most recent call last)" not in text:
        heads = (at for at in flush if _ALARMING.search(lines[at][:_LONGEST_LINE]))
        flush = [at for at in heads if not lines[at].endswith(")") or ": " in lines[at]] or flush
    at = flush[-1] if flush else len(lines) - 1
    chosen = lines[at : at + 1 + (bool(lines) and lines[at].endswith(":"))]
    return shortened(" ".join(map(str.strip, chosen)), _LONGEST_LINE)
