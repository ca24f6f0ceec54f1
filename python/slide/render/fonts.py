"""Text in pixels, by Pillow, which does not look for another font when one lacks a character.

resvg does look, but it silently leaves all text out on a machine with no fonts, and draws the same
box for every character that no font has, so that labelled pieces cannot be told apart.
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import FreeTypeFont

from slide.render.scene import Text
from slide.support import budget

# The regular and the bold file of each family, which Pillow finds among the system's fonts.
_FAMILIES = (
    ("segoeui.ttf", "segoeuib.ttf"),
    ("Arial.ttf", "Arial Bold.ttf"),
    ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
    ("wqy-microhei.ttc",) * 2,
    ("wqy-zenhei.ttc",) * 2,
    ("msyh.ttc", "msyhbd.ttc"),
    ("malgun.ttf", "malgunbd.ttf"),
    ("Hiragino Sans GB.ttc",) * 2,
    ("Arial Unicode.ttf",) * 2,
    ("seguisym.ttf",) * 2,
)
_IN_NO_FONT = "\U0010ffff"
_TRIAL_SIZE = 16


def write(image: Image.Image, text: Text) -> None:
    shown, font = fitted(text.text, text.size, text.room, text.bold)
    at, anchor = text.baseline(font.size), "ms" if text.anchor == "middle" else "ls"
    ImageDraw.Draw(image).text((at.real, at.imag), shown, text.color, font, anchor)


def fitted(text: str, size: float, room: float, bold: bool) -> tuple[str, FreeTypeFont]:
    """A font in which the text fits. If none has its characters, they become escapes."""
    font = next((font for font in _fonts(bold) if all(_has(font, char) for char in text)), None)
    if font is None:
        font = next(_fonts(bold))
        text = "".join(char if _has(font, char) else ascii(char)[1:-1] for char in text)
    width = _sized(font, size).getlength(text)
    return text, _sized(font, size if width <= room else max(1, size * room / width))


def _fonts(bold: bool) -> Iterator[FreeTypeFont]:
    yield from filter(None, (_installed(family[bold]) for family in _FAMILIES))
    yield _pillows_own()


@cache
def _installed(file: str) -> FreeTypeFont | None:
    with budget.uncounted():
        try:
            return ImageFont.truetype(file, _TRIAL_SIZE)
        except OSError:
            return None


@cache
def _pillows_own() -> FreeTypeFont:
    font = ImageFont.load_default(_TRIAL_SIZE)
    assert isinstance(font, FreeTypeFont), "require_libraries has checked for FreeType"
    return font


@lru_cache(maxsize=64)
def _sized(font: FreeTypeFont, size: float) -> FreeTypeFont:
    return font.font_variant(size=size)


@lru_cache(maxsize=4096)
def _has(font: FreeTypeFont, char: str) -> bool:
    return char == " " or bytes(font.getmask(char)) != bytes(font.getmask(_IN_NO_FONT))
