"""What the terminal behind a stream can show: its width, its colours and its encoding."""

import os
from typing import Any, Literal, TextIO

from slide.render.terminal.screen import Screen
from slide.support import budget

_USUAL_WIDTH = 80
# By rich's names. Its "windows" is a console that obeys no escape codes.
_COLORS: dict[str | None, Literal[0, 16, 256]] = {"standard": 16, "256": 256, "truecolor": 256}
# For rich's live displays: drawn only when asked, cleared at the end, and taking over no stream.
LIVE: dict[str, Any] = {
    "auto_refresh": False,
    "transient": True,
    "redirect_stdout": False,
    "redirect_stderr": False,
}


def is_smart(stream: TextIO) -> bool:
    """Whether the stream obeys escape codes."""
    return stream.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")


def screen(stream: TextIO | None) -> Screen:
    """What a stream can show. None stands for a file."""
    with budget.uncounted():
        from rich.console import Console

    if stream is None:
        return Screen()
    # Left to itself, rich takes FORCE_COLOR=0 for a yes, and any dumb terminal for 80 columns.
    is_forced = os.environ.get("FORCE_COLOR", "") not in ("", "0")
    console = Console(file=stream, force_terminal=is_forced or is_smart(stream))
    colors = _COLORS.get(None if console.no_color else console.color_system, 0)
    width = (console.width or _USUAL_WIDTH) if stream.isatty() else None
    return Screen(width, colors, console.encoding)
