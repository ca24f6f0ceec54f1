"""`slide play`."""

import gc
import os
import threading
import webbrowser
from typing import Any

import click

from slide.cli import options, streams
from slide.cli.running import Failure, Status
from slide.cli.signals import Terminated
from slide.formats import LoadOptions
from slide.model.pack import Pack
from slide.solving.options import BatchOptions


@click.command("play")
@click.argument("source", metavar="[PUZZLE_OR_PACK]", default="klotski", type=options.PUZZLE)
@click.argument("goal", required=False, type=options.FILE)
@options.how_to_read
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="Listen on this port; 0 is any.  [default: 8765, or another if that is busy]",
)
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@options.flags(
    BatchOptions,
    "searching",
    optimal=None,
    best=None,
    time_limit="Stop a search after so many seconds. By default, 60.",
    memory_limit="Stop a search before it uses more bytes. By default, 1G.",
)
def command(
    source: str,
    goal: str | None,
    reading: LoadOptions,
    port: int | None,
    no_browser: bool,
    searching: dict[str, Any],
) -> Status:
    """Play, solve and edit puzzles and packs in the browser.

    The page is served to this computer only, until you press Ctrl-C. The limits hold for each
    request that the page makes.

    \b
    Examples:
      slide play
      slide play century
      slide play rush-hour-levels
      slide play boardInitial boardFinal --port 8000 --no-browser
    """
    # The web framework is slow to import, and `slide --help` loads this module.
    from slide.web import layouts
    from slide.web.searches import Limits
    from slide.web.server import Server, address_of, listen

    limits = Limits(**{name: limit for name, limit in searching.items() if limit is not None})
    loaded = options.load_puzzle_or_pack(source, goal, reading)
    server = Server(loaded if isinstance(loaded, Pack) else layouts.opening(loaded), limits)
    try:
        listener = listen(port)
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise Failure(
            Status.BAD_INPUT,
            f"port {port} cannot be used ({cause}); without --port, Slide finds one",
        ) from None
    address = address_of(listener)
    try:
        streams.out(f"Playing at {address}")
        streams.err("Press Ctrl-C to stop.")
        if not no_browser:
            # A browser in the terminal would not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run_until_interrupted(listener)
    except Terminated:
        raise
    except KeyboardInterrupt:
        pass  # Ctrl-C is how this command is meant to end.
    finally:
        # Or Python would search a large puzzle's objects for cycles several times as it exits.
        gc.freeze()
        listener.close()
    return Status.SUCCESS
