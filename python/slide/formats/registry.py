"""Every format and every notation, and which format a text is in."""

from importlib import import_module

from slide.formats.format import Format, GridReader, Line, RecordReader
from slide.formats.notations.notation import Notation
from slide.formats.unwrap.framing import Drawing
from slide.formats.unwrap.records import Records

# In `puzzles`, from the general to the particular. Detection starts at the end.
_MODULES = (
    "numbers",
    "drawing",
    "digits",
    "gnome",
    "json",
    "rush_hour",
    "rush_hour_exit",
    "rush_hour_csv",
    "at_sign",
    "toronto",
    "drexel",
    "jams",
    "js2",
    "tiles",
    "korf",
)
REGISTRY: dict[str, Format] = {
    format.name: format
    for module in _MODULES
    for format in import_module(f"slide.formats.puzzles.{module}").FORMATS
}
FORMATS = tuple(REGISTRY)
WRITABLE = tuple(name for name in FORMATS if REGISTRY[name].write)

# Variants of a format share their readers, which need asking only once.
_RECORD_READERS = dict.fromkeys(f.records for f in reversed(REGISTRY.values()) if f.records)
_GRID_READERS = dict.fromkeys(f.grid for f in reversed(REGISTRY.values()) if f.grid)
LINE_READERS = [f.line for f in reversed(REGISTRY.values()) if f.line]

# In `notations`. Of two readings of an answer that get equally far, the earlier is taken.
_NOTATION_MODULES = ("slides", "claim", "blank", "pieces", "from_to", "boards")
NOTATIONS: dict[str, Notation] = {
    notation.name: notation
    for module in _NOTATION_MODULES
    for notation in import_module(f"slide.formats.notations.{module}").NOTATIONS
}
WRITABLE_NOTATIONS = tuple(name for name, it in NOTATIONS.items() if it.write)
NOTATION_READERS = list({it.read: it for it in reversed(NOTATIONS.values())}.values())[::-1]


def named(name: str, among: tuple[str, ...] = FORMATS) -> Format:
    if name not in among:
        raise ValueError(f"format must be one of {', '.join(among)}, not {name!r}")
    return REGISTRY[name]


def detect_records(
    records: Records, *, is_paired: bool = False, is_goal: bool = False
) -> RecordReader | None:
    """None means that the text is a grid."""
    readers = (reader for reader in _RECORD_READERS if not (is_paired and reader.only_alone))
    readers = (reader for reader in readers if not (is_goal and reader.never_goal))
    return next((reader for reader in readers if reader.detect(records)), None)


def detect_grid(drawing: Drawing) -> GridReader:
    return next(reader for reader in _GRID_READERS if reader.detect(drawing))


def detect_line(text: str) -> Line | None:
    return next((line for reader in LINE_READERS if (line := reader.label(text))), None)
