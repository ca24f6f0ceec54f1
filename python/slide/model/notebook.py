"""How a notebook asks an object for its picture."""

from collections.abc import Callable
from typing import Any, ClassVar


class Drawn:
    """What shows as a picture. The model cannot draw, so the package gives it a renderer."""

    _render: ClassVar[Callable[[Any], str | None]]

    def _repr_svg_(self) -> str | None:
        return Drawn._render(self)
