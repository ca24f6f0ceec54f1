"""A search's result, for a person."""

from slide.messages import Message, worded
from slide.model.endings import BestSoFar, Stop, TryBest
from slide.model.moves import UNIT, Length, Metric, fewer_than, in_units
from slide.model.puzzle import Puzzle
from slide.model.result import Result
from slide.support.text import counted, printable


def length_in_words(length: Length) -> str:
    return (
        f"{in_units(length.moves, 'moves')} "
        f"({in_units(length.straight, 'straight')}, {in_units(length.steps, 'steps')})"
    )


def summary(result: Result) -> list[str]:
    if result.length is not None:
        proof = "Not proved shortest."
        if result.optimal is not None:
            proof = f"No solution has fewer {UNIT[result.optimal]}s."
        elif result._best is not None:
            bound = in_units(result.lower_bound or 0, result._best)
            proof += f" No solution has fewer than {bound}."
        elif result.min_length is not None:
            proof += f" No solution has {fewer_than(result.min_length)}."
        verdict = f"Solved in {length_in_words(result.length)}. {proof}"
    elif result.status == "unsolvable":
        verdict = f"No solution. {_reason(result)}"
    else:
        verdict = f"Stopped. {_reason(result)} The puzzle may still have a solution."
    time = duration(result.seconds)
    return [printable(verdict), f"{result.engine}: {counted(result.states, 'state')} in {time}."]


def outlook(result: Result, optimal: Metric | None) -> Message | None:
    """How to get further than a solution without proof, or a stop on the way to one."""
    if result._cut_short is not None:
        return BestSoFar(result._cut_short)
    if result.status == "stopped" and optimal is not None:
        return TryBest(optimal, for_optimal=True)
    if result.status == "solved" and result.optimal is None and result._best is None:
        return TryBest("moves")
    return None


def notes(puzzle: Puzzle) -> list[str]:
    return [worded(note, "command") for note in puzzle._notes]


def stopped_after(result: Result, *outlook: str) -> str:
    if not result.states and not isinstance(result._message, Stop):
        return _reason(result)  # It was not even begun.
    return " ".join(
        [f"Stopped after {counted(result.states, 'state')}.", _reason(result), *outlook]
    )


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:,.2f} s"


def sentence(text: str) -> str:
    return text[0].upper() + text[1:].rstrip(".") + "."


def _reason(result: Result) -> str:
    reason = result._reason("command")
    return sentence(reason) if reason else ""
