"""What may stand between moves: separators, numbers, captions, counts and comments."""

import re

COLOR = r"\x1b\[[\d;]{0,40}m"
_NUMBERING = (
    r"(?:(?:move|step|turn) ?#?(?=\d+ ?[-.):])|step )(?P<said>\d{1,9}) ?[-.):]?(?!\d)"
    r"|(?:#(?=\d)|\((?=\d+\) +(?!\(\d+\)))|(?=\d+[.):](?:[ \t]+\S|[^\d\s,.)\]])))"
    r"(?P<number>\d{1,9})(?!\d)[.):]?"
)
_CAPTION = (
    r"(?:(?:the|my|final|shortest|optimal|best) )*(?:solution|answer|moves|steps|path|output)"
    r"""(?: is| are| found)?(?: (?:in )?\(?\d+ \w+\)?)?["'*]* ?[:=]"""
)
_BAR = r"""[ \t,;|"]{0,40}"""
# Places count only in the order in which they are read, since a heading is skipped.
_COLUMN = (
    rf"(?:from[_ ]?)?row{_BAR}(?:from[_ ]?)?col(?:umn)?{_BAR}(?:to|new)[_ ]?row{_BAR}"
    rf"(?:to|new)[_ ]?col(?:umn)?|from{_BAR}to|no\.?|number|moves?|steps?"
    r"|piece|car|tile|block|direction|distance|cells"
)
_HEADING = rf"(?:(?:{_COLUMN})\b{_BAR}){{1,6}}$"
# Such as `Solved in 4 moves` and `Minimum number of moves = 4`.
COUNT = (
    r"(?:(?:(?:solved|done|total|length|in|:|=) ?){0,4}(?=\d+ (?:move|step))"
    r"|(?:(?:minimum|total|number|of|solution) ){0,3}(?:moves|steps|length|total) ?[:=] ?)"
    r"(?P<count>\d{1,9})(?: (?:moves?|steps?))?[.)\]]*[ \t]*$"
)
# How `slide solve` ends, perhaps wrapped by a terminal.
EFFORT = r"\S+:\s[\d,]+\sstates?\sin\s[\d.,]+\sm?s\."
_SUMMARY = rf"Solved in (?P<solved>[\d,]+) moves?\s\((?:(?:.*\n){{1,9}}?{EFFORT}|.*)|Note: .*"
COMMENT = r"(?:#(?!\d|N/A|[A-Z/0]{3,5}[!?])|//).*"
_SEPARATORS = ",;|.()[]{}\"'`*•“”\u2018\u2019"
_LINKS = rf"{COLOR}|```\w{{0,20}}$|</?(?:answer|solution)>|(?:then|and)\b|--+(?!>)|==+(?!>)|-(?= )"
ARROW_TO_THE_NEXT = r"[-=]{1,2}>|[→⇒]"
# Of the marks, comments and captions between two moves.
_MAX_SKIPPED = 4000


def between_moves(reserved: str, links: str) -> re.Pattern[str]:
    """It takes `links` too, but nothing that opens with a `reserved` character.

    Its groups hold a move's number (`number`, `said`) and a stated length (`count`, `solved`).
    """
    separators = re.escape("".join(char for char in _SEPARATORS if char not in reserved))
    # A fence starts with a separator, so these come first.
    first = [it for it in (COMMENT, _LINKS, links) if it and not _takes(it, reserved)]
    others = [rf"\s+|{_NUMBERING}|[{separators}]", _SUMMARY, COUNT, _CAPTION, _HEADING]
    return re.compile(rf"(?im)(?:{'|'.join(first + others)}){{0,{_MAX_SKIPPED}}}")


def _takes(pattern: str, reserved: str) -> bool:
    return any(re.match(pattern, f"{char} ") for char in reserved)
