"""A base for immutable public classes whose constructors are not their lists of fields.

They cannot be dataclasses: Dask rebuilds any dataclass from its fields, and so fails on these.
"""

from typing import TYPE_CHECKING


class Frozen:
    """Refuses assignment. A subclass fills its own `__dict__`, as `cached_property` does."""

    @property
    def _identity(self) -> object:
        """What equality compares."""
        return id(self)

    def __eq__(self, other: object) -> bool:
        return (
            self._identity == other._identity if isinstance(other, type(self)) else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self._identity)

    # Hidden from type checkers, which would otherwise allow any attribute.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object = None) -> None:
            raise AttributeError(f"a {type(self).__name__} cannot be changed")

        __delattr__ = __setattr__
