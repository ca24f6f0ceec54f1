"""The `slide` group, which loads its subcommands from `commands`."""

from importlib import import_module

import click

import slide

_COMMANDS = (
    "solve",
    "check",
    "grade",
    "batch",
    "show",
    "convert",
    "list",
    "generate",
    "explore",
    "design",
    "play",
    "export",
)


def load_command(name: str) -> click.Command:
    command: click.Command = import_module(f"slide.cli.commands.{name}").command
    return command


class _LazyGroup(click.Group):
    """Imports only the command that is asked for, to start quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            return load_command(cmd_name)
        # click corrects a typing slip only from the commands that are loaded.
        self.commands = {name: load_command(name) for name in _COMMANDS}
        return None


@click.group(cls=_LazyGroup)
@click.custom_version_option(lambda _: f"slide {slide.__version__}")
def group() -> None:
    """Solve, check and generate sliding-block puzzles.

    \b
    Examples:
      slide solve klotski
      slide generate 8 8 12 2 1 2 board --solvable
      slide show boardInitial
      slide solve board | slide check board

    \b
    Exit status:
      0    solved; valid
      1    proved unsolvable; invalid solution
      2    bad input or usage
      3    stopped at a limit
      4    a fault of the program or the system
      130  interrupted
    """
