"""Pictures of boards, puzzles, packs and results, for a file or a notebook."""

import os
from collections.abc import Iterable

from slide.model.board import Board
from slide.model.moves import in_units
from slide.model.pack import Pack
from slide.model.producer import Producer
from slide.model.puzzle import Puzzle
from slide.model.result import Result
from slide.render import pages, svg
from slide.render.animation import Animation, is_crowded
from slide.render.contact import contact_sheet
from slide.render.goals import goal_reached
from slide.render.pages import Subject
from slide.render.scene import Scene
from slide.render.style import PALETTES, Palette, Theme
from slide.render.tiles import are_tiles
from slide.support import budget
from slide.support.extras import MissingExtra
from slide.support.files import StrPath, picture_format, write_atomically

# So many are too small for numbers, and as shapes they would take megabytes.
_MAX_TILES_AS_SHAPES = 65 * 65
# Pieces. A full sheet of 9x9 tiles has fewer.
_MAX_SHEET_AS_SHAPES = 10_000


def draw(
    subject: Producer | Puzzle | Pack | Result, path: StrPath, *, theme: Theme = "light"
) -> None:
    """Write a picture of a board, a puzzle, a pack or a result, as the path's suffix asks.

    A solution is animated in `.svg` and `.gif`, and is a sheet of its positions in `.png`.
    A pack is a contact sheet of its levels.
    """
    format = picture_format(path)
    if format is None:
        raise ValueError(f"a picture's name must end in .svg, .png or .gif: {os.fspath(path)!r}")
    if theme not in PALETTES:
        raise ValueError(f"theme must be 'light' or 'dark', not {theme!r}")
    if isinstance(subject, Pack):
        require_libraries(path)
        write_atomically(path, _contact_sheet(subject, PALETTES[theme], format))
        return
    shown, palette = _subject(subject), PALETTES[theme]
    require_libraries(path, shown.start if shown.slides or _is_mosaic(shown) else None)
    chunks = _svg(shown, palette) if format == "svg" else _bitmap(shown, palette, format)
    write_atomically(path, chunks)


def require_libraries(path: StrPath, animated: Board | None = None) -> None:
    """Fail now if this picture could not be drawn. `animated` is the start of its solution."""
    if picture_format(path) == "svg" and not (animated and is_crowded(animated)):
        return
    try:
        with budget.uncounted():
            import resvg_py  # noqa: F401
            from PIL import Image, features

            if not features.check("freetype2"):
                raise ImportError("Pillow was built without FreeType")
            Image.preinit()
            import slide.render.frames  # noqa: F401
    except ImportError as error:
        raise MissingExtra(
            f"This picture needs Pillow and resvg, and one cannot be used ({error}). "
            "Install them with: pip install pillow resvg-py",
            name=error.name or "PIL",
        ) from None


def for_a_notebook(subject: Board | Puzzle | Pack | Result) -> str | None:
    if isinstance(subject, Pack):
        return "".join(_sheet_as_svg(contact_sheet(subject, PALETTES["light"])))
    if isinstance(subject, Result) and subject._puzzle is None:
        return None
    shown, palette = _subject(subject), PALETTES["light"]
    if shown.slides or not is_crowded(shown.start):
        return "".join(_svg(shown, palette))
    # Tens of thousands of elements would slow the whole notebook down.
    return "".join(_bitmap_in_svg(pages.still(shown, palette)))


def _is_mosaic(subject: Subject) -> bool:
    start = subject.start
    return len(start.pieces) > _MAX_TILES_AS_SHAPES and are_tiles(start, *subject.goals)


def _contact_sheet(pack: Pack, palette: Palette, format: str) -> Iterable[str | bytes]:
    scene = contact_sheet(pack, palette)
    if format == "svg":
        return _sheet_as_svg(scene)
    from slide.render.bitmap import Canvas, encoded

    return [encoded(Canvas(scene).image, format)]


def _sheet_as_svg(scene: Scene) -> Iterable[str]:
    return _bitmap_in_svg(scene) if len(scene.sprites) > _MAX_SHEET_AS_SHAPES else svg.static(scene)


def _bitmap_in_svg(scene: Scene) -> Iterable[str]:
    from slide.render.bitmap import Canvas, encoded

    png = encoded(Canvas(scene).image, "PNG")
    return svg.slideshow(scene, [(png, (0, 0, scene.width, scene.height), 0)])


def _svg(subject: Subject, palette: Palette) -> Iterable[str]:
    if not subject.slides:
        if _is_mosaic(subject):
            return _bitmap_in_svg(pages.still(subject, palette))
        return svg.static(pages.still(subject, palette))
    animation = Animation(subject, palette)
    if not is_crowded(subject.start):
        return svg.animated(animation)
    from slide.render.frames import frames

    return svg.slideshow(
        animation.scene, (frame.png() for frame in frames(animation)), animation.duration
    )


def _bitmap(subject: Subject, palette: Palette, format: str) -> Iterable[bytes]:
    from slide.render.bitmap import Canvas, encoded
    from slide.render.frames import gif

    if subject.slides and format == "gif":
        return gif(Animation(subject, palette))
    scene = (pages.sheet if subject.slides else pages.still)(subject, palette)
    return [encoded(Canvas(scene).image, format)]


def _subject(subject: Producer | Puzzle | Result) -> Subject:
    if isinstance(subject, Puzzle):
        return Subject(subject.start, subject.goals, subject.name)
    if not isinstance(subject, Result):
        return Subject(Board.of(subject))
    if subject._puzzle is None:
        raise ValueError("this result does not know its puzzle, so it cannot be drawn")
    puzzle, slides = subject._puzzle, subject._slides
    reached = None if slides is None else goal_reached(puzzle, slides)
    return Subject(puzzle.start, puzzle.goals, puzzle.name, _remark(subject), slides, reached)


def _remark(result: Result) -> str:
    if result.length is None:
        return f"{'No solution' if result.status == 'unsolvable' else 'Stopped'}: {result.reason}"
    steps, straight, moves = result.length
    counts = {"moves": in_units(moves, "moves"), "steps": in_units(steps, "steps")}
    if result.optimal == "straight":
        counts["straight"] = in_units(straight, "straight")
    if result.optimal:
        counts[result.optimal] += " (the fewest possible)"
    return f"{', '.join(counts.values())}."
