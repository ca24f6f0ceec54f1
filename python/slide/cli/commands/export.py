"""`slide export`."""

from contextlib import closing

import click

from slide.cli import options, paths, results, streams
from slide.cli.counting import Count, showing_count
from slide.cli.running import Failure, Status
from slide.errors import SearchStopped
from slide.formats import LoadOptions
from slide.model.pack import Pack
from slide.support import budget
from slide.support.files import picture_format
from slide.support.sizes import size_in_words
from slide.support.text import counted, printable
from slide.web.export.game import ExportOptions, Game, as_pack
from slide.web.levels import has_several


@click.command("export")
@click.argument("source", metavar="PUZZLE_OR_PACK", type=options.PUZZLE)
@click.argument("goal", required=False, type=options.FILE)
@options.how_to_read
@click.option(
    "-o",
    "--output",
    type=options.FILE,
    metavar="FILE",
    required=True,
    help="The HTML file to write, or - for standard output.",
)
@options.limited(ExportOptions, "exporting")
def command(
    source: str, goal: str | None, reading: LoadOptions, output: str, exporting: ExportOptions
) -> Status:
    """Write a puzzle or a pack as a game in one HTML file.

    The file plays in a browser, with hints and the solution, and needs no server and no network.

    \b
    Examples:
      slide export klotski --output klotski.html
      slide export pack.jsonl --title "Traffic jams" --output game.html

    Exits with 0 once the file is written, even if a level has no solution, and with 3 if stopped
    at a limit.
    """
    if picture_format(output):
        cause = "a game is HTML, and no picture; `slide show` draws a puzzle or a pack"
        raise Failure(Status.BAD_INPUT, f"cannot write {output}: {cause}")
    paths.refuse_to_overwrite_level(output, source, goal, reading)
    file = paths.output_file(output, source, goal)
    pack = as_pack(options.load_puzzle_or_pack(source, goal, reading))
    game = Game(pack, exporting["title"], exporting["metric"])

    def count() -> Count:
        if not has_several(pack):
            return Count(game.done, "solving", "solving the puzzle")
        return Count(game.done, "levels", f"{game.done:,} of {len(pack):,} levels")

    try:
        with (
            showing_count(count, lambda _: len(pack)),
            budget.doing("solving the levels" if has_several(pack) else "solving the puzzle"),
            closing(game.chunks(exporting["threads"])) as made,
        ):
            # All is made first, so that no stop leaves half a game in a pipe.
            chunks = [chunk.encode() for chunk in made]
    except SearchStopped as stopped:
        budget.lift()
        streams.err(results.stopped_after(stopped.result))
        return Status.STOPPED
    if file is None:
        streams.out_bytes(chunks)
    else:
        paths.write(file, budget.then_lifted(chunks))
    budget.lift()
    streams.note(*game.notes)
    if file is not None:
        size = size_in_words(sum(map(len, chunks)))
        streams.err(f"Wrote {printable(file)} ({size}): {_contents(pack, game)}.")
    return Status.SUCCESS


def _contents(pack: Pack, game: Game) -> str:
    kinds = {
        "shortest hints from any position": game.with_table,
        "hints that lead back to one solution": game.with_solution - game.with_table,
    }
    shares = [
        f"with {hints}" if count == len(pack) else f"{count:,} with {hints}"
        for hints, count in kinds.items()
        if count
    ]
    return ", ".join([counted(len(pack), "level") if has_several(pack) else "one puzzle", *shares])
