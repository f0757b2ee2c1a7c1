"""Golly's mutable universe, built on hashlife's immutable `Pattern`.

A *loose* pattern is one under `_ANY_STATES`. It only carries cells, and is never run.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from hashlife import Pattern

Cell: TypeAlias = tuple[int, int, int]
Rect: TypeAlias = tuple[int, int, int, int]

# A rule with 256 states and no grid, so any cells fit it. `pattern | loose` has `pattern`'s rule.
_ANY_STATES = "/2/256"
# Changes to single cells are collected and applied together. This many bounds their memory.
_BATCH = 1 << 18


class GollyError(RuntimeError):
    """A call has failed. Scripts that catch such a failure expect a RuntimeError."""


class Universe:
    def __init__(self) -> None:
        self._cells = Pattern()
        self._changes: dict[tuple[int, int], int] = {}
        self.selection: Rect | None = None
        # Golly's algorithm decides only the base of the step here.
        self.algorithm = "QuickLife"
        self.base = 10
        self.exponent = 0
        self.colors: dict[int, tuple[int, int, int]] = {}
        self.path = ""
        # The pattern as it was opened, which is kept for its name, author and comments.
        self.opened = Pattern()
        # Whether `new` or `open` has replaced its pattern. The viewer is told so at the end.
        self.is_new = False
        # The cells before the first run, to which `reset` goes back.
        self.start: Pattern | None = None
        self.adopt(self._cells)

    @property
    def cells(self) -> Pattern:
        if self._changes:
            changes, self._changes = self._changes, {}
            dying = loose((x, y, 1) for (x, y), state in changes.items() if not state)
            living = loose((x, y, state) for (x, y), state in changes.items() if state)
            self._cells = (self._cells - dying) | living
        return self._cells

    @cells.setter
    def cells(self, cells: Pattern) -> None:
        """They must be of the present rule."""
        self._cells, self._changes = cells, {}

    def adopt(self, cells: Pattern) -> None:
        """Takes cells of any rule."""
        self.cells = cells
        self.rule = cells.rule
        self.states = cells.states
        self.width, self.height = grid_size(cells.rule)

    def with_notes(self) -> Pattern:
        return self.cells._with_notes_of(self.opened)

    def empty(self) -> Pattern:
        """No cells, in the present rule and generation."""
        return self._cells - self._cells

    def get(self, x: int, y: int) -> int:
        self.check_place(x, y)
        changed = self._changes.get((x, y))
        return self._cells[x, y] if changed is None else changed

    def set(self, x: int, y: int, state: int) -> None:
        self.check_place(x, y)
        if not 0 <= state < self.states:
            raise GollyError(f"{self.rule} has no state {state}")
        self._changes[x, y] = state
        if len(self._changes) > _BATCH:
            # Reading the property applies the changes.
            self.cells = self.cells

    def check_place(self, x: int, y: int) -> None:
        if (self.width or self.height) and not (_is_on(x, self.width) and _is_on(y, self.height)):
            raise GollyError(f"the cell {x}, {y} is outside the grid of {self.rule}")

    def rect(self, sides: Sequence[int]) -> Rect:
        """Checks a script's rectangle."""
        if len(sides) != 4 or sides[2] < 1 or sides[3] < 1:
            raise GollyError(f"a rectangle is [x, y, width, height], with some area: not {sides}")
        x, y, width, height = sides
        self.check_place(x, y)
        self.check_place(x + width - 1, y + height - 1)
        return x, y, width, height

    def part_on_grid(self, rect: Rect) -> Rect | None:
        def clipped(first: int, size: int, side: int) -> tuple[int, int]:
            low, end = max(first, -(side // 2)), min(first + size, side - side // 2)
            return (low, end - low) if side else (first, size)

        x, width = clipped(rect[0], rect[2], self.width)
        y, height = clipped(rect[1], rect[3], self.height)
        return (x, y, width, height) if min(width, height) > 0 else None

    def selected(self) -> Rect:
        if self.selection is None:
            raise GollyError("there is no selection")
        return self.selection


def loose(cells: Iterable[Cell]) -> Pattern:
    """Cells of no rule in particular."""
    return Pattern.from_cells(cells, _ANY_STATES)


def capped(cells: Pattern, states: int) -> Pattern:
    """Cells of no rule in particular, where any state that is too high has become the highest."""
    highest = states - 1
    return loosened(cells).with_rule(_ANY_STATES, dict.fromkeys(range(highest, 256), highest))


def loose_rle(runs: str) -> Pattern:
    return Pattern(f"x = 0, y = 0, rule = {_ANY_STATES}\n{runs}")


def loosened(cells: Pattern) -> Pattern:
    """The same cells, free to be moved off their grid."""
    return Pattern(rule=_ANY_STATES) | cells


def within(cells: Pattern, rect: Rect) -> Pattern:
    x, y, width, height = rect
    return cells[x : x + width, y : y + height]


def on_grid(cells: Pattern, rule: str) -> Pattern:
    """Those of the cells that a rule's grid has room for."""
    columns, rows = (
        slice(-(side // 2), side - side // 2) if side else slice(None) for side in grid_size(rule)
    )
    return cells[columns, rows]


def grid_size(rule: str) -> tuple[int, int]:
    """A side with no end is 0. A sphere's rule gives only one side."""
    sides = re.search(r":[A-Z](\d+)[^,]*(?:,(\d+))?", rule)
    return (int(sides[1]), int(sides[2] or sides[1])) if sides else (0, 0)


def _is_on(coordinate: int, side: int) -> bool:
    return not side or 0 <= coordinate + side // 2 < side
