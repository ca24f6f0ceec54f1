"""Rules: the lines that are drawn around boards, between them, and between their rows."""

import re
from itertools import groupby

from slide.formats.unwrap.lines import BARS, BLANK, BLANKS, TextLine, is_title
from slide.messages import Text

BOX = "\u2500-\u257f"
# What may stand in a frame's gap.
GAP_MARKS = r"(?i)exit|[.v^↓↑]"
_RULE = rf"[-=~_‾*#+:\s{BARS}{BOX}]+"
_STROKE = rf"[-=~_‾*#]|(?![{BARS}])[{BOX}]"
# Corners, or the dashes under a Markdown table's header.
_CERTAIN = rf"^\+[^-=]*[-=].*\+$|^\+--|--\+|-\+-|(?![{BARS}])[{BOX}]|--- ?\||\| ?:-|-: ?\|"


def may_be_rule(text: str) -> bool:
    return _is_certain(text) or (_is_strokes(text) and set(text).isdisjoint(BARS))


def _is_strokes(text: str) -> bool:
    if re.match(rf"\s*(?![{BARS}])[+{BOX}]", text):
        text = re.sub(GAP_MARKS, BLANK, text)
    return bool(re.fullmatch(_RULE, text) and re.search(_STROKE, text))


def has_heading(lines: list[TextLine]) -> bool:
    """Is this a Markdown table, with its one rule under a header?"""
    rules = [at for at, line in enumerate(lines) if _is_certain(line.text)]
    if len(rules) != 1 or not 0 < rules[0] < len(lines) - 1:
        return False
    above = [line.text for line in lines[: rules[0] + 1] if "|" in line.text]
    return len(above) == 2 and "|" in lines[rules[0]].text


def with_table_rules(lines: list[TextLine]) -> list[TextLine]:
    """`|-|-|` under a header is a rule as `|---|---|` is, unless it looks like the other rows."""
    texts = ["", "", *(line.text.strip() for line in lines)]
    short = {
        at: texts[at + 1]
        for at, text in enumerate(texts[2:])
        if "|-" in text and "|" in texts[at + 1] and "|" not in texts[at]
        if re.fullmatch(r"\|?(?:--?\|)+-{0,2}", text)
    }
    has_dashes = any("-" in line.text for at, line in enumerate(lines) if at not in short)
    return [
        line._replace(text=line.text.replace("-", "---"))
        if at in short and (BLANK in short[at] or not has_dashes)
        else line
        for at, line in enumerate(lines)
    ]


def halves(lines: list[TextLine]) -> list[list[TextLine]]:
    """The lines above a rule in the middle, that rule, and those below; or else all as one."""
    middle = len(lines) // 2
    rule = lines[middle].text.strip()
    if len(lines) < 5 or not re.fullmatch(r"-{3,}|={3,}", rule):
        return [lines]
    # A rule that comes again stands between the rows of one board.
    is_alone = sum(line.text.strip() == rule for line in lines[1:-1]) == 1
    return [lines[:middle], [lines[middle]], lines[middle + 1 :]] if is_alone else [lines]


def _is_certain(text: str) -> bool:
    if text.isascii() and "+" not in text and "|" not in text:  # This only saves time.
        return False
    text = text.strip()
    if not _is_strokes(text) or re.fullmatch(rf"[{BARS}][^{BARS}]*[{BARS}]", text):
        return False
    return re.search(_CERTAIN, text) is not None


def rules_among(lines: list[TextLine], notes: list[Text]) -> set[TextLine]:
    """The lines that are rules, and not rows of empty cells, of walls or of one piece."""
    found = {line for line in lines if may_be_rule(line.text)}
    rows = [line.text.strip() for line in lines if line not in found and line.text.strip()]
    rows = [row for row in rows if not is_title(row)] or rows
    if not found or not rows:
        return set()
    has_bars = 2 * sum(row[0] in BARS or row[-1] in BARS for row in rows) > len(rows)
    width, marks = max(map(len, rows)), set("".join(rows))
    are_spaced = all(BLANK in row for row in rows)
    rules, doubtful = set(), set()
    for line in found:
        text = line.text.strip()
        is_solid = are_spaced and BLANK not in text
        is_own_mark = text[0] not in marks or len(text) > width or is_solid
        if _is_certain(text) or has_bars or ("#" not in text and len(text) > width + 2):
            rules.add(line)
        elif re.fullmatch(r"([-=~_])(?: ?\1){2,}", text) and is_own_mark:
            doubtful.add(line)
    has_empty_cell = not marks.isdisjoint(BLANKS | {BLANK, "#"})
    if doubtful and has_empty_cell and _part_boards(lines, rules | doubtful):
        if short := [line for line in doubtful if len(line.text.strip()) <= width]:
            notes.append(f"Took line {min(short).number} for a rule; a piece needs a letter.")
        rules |= doubtful
    return rules


def _part_boards(lines: list[TextLine], rules: set[TextLine]) -> bool:
    """Do these rules leave a board and perhaps its goal, or stand between all rows?"""
    drawn = (line for line in lines if not is_title(line.text))
    runs = groupby(drawn, lambda line: line in rules or line.is_blank)
    heights = [len(list(run)) for is_gap, run in runs if not is_gap]
    return len(set(heights)) == 1 and (len(heights) < 3 or heights[0] == 1)
