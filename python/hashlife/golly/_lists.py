"""Cell lists: `[x, y, ...]` of even length, or `[x, y, state, ...]` padded with 0 to an odd one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

from hashlife import Pattern
from hashlife.golly._state import state
from hashlife.golly._universe import Cell, GollyError, loose

__all__ = ["evolve", "join", "parse", "transform"]

_RUN = re.compile(r"(\d*)([p-y][A-X]|\D)")


def has_states(cell_list: Sequence[int]) -> bool:
    return len(cell_list) % 2 == 1


def cells_of(cell_list: Sequence[int]) -> Iterator[Cell]:
    # No slices, since Golly's glife package passes a subclass of list that redefines indexing.
    numbers = iter(cell_list)
    return zip(numbers, numbers, numbers if has_states(cell_list) else repeat(1), strict=False)


def list_of(cells: Iterable[Cell], with_states: bool) -> list[int]:
    numbers = list(chain.from_iterable(cells if with_states else (cell[:2] for cell in cells)))
    if with_states and numbers and not has_states(numbers):
        numbers.append(0)
    return numbers


def listed(cells: Pattern, states: int) -> list[int]:
    """The cell list of a pattern. It goes row by row, which scripts count on."""
    return list_of(sorted(cells, key=lambda cell: (cell[1], cell[0])), states > 2)


def moved(
    cells: Iterable[Cell], x0: int, y0: int, axx: int, axy: int, ayx: int, ayy: int
) -> Iterator[Cell]:
    return ((x0 + x * axx + y * axy, y0 + x * ayx + y * ayy, it) for x, y, it in cells)


def pattern_of(cell_list: Sequence[int]) -> Pattern:
    """In the present rule, at generation 0."""
    live = loose(cell for cell in cells_of(cell_list) if cell[2])
    return state.universe.empty().with_generation(0) | live


def evolve(cell_list: Sequence[int], generations: int) -> list[int]:
    if generations < 0:
        raise GollyError("the number of generations is negative")
    return listed(pattern_of(cell_list).advance(generations), state.universe.states)


def join(first: Sequence[int], second: Sequence[int]) -> list[int]:
    cells = chain(cells_of(first), cells_of(second))
    return list_of(cells, has_states(first) or has_states(second))


def transform(
    cell_list: Sequence[int],
    x0: int,
    y0: int,
    axx: int = 1,
    axy: int = 0,
    ayx: int = 0,
    ayy: int = 1,
) -> list[int]:
    return list_of(moved(cells_of(cell_list), x0, y0, axx, axy, ayx, ayy), has_states(cell_list))


def parse(
    text: str, x0: int = 0, y0: int = 0, axx: int = 1, axy: int = 0, ayx: int = 0, ayy: int = 1
) -> list[int]:
    """Unlike a file, the text has no header or rule, and any other characters are passed over."""
    is_picture = "*" in text
    with_states = not is_picture and re.search(r"[.p-yA-X]", text) is not None
    cells = _picture(text) if is_picture else _runs(text.partition("!")[0])
    return list_of(moved(cells, x0, y0, axx, axy, ayx, ayy), with_states)


def _picture(text: str) -> Iterator[Cell]:
    rows = filter(None, re.sub(r"[^.*\n]", "", text).split("\n"))
    return ((x, y, 1) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "*")


def _runs(text: str) -> Iterator[Cell]:
    x = y = 0
    for digits, letters in _RUN.findall(text):
        count = int(digits or 0) or 1
        if letters == "$":
            x, y = 0, y + count
        elif letters in "b.":
            x += count
        elif live := _state_of(letters):
            yield from ((column, y, live) for column in range(x, x + count))
            x += count


def _state_of(letters: str) -> int | None:
    """In RLE, `A` to `X` are states 1 to 24, and each prefix from `p` to `y` adds 24 more."""
    if "A" <= letters[-1] <= "X":
        return ord(letters[-1]) - ord("@") + 24 * (ord(letters[0]) - ord("o")) * (len(letters) - 1)
    return 1 if "o" <= letters <= "y" else None
