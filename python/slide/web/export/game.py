"""An exported game: its levels are studied on all cores, and written as they come."""

import base64
import json
import zlib
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import count, islice
from typing import Annotated, Any

from slide import _core
from slide.errors import InvalidPuzzle, SearchStopped
from slide.model.moves import METRICS, Metric
from slide.model.pack import Level, Pack
from slide.model.puzzle import Puzzle
from slide.solving.options import Cancellable, Resources, check_metric
from slide.solving.stops import within, without_advice
from slide.support import budget
from slide.support.budget import Budget, Event
from slide.support.files import StrPath, write_atomically
from slide.support.keywords import Option, Unpack, checked, takes
from slide.support.text import listed
from slide.support.threads import Token
from slide.web import assets, levels
from slide.web.export import document
from slide.web.export.study import MEMORY_TO_EXPLORE, Effort, studied

# In the engine's units, of which 100,000 take about a millisecond: for a whole pack, and the least
# and the most for one level.
_WORK, _LEAST_WORK, _MOST_WORK = 3 * 10**9, 5 * 10**6, 2 * 10**8
# With less for each, fewer levels are studied at once.
_MEMORY_FOR_A_LEVEL = 256 << 20
_LEVELS_AHEAD = 64
_SECONDS_BETWEEN_LOOKS = 0.05
_MOST_LEVELS_LISTED = 5


def _text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {value!r}")
    return value


class ExportOptions(Resources, Cancellable, total=False):
    title: Annotated[
        str | None,
        Option("The game's title. By default, the puzzle's or pack's name.", _text, metavar="TEXT"),
    ]
    metric: Annotated[
        Metric | None,
        Option(
            "What lengths and hints count. By default, what each level states, or else moves.",
            check_metric,
            metavar="|".join(METRICS),
            choices=METRICS,
        ),
    ]


@takes(ExportOptions)
def export(
    subject: Puzzle | Pack | Iterable[Puzzle], path: StrPath, **options: Unpack[ExportOptions]
) -> list[str]:
    """Write a puzzle or a pack as one HTML file, which plays in a browser without a network.

    Returns a note for each way in which levels fall short, such as having no solution. At a limit
    it raises `SearchStopped`, and leaves the file as it was.
    """
    options = checked(ExportOptions, options)
    with within(options):
        game = Game(as_pack(subject), options["title"], options["metric"])
        write_atomically(path, game.chunks(options["threads"], options["cancel"]))
    return game.notes


def as_pack(subject: Puzzle | Pack | Iterable[Puzzle]) -> Pack:
    if isinstance(subject, str | bytes) or not isinstance(subject, Puzzle | Iterable):
        wanted = "a Puzzle or a Pack, as from slide.load() or slide.load_pack()"
        raise TypeError(f"expected {wanted}, not {type(subject).__name__}")
    if isinstance(subject, Pack):
        return subject
    return Pack([subject] if isinstance(subject, Puzzle) else subject)


class Game:
    """Its counts of levels, and its `notes`, grow as `chunks` goes on."""

    def __init__(self, pack: Pack, title: str | None, metric: Metric | None) -> None:
        if not pack:
            raise InvalidPuzzle("the pack has no levels")
        self._pack, self._metric = pack, metric
        if levels.has_several(pack):
            self._title = title or levels.title_of(pack)
        else:
            self._title = title or pack[0].name or pack.name or "Your puzzle"
        self.done = self.with_solution = self.with_table = 0
        self._is_cramped = False
        self._lacking: dict[str, list[int]] = {}

    @property
    def notes(self) -> list[str]:
        def which(numbers: list[int]) -> str:
            if not levels.has_several(self._pack):
                return "The puzzle has"
            named = listed(map(str, numbers), _MOST_LEVELS_LISTED)
            return f"Levels {named} have" if numbers[1:] else f"Level {named} has"

        notes = [f"{which(numbers)} {lack}" for lack, numbers in self._lacking.items()]
        if self._is_cramped and self.with_table < self.with_solution:
            notes.append("With more memory, more hints might be shortest from any position.")
        return notes

    def chunks(
        self, threads: int | None, cancel: Event | None = None
    ) -> Generator[str, None, None]:
        """The file's text. The data is deflated and in base64, so no name can pass for markup."""
        before, after = document.around_the_data(self._title)
        yield before
        deflater, unwritten = zlib.compressobj(9), b""
        for part in self._data(threads, cancel):
            unwritten += deflater.compress(part.encode())
            # Base64 pads whatever is not a multiple of three bytes.
            if whole := len(unwritten) // 3 * 3:
                yield base64.b64encode(unwritten[:whole]).decode()
                unwritten = unwritten[whole:]
        yield base64.b64encode(unwritten + deflater.flush()).decode() + after

    def _data(self, threads: int | None, cancel: Event | None) -> Iterator[str]:
        encoded = json.JSONEncoder(separators=(",", ":")).encode
        starts = []
        yield '{"levels":['
        for number, level in enumerate(self._studies(threads, cancel), 1):
            self._count(number, level)
            if not levels.has_several(self._pack):
                level["name"] = self._title
            # A saved game names its pieces by their order, which the key does not depend on.
            level["saveKey"] = levels.digest([level["key"], level["puzzle"]["pieces"]])
            starts.append(level["key"])
            yield ("," if number > 1 else "") + encoded(level)
        shelf = f"-{levels.digest([self._title, *starts])}"
        rest = {"title": self._title, "shelf": shelf, "look": assets.shared_style()}
        yield "]," + encoded(rest).removeprefix("{")

    def _count(self, number: int, level: dict[str, Any]) -> None:
        self.with_solution += bool(level["solutions"])
        self.with_table += bool(level.get("positions"))
        if level.get("isUnsolvable"):
            lack = "no solution, and the game says so."
        elif level["length"] is None:
            lack = "no hints: the search gave up, and there may or may not be a solution."
        elif "lack" in level:
            lack = "no hints: the solution is too long to keep."
        elif level["length"] == 0:
            lack = "nothing to solve: the start is a goal."
        elif level["isUnproved"]:
            lack = "a solution that is not proved shortest."
        else:
            return
        self._lacking.setdefault(lack, []).append(number)

    def _studies(self, threads: int | None, cancel: Event | None) -> Iterator[dict[str, Any]]:
        """In the pack's order. The budget's clock is watched here, and ends the threads' work."""
        memory, cores = _core.default_limits()
        with budget.lent({}) as left:
            limit = left.get("memory_limit") or memory
            room = max(limit - left.get("memory_held", 0), 1)
        cores = threads or cores
        workers = max(1, min(cores, len(self._pack), room // _MEMORY_FOR_A_LEVEL))
        work = max(_LEAST_WORK, min(_WORK // len(self._pack), _MOST_WORK))
        effort, stop = Effort(work, room // workers, cores // workers), Token(cancel)
        self._is_cramped = effort.memory < MEMORY_TO_EXPLORE

        def study(level: Level) -> dict[str, Any]:
            try:
                with Budget(cancel=stop).kept():
                    found = studied(level, self._metric, effort)
            except SearchStopped as stopped:
                raise SearchStopped(without_advice(stopped.result, limit=limit)) from None
            self.done = next(finished)
            return found

        waiting, finished = iter(self._pack.levels), count(1)
        begun: deque[Future[dict[str, Any]]] = deque()
        pool = ThreadPoolExecutor(workers, "slide-export")
        try:
            for _ in self._pack:
                more = islice(waiting, _LEVELS_AHEAD + workers - len(begun))
                begun.extend(pool.submit(study, level) for level in more)
                budget.check()
                while not wait([begun[0]], _SECONDS_BETWEEN_LOOKS).done:
                    budget.check()
                yield begun.popleft().result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
