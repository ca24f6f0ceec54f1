"""The page's files, and the style that it shares with Slide's pictures."""

from pathlib import Path
from typing import Any

from slide.render import style
from slide.render.emblems import EMBLEMS

_STATIC = Path(__file__).with_name("static")
# Not `mimetypes`, which on Windows may call JavaScript plain text; browsers then refuse it.
TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def files() -> dict[str, str]:
    """By their paths from index.html."""
    found = {
        file.relative_to(_STATIC).as_posix(): file.read_text(encoding="utf-8")
        for file in _STATIC.rglob("*")
        if file.suffix in TYPES
    }
    palette = f"{_variables('light')}@media (prefers-color-scheme:dark){{{_variables('dark')}}}"
    return found | {"css/palette.css": palette}


def shared_style() -> dict[str, Any]:
    """What the page's scripts need of the pictures' style."""
    return {
        "proportions": style.PROPORTIONS._asdict(),
        "emblems": {
            name: {**emblem._asdict(), "layers": [layer._asdict() for layer in emblem.layers]}
            for name, emblem in EMBLEMS.items()
        },
        "colors": {theme: _colors(theme) for theme in style.PALETTES},
    }


def _colors(theme: style.Theme) -> dict[str, str]:
    """The palette by names such as `frame-edge` and `hue-0-face`."""
    colors = style.PALETTES[theme]._asdict()
    for number, hue in enumerate(colors.pop("hues")):
        colors |= {f"hue-{number}-{tone}": color for tone, color in hue._asdict().items()}
    return {name.replace("_", "-"): color for name, color in colors.items()}


def _variables(theme: style.Theme) -> str:
    listed = "".join(f"--{name}:{color};" for name, color in _colors(theme).items())
    return f":root{{{listed}}}"
