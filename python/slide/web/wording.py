"""The package's messages, with their advice fitted to a page that has no command line."""

from __future__ import annotations

import re

_REWORDINGS = (
    (r"; raise --\w+-limit \(\w+=\)", ""),
    (r"; with --work-dir \(work_dir=\)[^;]*", ""),
    (r"; any solution may come sooner without --optimal \(optimal=\)", ""),
    (r" \(tried: [^)]*\)", ""),
    (r"use --partial \(partial=True\)", "leave out its size line"),
)


def for_page(message: str) -> str:
    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement, message)
    return message
