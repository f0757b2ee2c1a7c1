"""Soup search, here or on the workers of any `concurrent.futures` executor."""

import json
import operator
import secrets
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing
from os import PathLike
from pathlib import Path
from queue import SimpleQueue
from typing import SupportsIndex

from hashlife import _core
from hashlife._core import Pattern

_Path = str | PathLike[str]
_Settings = tuple[str, str | None, str, str, int]

# A search is cut into about so many tasks, within these sizes. A task's start costs as much as a
# few thousand soups of Life, and a task is what is lost with a worker.
_TASKS = 64
_TASK_SOUPS = (500, 500_000)
_CHECKPOINT_SECONDS = 5.0


class Census:
    """What a set of soups has left. `a + b` is the census of the soups of both."""

    rule: str
    symmetry: str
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

    def __init__(self, text: str) -> None:
        """Reads the JSON of `hashlife search --json`."""
        self._json = _core._Tally(text).json()
        data = json.loads(self._json)
        self.rule, self.symmetry, self.seed = data["rule"], data["symmetry"], data["seed"]
        self.first, self.soups = int(data["first"]), int(data["soups"])
        spans = ((int(span["first"]), int(span["soups"])) for span in data["ranges"])
        self.ranges = [range(first, first + soups) for first, soups in spans]
        self.census, self.names = data["census"], data["names"]
        self.samples = {code: list(map(int, soups)) for code, soups in data["samples"].items()}
        self.longest = [(int(life["soup"]), int(life["generations"])) for life in data["longest"]]
        self.unsettled = list(map(int, data["unsettled"]))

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
        """The soup of this search that has this number."""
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
        return f"<Census of {what}: {len(self.census):,} kinds of object>"


def soup(id: str, symmetry: str = "C1", rule: str | None = None) -> Pattern:
    """The soup that Catagolue knows as `id`: a search's seed, then the soup's number."""
    return Pattern.from_cells(_core._soup_cells(id, symmetry), rule)


def search(
    *,
    soups: SupportsIndex,
    seed: str | None = None,
    symmetry: str = "C1",
    rule: str | None = None,
    first: SupportsIndex = 0,
    max_gens: SupportsIndex | None = None,
    executor: Executor | None = None,
    task_soups: SupportsIndex | None = None,
    max_pending: SupportsIndex = 4096,
    checkpoint: _Path | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Census:
    """Runs soups `first` to `first + soups - 1` to their ends, and counts what they leave.

    With an `executor`, tasks of `task_soups` soups go to its workers, at most `max_pending` at a
    time, and each uses one thread. The census is the same however the work is shared out. The same
    call resumes from a `checkpoint`. `progress` gets the soups done and wanted, after each task.
    """
    count, start = _whole(soups, "soups"), _whole(first, "first")
    end = _whole(start + count, "first + soups")
    size = min(max(count // _TASKS, _TASK_SOUPS[0]), _TASK_SOUPS[1])
    if task_soups is not None:
        size = _whole(task_soups, "task_soups", least=1)
    elif executor is None and checkpoint is None and progress is None:
        size = max(count, 1)
    most = _whole(max_pending, "max_pending", least=1)

    saved = Census.load(checkpoint) if checkpoint and Path(checkpoint).exists() else None
    if seed is None:
        seed = saved.seed if saved else f"h{secrets.token_hex(6)}_"
    limit = None if max_gens is None else _whole(max_gens, "max_gens")
    settings, total = _core._plan_search(rule, symmetry, seed, limit)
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

    gaps = total.missing(start, end)
    tasks = ((at, min(at + size, stop)) for begin, stop in gaps for at in range(begin, stop, size))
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


def _results(
    executor: Executor | None, settings: _Settings, tasks: Iterator[tuple[int, int]], most: int
) -> Generator[str, None, None]:
    """The census of each task, in any order. Closing it cancels the tasks that wait."""
    if executor is None:
        yield from (_core._run_search(settings, first, end, True) for first, end in tasks)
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


def _run_task(settings: _Settings, first: int, end: int) -> str:
    return _core._run_search(settings, first, end, False)


def _whole(value: SupportsIndex, name: str, least: int = 0) -> int:
    number = operator.index(value)
    if not least <= number < 2**64:
        raise ValueError(f"{name} must be from {least} to 2**64 - 1")
    return number
