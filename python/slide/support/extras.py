"""Libraries that Slide needs only for some features, and how to install one that is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from slide.support import budget


class MissingExtra(ImportError):
    """A feature needs a library that is not installed. The message says how to install it."""


@contextmanager
def needs(extra: str, feature: str) -> Iterator[None]:
    """Wraps the import of a library that comes with one of the extras in pyproject.toml.

    with needs("dask", "Solving on a cluster"):
        import distributed
    """
    try:
        with budget.uncounted():
            yield
    except ModuleNotFoundError as error:
        library = (error.name or extra).partition(".")[0]
        raise MissingExtra(
            f"{feature} needs {library}, which is not installed. "
            f'To install it, run this in the folder of Slide\'s source: pip install ".[{extra}]"',
            name=error.name,
        ) from None
