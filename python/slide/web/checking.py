"""Checking a solution that the player has pasted."""

from slide.formats.notations.answers import read_answer
from slide.formats.notations.notation import Directions
from slide.formats.notations.streaming import Printed
from slide.formats.source import TEXT
from slide.messages import worded
from slide.model.puzzle import Puzzle
from slide.model.replay import check
from slide.web.answers import MAX_SLIDES_SENT
from slide.web.searches import Answer


def checked(puzzle: Puzzle, text: str, directions: Directions | None) -> Answer:
    """The verdict, with the legal slides to play. The page tests a claim of no solution itself."""
    slides = bytearray()

    def keep(part: bytes) -> None:
        slides.extend(part[: 4 * MAX_SLIDES_SENT - len(slides)])

    answer = read_answer(puzzle, Printed(TEXT, text), directions=directions, keep=keep)
    if answer.says_unsolvable:
        return {"isClaim": True}
    verdict, legal = answer.verdict, bytes(slides[: 4 * answer.legal])
    is_whole = len(legal) == 4 * answer.legal
    return {
        "valid": verdict.valid,
        "reason": verdict.reason,
        "isIllegal": verdict.index is not None,
        "length": (verdict.length if is_whole else check(puzzle, legal).length)._asdict(),
        "whole": None if is_whole else verdict.length._asdict(),
        "slides": legal,
        "notes": [worded(note, "page") for note in answer.notes],
    }
