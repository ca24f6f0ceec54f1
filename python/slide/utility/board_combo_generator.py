"""Writes a random pair of boards. Run with `python -m`, it is `slide generate`."""

import errno
import os
import warnings
from collections.abc import Iterable
from random import Random, SystemRandom

from slide.formats import board_file_text
from slide.generator.answers import kept_solution
from slide.generator.boards import MORE_ROOM, Boards, Recipe, Scramble, within
from slide.model.packed import as_lines
from slide.model.puzzle import Puzzle
from slide.support.files import StrPath, write_together
from slide.support.text import counted

__all__ = ["BoardComboGenerator"]


class BoardComboGenerator:
    """A random board, and a random rearrangement of its pieces.

    Each piece's height and width is floor(b^(p/r)), with b, p and r uniform from 1 to their
    maxima. The rearrangement may be unreachable, unless `solvable` makes it by legal moves.
    `keep_solution` does so too, and writes those moves to `solution_path`.
    The same arguments and `seed` give the same boards. Nothing is written until `write_files()`.
    """

    seed: int
    initial_path: str
    final_path: str
    solution_path: str | None = None

    def __init__(
        self,
        height: int,
        width: int,
        open_spaces: int,
        max_base: int,
        max_power: int,
        max_root: int,
        base_path: StrPath,
        *,
        seed: int | None = None,
        solvable: bool = False,
        keep_solution: bool = False,
    ) -> None:
        recipe = Recipe(height, width, open_spaces, max_base, max_power, max_root).checked()
        # Pickles have these names.
        self._height, self._width, self._spaces = recipe[:3]
        self._maxima = recipe[3:]
        self._solvable = solvable or keep_solution
        self.seed = SystemRandom().getrandbits(32) if seed is None else within(seed, "the seed", 0)
        self.initial_path = os.fspath(base_path) + "Initial"
        self.final_path = os.fspath(base_path) + "Final"
        if keep_solution:
            self.solution_path = os.fspath(base_path) + "Solution"

    def generate(self) -> Puzzle:
        """The pair, without writing it. Warns if the boards are equal, or a scramble is stuck."""
        return self._generated()[0]

    def write_files(self, *, force: bool = False) -> Puzzle:
        """Write all the files or none, and return the pair. Only `force` replaces a file."""
        for path in filter(None, (self.initial_path, self.final_path, self.solution_path)):
            if os.path.isdir(path):
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
            if not force and os.path.lexists(path):
                raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)
        puzzle, scramble = self._generated()
        files: dict[str, Iterable[str | bytes]] = {
            self.initial_path: [board_file_text(puzzle.start)],
            self.final_path: [board_file_text(puzzle.goal)],
        }
        if self.solution_path is not None and scramble is not None:
            files[self.solution_path] = as_lines(kept_solution(puzzle, scramble.walk()))
        write_together(files)
        return puzzle

    def _generated(self) -> tuple[Puzzle, Scramble | None]:
        recipe = Recipe(self._height, self._width, self._spaces, *self._maxima)
        boards = Boards(recipe, Random(self.seed))
        scramble = boards.scrambled() if self._solvable else None
        puzzle = boards.rearranged() if scramble is None else scramble.puzzle()
        if puzzle.start == puzzle.goal:
            means = " by legal moves" if self._solvable else ""
            warnings.warn(
                f"Found no other arrangement of these pieces{means}, so the two boards are equal.",
                stacklevel=3,
            )
        elif scramble is not None and scramble.is_stuck:
            warnings.warn(
                f"The scramble barely moved anything: {len(scramble.moved):,} of "
                f"{counted(len(scramble.layout), 'piece')}, with less than half of their area. "
                f"{MORE_ROOM}, or try another seed.",
                stacklevel=3,
            )
        return puzzle, scramble


if __name__ == "__main__":
    from slide.cli.group import load_command
    from slide.cli.running import run_command

    run_command(load_command("generate"), "python -m slide.utility.board_combo_generator")
