"""What is to be run, and how it ended."""

from typing import Literal, NamedTuple


class Task(NamedTuple):
    """A command, and what its scratch folder holds. Limits are in seconds and bytes."""

    # `in_scratch` marks the places of files in them.
    words: tuple[str, ...]
    # The text of each file, and the target of each symbolic link, by its name.
    files: dict[str, str]
    links: dict[str, str]
    # Variables to add to the environment.
    variables: dict[str, str]
    time_limit: float
    memory_limit: int
    output_limit: int


# "lost" means that the keeper was killed.
Ending = Literal["exited", "time_limit", "memory_limit", "output_limit", "not_started", "lost"]


class Run(NamedTuple):
    """`status` is negative for a signal. `errors` is the end of standard error."""

    ending: Ending
    seconds: float = 0.0
    status: int = 0
    output: bytes = b""
    errors: str = ""


def in_scratch(name: str) -> str:
    """Stands for the path of a file in the scratch folder. No argument can hold a null."""
    return f"\0{name}\0"
