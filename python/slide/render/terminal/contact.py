"""A pack's contact sheet as text: its levels side by side, each under a caption."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from slide.model.pack import Level, Pack
from slide.model.puzzle import Puzzle
from slide.render.levels import in_rows, shared_goal, stated_length, summary
from slide.render.names import cut, short_names
from slide.render.terminal.boards import TextBoard
from slide.render.terminal.legend import about_axes
from slide.render.terminal.screen import BOLD, FAINT, GUTTER, Screen
from slide.support.text import columns, counted, padded

# In columns. Four boards of the usual width fit a screen of 80.
_USUAL_BOARD = 17
_WIDEST_NAME = 24
_BEFORE_A_GOAL = " > "
_MOST_ROWS_ON_A_SCREEN = 40


class _Card(NamedTuple):
    """A level's boards, whose `lines` all take `width` columns, and what they leave unsaid."""

    number: int
    caption: str
    lines: list[str]
    width: int
    legend: list[str]


def contact_sheet(pack: Pack, screen: Screen) -> Iterator[str]:
    """A goal or a rule that all the levels share is given once."""
    if pack.name:
        yield from screen.heading(pack.name)
    yield from screen.paragraph(summary(pack))
    shared = shared_goal(pack)
    # Pieces without names get their letters from each start, so no one goal would suit them all.
    if shared and not all(piece.name for goal in shared.goals for piece in goal.pieces):
        shared = None
    cards = [_card(*level, screen, shared) for level in enumerate(pack.levels, 1)]
    uses = Counter(sentence for card in cards for sentence in card.legend)
    for sentence in (sentence for sentence, count in uses.items() if count == len(cards)):
        yield from screen.paragraph(sentence)
    yield ""
    if shared and _fits(board := _text_board(shared, screen)):
        goals = list(board.goal_panels())
        if len(goals) == 1:
            goals[0] = goals[0]._replace(caption=["Goal of every level"])
        yield from screen.side_by_side(goals, max(board.width, len(goals[0].caption[0])))
    if cards:
        yield from _rows(cards, _names(pack, screen), uses, screen)


def _names(pack: Pack, screen: Screen) -> list[str]:
    room = min(_WIDEST_NAME, screen.room)
    names = [screen.safe(puzzle.name or "") for puzzle in pack]
    short = short_names(dict.fromkeys(names, room))
    return [cut(short.get(name, name), room) for name in names]


def _rows(
    cards: list[_Card], names: list[str], uses: Counter[str], screen: Screen
) -> Iterator[str]:
    """Columns suit the captions and the usual board. A wider board takes what it needs."""
    median = sorted(card.width for card in cards)[(len(cards) - 1) // 2]
    usual = max(median, *map(columns, names), *(len(card.caption) for card in cards))

    def span(card: _Card) -> int:
        return max(usual, card.width) + GUTTER

    for row in in_rows(cards, span, screen.room + GUTTER):
        is_named = any(names[card.number - 1] for card in row)
        height = max(len(card.lines) for card in row)
        blocks = [
            [
                screen.styled(card.caption, BOLD) + " " * (span(card) - len(card.caption)),
                *[padded(names[card.number - 1], span(card))] * is_named,
                *(line + " " * (span(card) - card.width) for line in card.lines),
                *[" " * span(card)] * (height - len(card.lines)),
            ]
            for card in row
        ]
        yield from ("".join(parts).rstrip() for parts in zip(*blocks, strict=True))
        for card in row:
            if own := [sentence for sentence in card.legend if uses[sentence] < len(cards)]:
                yield from screen.paragraph(f"#{card.number}: {' '.join(own)}", FAINT)
        yield ""


def _text_board(puzzle: Puzzle, screen: Screen) -> TextBoard:
    room = min(screen.room, max(_USUAL_BOARD, 2 * puzzle.start.width))
    return TextBoard(puzzle.start, puzzle.goals, screen, compact=screen.width is None, room=room)


def _fits(board: TextBoard) -> bool:
    """A file or a pipe takes a board of any size."""
    width = board.screen.width
    return width is None or (board.width <= width and board.start.height <= _MOST_ROWS_ON_A_SCREEN)


def _card(number: int, level: Level, screen: Screen, shared: Puzzle | None) -> _Card:
    puzzle, start = level.puzzle, level.puzzle.start
    caption = cut(": ".join(filter(None, [f"#{number}", stated_length(level)])), screen.room)
    board = _text_board(puzzle, screen)
    if not _fits(board):
        facts = [
            f"{start.height}x{start.width}",
            counted(len(start.pieces), "piece"),
            "(too large)",
        ]
        facts = [cut(fact, screen.room) for fact in facts]
        width = max(map(len, facts))
        return _Card(number, caption, [it.ljust(width) for it in facts], width, [])
    lines, width = board.panel([], start.pieces).lines, board.width
    legend = about_axes(start) + board.sentences()
    if shared is None:
        goal = next(board.goal_panels()).lines
        if puzzle.goals[1:]:
            legend.append("The first is shown.")
        if screen.width is None or 2 * width + len(_BEFORE_A_GOAL) <= screen.width:
            between = [" " * len(_BEFORE_A_GOAL)] * len(lines)
            between[(len(lines) - 1) // 2] = _BEFORE_A_GOAL
            lines = list(map("".join, zip(lines, between, goal, strict=True)))
            width = 2 * width + len(_BEFORE_A_GOAL)
        else:
            lines = [*lines, "v".center(width), *goal]
    return _Card(number, caption, lines, width, legend)
