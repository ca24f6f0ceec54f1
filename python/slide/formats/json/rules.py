"""The keys of a JSON puzzle that give rules to pieces by their names."""

from collections import defaultdict
from collections.abc import Set

from slide.formats.advice import Advice
from slide.formats.json.rows import is_list, name_of
from slide.formats.json.values import Value
from slide.formats.shared.rules import names_in, unknown_name
from slide.messages import Text
from slide.model.board import Board
from slide.model.kinds import Kind
from slide.model.piece_rules import AXES, Axis
from slide.model.pieces import MAX_SIDE, Cell
from slide.support.text import quoted, shortened

_MAX_TEXT = 16 * MAX_SIDE**2
_MAX_NOTES = 3


def distinct(given: Value, known: Set[str]) -> set[str]:
    names = [] if given.data is None else _names(given, known)
    names = [name for name in names if name in known or name not in " ,"]
    if fault := unknown_name(names, known, "as distinct"):
        raise given.source.error(None, fault)
    return set(names)


def groups(given: Value, known: Set[str], labels: Set[str], notes: list[Text]) -> list[set[str]]:
    are_letters = bool(given.data) and all(len(name) == 1 for name in known)
    if are_letters and all(_is_word(item, known) for item in given.data):
        notes.append('Ignored the key "groups", since its value is not of names, but of words.')
        return []
    found: list[set[str]] = []
    seen: set[str] = set()
    for item in given.items() if given.data else ():
        names = _names(item, known)
        if fault := unknown_name(names, known, "in a group"):
            raise item.error(fault)
        for name in names:
            if name in seen or name in labels:
                also = "in another" if name in seen else "as distinct"
                raise item.error(f"{shortened(name)} is named in a group, and {also} too")
        if names:
            seen.update(names)
            found.append(set(names))
    return found


def _is_word(data: object, known: Set[str]) -> bool:
    """A file may sort its puzzles into groups such as "easy". A slip would miss just one name."""
    is_text = isinstance(data, str) and len(data) > 2
    return is_text and len(set(str(data)) - known - set(", ")) > 1


def locks(given: Value, known: Set[str]) -> dict[str, Axis]:
    entries = _entries(given, known)
    for name, entry in entries.items():
        if entry.data not in AXES:
            axes = f'must be "horizontal" or "vertical", not {quoted(entry.data)}'
            raise entry.error(f"the lock of {shortened(name)} {axes}")
    return {name: entry.data for name, entry in entries.items()}


def doors(given: Value, known: Set[str], board: Board) -> dict[str, frozenset[Cell]]:
    found = {}
    for name, entry in _entries(given, known).items():
        cells = [(int(row), int(col)) for row, col in entry.data]
        for index, (row, col) in enumerate(cells):
            if not (0 <= row < board.height and 0 <= col < board.width):
                fault = f"is off the {board.height}x{board.width} board; rows count from 0"
            elif (row, col) in board.walls:
                fault = "is a wall; draw a door as floor"
            else:
                continue
            raise entry.at(index).error(f"the door of {shortened(name)} at {row, col} {fault}")
        found[name] = frozenset(cells)
    return found


def shared_with_twins(
    doors: dict[str, frozenset[Cell]], board: Board, notes: list[Text]
) -> dict[str, frozenset[Cell]]:
    """A piece without an entry gets the doors of its twins, if those agree."""
    twins: dict[Kind, list[str]] = defaultdict(list)
    for piece in board.pieces:
        twins[board._kind_of(piece)].append(piece.name or "")
    shared = dict(doors)
    remarks: list[Text] = []
    for names in twins.values():
        owners = {doors[name]: name for name in reversed(names) if name in doors}
        unlisted = [name for name in names if name not in doors]
        if not (unlisted and any(owners)):
            continue
        (cells, owner), *others = owners.items()
        listed = shortened(", ".join(unlisted))
        if others:
            rivals = shortened(", ".join(sorted(owners.values())))
            remarks.append(
                f"Gave no doors to {listed}, since the twins {rivals} differ in theirs; "
                'an entry in "doors" says otherwise.'
            )
        else:
            shared |= dict.fromkeys(unlisted, cells)
            fact = f"Gave the doors of {shortened(owner)} to {listed} too, of the same shape; "
            on_page = f'"distinct" keeps them for {shortened(owner)} alone.'
            remarks.append(Advice(fact, "{} tells them apart.", "distinct", owner, on_page))
    notes += remarks[:_MAX_NOTES]
    return shared


def _names(given: Value, known: Set[str]) -> list[str]:
    if isinstance(given.data, str) and len(given.data) <= _MAX_TEXT:
        return names_in(given.data, known)
    if is_list(given.data) and None not in (names := list(map(name_of, given.data))):
        return list(map(str, names))
    raise given.fault('must be a string of characters, such as "AB", or a list of names')


def _entries(given: Value, known: Set[str]) -> dict[str, Value]:
    entries = {str(name_of(key)): given.at(key) for key in given.data or ()}
    for name, entry in entries.items():
        if fault := unknown_name([name], known, f"in {given.title}"):
            raise entry.error(fault)
    return entries
