"""The claim that there is no solution: `null`, `unsolvable`, or what `slide solve` says."""

import re
from collections.abc import Iterator

from slide.formats.notations.between import EFFORT
from slide.formats.notations.notation import NO_SOLUTION, Given, Notation, Part, foreign
from slide.formats.notations.printout import without_pictures
from slide.formats.unwrap.decoding import with_plain_spaces

_MARKS = r"""[\s"'`*{}.!,;]*"""
_CLAIM = (
    rf"(?i){_MARKS}(?:(?:(?:final )?answer|solution|moves|result)[\"'*]* ?[:=]{_MARKS})?"
    r"(?:null|none|nil"
    r"|(?:(?:the |this )?puzzle is )?(?:unsolvable(?: puzzle)?|not solvable|impossible)"
    r"|(?:there is |(?:the |this )?puzzle has )?no solutions?(?: exists| found| possible)?)"
    rf"{_MARKS}"
)
_WITH_ITS_PROOF = rf"No solution\.\s(?:.+\n){{1,40}}?{EFFORT}"
_REMARK = r"(?m)(?:^|[ \t])(?:#|//).*|^Note: .*"
_MAX_CHARACTERS = 2**14


def _read(given: Given) -> Iterator[Part]:
    text = ""
    for part in without_pictures(given):
        text = (text + with_plain_spaces(part)).lstrip()
        if len(text) > _MAX_CHARACTERS:
            raise foreign(given.name)
    bare = re.sub(_REMARK, "", text).strip()
    if not (re.fullmatch(_CLAIM, bare) or re.fullmatch(_WITH_ITS_PROOF, bare)):
        raise foreign(given.name)
    yield NO_SOLUTION


NOTATIONS = [Notation("no-solution", _read)]
