"""Soup search, here or on the workers of any `concurrent.futures` executor."""

import json
import operator
import secrets
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from queue import SimpleQueue
from typing import SupportsIndex

from hashlife import _core
from hashlife._core import Pattern

_Path = str | PathLike[str]
_Settings = tuple[str, str | None, str, str, int, int | None]
# The number of a task's first soup, and then either a count of the seed's soups or the user's own
# soups. Those are one string, a soup to a line, since Dask would look into every item of a list.
_Task = tuple[int, int | str]

# A search is cut into about so many tasks, within these sizes. A task's start costs as much as a
# few thousand soups of Life, and a task is what is lost with a worker.
_TASKS = 64
_TASK_SOUPS = (500, 500_000)
# The tasks that an executor is given at a time, unless `max_pending` says.
_MAX_PENDING = 4096
# The user's own soups take memory while they wait: about 250 bytes for 16x16 random cells.
_OWN_TASK_SOUPS = (500, 20_000)
_OWN_MAX_PENDING = 256
# So many patterns are taken from the user at a time, since they are far larger than packed soups.
_PACKED_AT_ONCE = 250
_CHECKPOINT_SECONDS = 5.0


class ExplodingRuleError(ValueError):
    """Soups do not settle under the rule. `search(ships_within=...)` searches it anyway."""


class Census:
    """What a set of soups has left. `a + b` is the census of the soups of both."""

    rule: str
    symmetry: str
    """It is "own" if the soups were the user's own."""
    seed: str
    first: int
    soups: int
    ranges: list[range]
    """The numbers of the soups."""
    census: dict[str, int]
    """Apgcode to count, commonest first."""
    samples: dict[str, list[int]]
    """Apgcode to the first ten soups that leave it."""
    names: dict[str, str]
    longest: list[tuple[int, int]]
    """The ten longest-lived soups, each with the generation at which it settles."""
    unsettled: list[int]
    """The soups whose end was not proved."""
    ships_within: int | None
    """The generations that each soup had, in a search for escaping ships."""

    def __init__(self, text: str) -> None:
        """Reads the JSON of `hashlife search --json`."""
        self._json = _core._Tally(text).json()
        data = json.loads(self._json)
        self.rule, self.symmetry, self.seed = data["rule"], data["symmetry"], data["seed"]
        self.first, self.soups = int(data["first"]), int(data["soups"])
        spans = ((int(span["first"]), int(span["soups"])) for span in data["ranges"])
        self.ranges = [range(first, first + soups) for first, soups in spans]
        self.census = data["census"]
        self.names = data["names"]
        self.samples = {code: list(map(int, soups)) for code, soups in data["samples"].items()}
        self.longest = [(int(life["soup"]), int(life["generations"])) for life in data["longest"]]
        self.unsettled = list(map(int, data["unsettled"]))
        self.ships_within = int(data["ships_within"]) if "ships_within" in data else None

    @staticmethod
    def load(path: _Path) -> "Census":
        """Reads a census or a checkpoint."""
        try:
            return Census(Path(path).read_text(encoding="utf-8"))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def save(self, path: _Path) -> None:
        """Writes a page with pictures for ".html", a table for ".txt", and otherwise JSON.

        Only JSON can be loaded again, or merged.
        """
        tally = _core._Tally(self._json)
        match Path(path).suffix.lower():
            case ".html" | ".htm":
                tally.save_page(path)
            case ".txt":
                tally.save_text(path)
            case _:
                tally.save(path)

    def json(self) -> str:
        """The JSON that `save` writes."""
        return self._json

    def soup(self, number: SupportsIndex) -> Pattern:
        """The soup of this search that has this number.

        Of the user's own soups, only those in `samples`, `longest` and `unsettled` are kept.
        """
        if self.symmetry == "own":
            return _core._Tally(self._json).soup(_whole(number, "number"))
        return soup(f"{self.seed}{_whole(number, 'number')}", self.symmetry, self.rule)

    def __add__(self, other: "Census") -> "Census":
        if not isinstance(other, Census):
            return NotImplemented
        total = _core._Tally(self._json)
        total.add(other._json)
        return Census(total.json())

    def __setstate__(self, state: dict[str, str]) -> None:
        # A pickle of an earlier release is migrated as its file would be.
        self.__dict__.update(Census(state["_json"]).__dict__)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Census) and self._json == other._json

    def __hash__(self) -> int:
        return hash(self._json)

    def __repr__(self) -> str:
        what = f"{self.soups:,} soups of {self.rule} {self.symmetry}, seed {self.seed!r}"
        if self.symmetry == "own":
            what = f"{self.soups:,} own soups of {self.rule}"
        return f"<Census of {what}: {len(self.census):,} kinds of object>"

    def _repr_html_(self) -> str:
        return _core._Tally(self._json).summary()


def soup(id: str, symmetry: str = "C1", rule: str | None = None) -> Pattern:
    """The soup that Catagolue knows as `id`: a search's seed, then the soup's number."""
    return Pattern.from_cells(_core._soup_cells(id, symmetry), rule)


def search(
    *,
    soups: SupportsIndex | Iterable[Pattern],
    seed: str | None = None,
    symmetry: str = "C1",
    rule: str | None = None,
    first: SupportsIndex = 0,
    max_gens: SupportsIndex | None = None,
    ships_within: SupportsIndex | None = None,
    executor: Executor | None = None,
    task_soups: SupportsIndex | None = None,
    max_pending: SupportsIndex | None = None,
    checkpoint: _Path | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Census:
    """Runs soups `first` to `first + soups - 1` to their ends, and counts what they leave.

    `soups` may instead be any iterable of patterns. They are numbered from 0, those before `first`
    are skipped, and the rule is theirs unless one is given. A rule that explodes raises
    `ExplodingRuleError`, unless `ships_within` gives the generations in which ships may escape.

    With an `executor`, tasks of `task_soups` soups go to its workers, at most `max_pending` at a
    time, and each uses one thread. The census is the same however the work is shared out. The same
    call resumes from a `checkpoint`. `progress` gets the soups done and wanted, after each task;
    for an iterable that has no length, wanted is 0.
    """
    # A NumPy array has `__index__` too, and would be taken for a count.
    if isinstance(soups, SupportsIndex) and isinstance(soups, Iterable):
        soups = iter(soups)
    start = _whole(first, "first")
    size = None if task_soups is None else _whole(task_soups, "task_soups", least=1)
    if size is None and executor is None and checkpoint is None and progress is None:
        size = 2**64 if isinstance(soups, SupportsIndex) else _OWN_TASK_SOUPS[1]
    most = None if max_pending is None else _whole(max_pending, "max_pending", least=1)
    limit = None if max_gens is None else _whole(max_gens, "max_gens")
    budget = None if ships_within is None else _whole(ships_within, "ships_within")
    if limit is not None and budget is not None:
        raise ValueError("give max_gens or ships_within, not both")
    saved = Census.load(checkpoint) if checkpoint and Path(checkpoint).exists() else None
    has_begun = saved is not None and saved.soups > 0

    if isinstance(soups, SupportsIndex):
        count = _whole(soups, "soups")
        end = _whole(start + count, "first + soups")
        if seed is None:
            seed = saved.seed if saved else f"h{secrets.token_hex(6)}_"
        settings, total = _core._plan_search(rule, symmetry, seed, limit, budget, has_begun)
        tasks = _seeded_tasks(total, start, end, size or _clamp(count // _TASKS, _TASK_SOUPS))
        most = most or _MAX_PENDING
    else:
        if seed is not None or symmetry != "C1":
            raise ValueError("seed and symmetry are for random soups, not for your own")
        if isinstance(soups, Pattern | str) or not isinstance(soups, Iterable):
            raise TypeError("soups must be a whole number, or an iterable of patterns")
        count = max(operator.length_hint(soups) - start, 0)
        end = 2**64
        patterns = map(_pattern, islice(soups, start, None))
        head = list(islice(patterns, 1))
        # Unless a rule is given, every soup must have that of the first.
        like = head[0] if head and rule is None else None
        settings, total = _core._plan_search(
            rule if like is None else like, symmetry, None, limit, budget, has_begun
        )
        counted = max((span.stop for span in saved.ranges), default=0) if saved else 0
        tasks = _own_tasks(total, chain(head, patterns), like, start, counted, count, size)
        most = most or _OWN_MAX_PENDING
    if saved:
        if any(span.start < start or span.stop > end for span in saved.ranges):
            raise ValueError(f"{checkpoint} already counts soups that first and soups leave out")
        total.add(saved.json())

    def keep() -> float:
        # To raise would lose the soups since the last save, and the disk may have room next time.
        try:
            if checkpoint:
                total.save(checkpoint)
        except OSError as error:
            warnings.warn(f"the checkpoint was not saved: {error}", stacklevel=3)
        return time.monotonic()

    if checkpoint:
        total.save(checkpoint)
    kept_at = time.monotonic()
    try:
        with closing(_results(executor, settings, tasks, most)) as results:
            for result in results:
                total.add(result)
                if time.monotonic() - kept_at > _CHECKPOINT_SECONDS:
                    kept_at = keep()
                if progress:
                    progress(total.soups(), count)
    finally:
        keep()
    return Census(total.json())


def _seeded_tasks(total: _core._Tally, start: int, end: int, size: int) -> Iterator[_Task]:
    for begin, stop in total.missing(start, end):
        for at in range(begin, stop, size):
            yield at, min(size, stop - at)


def _own_tasks(
    total: _core._Tally,
    patterns: Iterator[Pattern],
    like: Pattern | None,
    start: int,
    counted: int,
    count: int,
    size: int | None,
) -> Iterator[_Task]:
    """Takes patterns only as tasks are asked for. With no `size`, tasks grow as the soups go on.

    No task is given until the soups below `counted` have been compared with the checkpoint's.
    """
    at = start
    waiting: list[_Task] = []
    while True:
        share = islice(
            patterns, size or _clamp(max(count // _TASKS, (at - start) // 8), _OWN_TASK_SOUPS)
        )
        packed: list[str] = []
        while some := list(islice(share, _PACKED_AT_ONCE)):
            packed += _core._pack_soups(some, at + len(packed), like)
        if not packed and at < counted:
            raise ValueError(
                f"the checkpoint counts soup {counted - 1}, but the soups end before it"
            )
        if not packed:
            return
        end = at + len(packed)
        gaps = total.missing(at, end)
        if gaps != [(at, end)]:
            total.check_own(at, "\n".join(packed))
        waiting += [(begin, "\n".join(packed[begin - at : stop - at])) for begin, stop in gaps]
        at = end
        if at >= counted:
            yield from waiting
            waiting.clear()


def _pattern(soup: object) -> Pattern:
    if not isinstance(soup, Pattern):
        raise TypeError(f"a soup must be a Pattern, not {type(soup).__name__}")
    return soup


def _clamp(size: int, sizes: tuple[int, int]) -> int:
    return min(max(size, sizes[0]), sizes[1])


def _results(
    executor: Executor | None, settings: _Settings, tasks: Iterator[_Task], most: int
) -> Generator[str, None, None]:
    """The census of each task, in any order. Closing it cancels the tasks that wait."""
    if executor is None:
        yield from (_core._run_search(settings, first, soups, True) for first, soups in tasks)
        return
    pending: set[Future[str]] = set()
    done: SimpleQueue[Future[str]] = SimpleQueue()
    try:
        while True:
            if len(pending) < most and done.empty() and (task := next(tasks, None)):
                future = executor.submit(_run_task, settings, *task)
                pending.add(future)
                future.add_done_callback(done.put)
            elif pending:
                future = done.get()
                pending.remove(future)
                yield future.result()
            else:
                return
    finally:
        for future in pending:
            future.cancel()


def _run_task(settings: _Settings, first: int, soups: int | str) -> str:
    return _core._run_search(settings, first, soups, False)


def _whole(value: SupportsIndex, name: str, least: int = 0) -> int:
    number = operator.index(value)
    if not least <= number < 2**64:
        raise ValueError(f"{name} must be from {least} to 2**64 - 1")
    return number
