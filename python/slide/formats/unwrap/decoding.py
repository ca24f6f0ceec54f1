"""From bytes to plain text.

chardet is made for prose. On a tiny board it often takes UTF-16 for binary data and Chinese for
Windows-1252, so it only ranks the legacy encodings here, and only when it is confident.
"""

import codecs
import contextlib
import locale
import re
from collections.abc import Iterable, Iterator

from slide.formats.unwrap.scanning import in_parts, lines_of, replaced
from slide.support import budget

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-8": (codecs.BOM_UTF8,),
}
_LEGACY = ("cp1252", "gb2312", "big5", "cp932", "cp949", "gbk", "latin-1")
_CONFIDENT = 0.2
_GUESSED_FROM = 2**16
UNSEEN = dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060", "")
_PLAIN = {
    **UNSEEN,
    **dict.fromkeys("\x85\u2028\u2029", "\n"),
    **dict.fromkeys(["\xa0", *map(chr, range(0x2000, 0x200B)), *"\u202f\u205f\u3000"], " "),
}
_STRING_OR_OTHER = r'("(?:[^"\\\n]+|\\.)*"?)|[^"]+'
_DOS_END_OF_FILE = "\x1a"


def encoding_of(data: bytes | bytearray, given: str | None) -> str:
    """The encoding that a byte-order mark names, else the given one, else UTF-16 or UTF-8."""
    head = bytes(data[:4096])
    if marked := next((name for name, marks in _MARKS.items() if head.startswith(marks)), None):
        return marked
    if b"\0" in head and given in (None, "utf-16"):
        # UTF-16 shows in its line ends and dots, or in the zero half of each ASCII character.
        units = {head[at : at + 2] for at in range(0, len(head), 2)}
        for name, high in ("utf-16-le", head[1::2]), ("utf-16-be", head[::2]):
            if high.count(0) > len(high) // 2 or units & {char.encode(name) for char in "\r\n."}:
                return name
    return given or "utf-8"


def legacy_encodings(data: bytes) -> list[str]:
    """The encodings that fit the bytes and give different texts, the likeliest first."""
    with budget.uncounted():  # The first guess loads its models.
        import chardet

        guess = chardet.detect(data[:_GUESSED_FROM], include_encodings=_LEGACY, compat_names=False)
    sure = guess["confidence"] > _CONFIDENT and guess["encoding"]
    # The texts may be large, so their hashes stand for them.
    likely = hash(tidied(data.decode(sure, "replace"))) if sure else None
    doubts: dict[int, tuple[tuple[int, bool, bool], str]] = {}
    local = locale.getpreferredencoding(False)
    for name in local, *_LEGACY:
        with contextlib.suppress(UnicodeError, LookupError):
            text = tidied(data.decode(name))
            # The right encoding gives a drawing rows of one length.
            lengths = set(map(len, lines_of(text[: 2**20]))) - {0}
            doubt = len(lengths), name != local, hash(text) != likely
            doubts.setdefault(hash(text), (doubt, name))
    return [name for _, name in sorted(doubts.values(), key=lambda it: it[0])]


def tidied(text: str) -> str:
    """The text with plain line ends and spaces, and without Markdown's fence or unseen marks.

    The strings of a JSON object stay as they are written.
    """
    text = with_line_feeds(text)
    if "```" in text and (fenced := re.fullmatch(r"(?s)(\s*)```\w*(\n.*\n)```\s*", text)):
        text = fenced[1] + fenced[2]
    plain = with_plain_spaces(text)
    if plain is not text and re.search(r'\{\s*"', plain) and re.search(r'"\s*:', plain):
        return "".join(tidied_json(in_parts(text)))
    return plain


def with_line_feeds(text: str) -> str:
    text = text.removesuffix(_DOS_END_OF_FILE)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text


def with_plain_spaces(text: str) -> str:
    """The same object, if there is nothing to change."""
    return replaced(text, _PLAIN)


def tidied_json(parts: Iterable[str]) -> Iterator[str]:
    """The parts, which may end anywhere, with plain spaces between their strings."""
    # What reopens the string, and the escape, in which the last part ended.
    lead = ""
    for part in parts:
        text = lead + part
        if with_plain_spaces(part) is not part:
            between = re.sub(_STRING_OR_OTHER, lambda it: it[1] or with_plain_spaces(it[0]), text)
            yield between[len(lead) :]
        else:
            yield part
        lead = _open_string(text[text.rfind("\n") + 1 :]) if '"' in text else ""


def _open_string(line: str) -> str:
    unescaped = line.replace("\\\\", "..").replace('\\"', "..")
    if unescaped.count('"') % 2 == 0:
        return ""
    return '"\\' if unescaped.endswith("\\") else '"'
