"""Cells, the selection and the clipboard."""

import random
import re
from collections.abc import Callable, Sequence

from hashlife import Pattern
from hashlife.golly import _lists
from hashlife.golly._state import state
from hashlife.golly._universe import (
    GollyError,
    Rect,
    capped,
    loose,
    loose_rle,
    loosened,
    on_grid,
    within,
)

__all__ = [
    "clear",
    "copy",
    "cut",
    "flip",
    "getcell",
    "getcells",
    "getclip",
    "getclipstr",
    "getrect",
    "getselrect",
    "hash",
    "paste",
    "putcells",
    "randfill",
    "rotate",
    "select",
    "setcell",
    "setclipstr",
    "shrink",
]


def getcell(x: int, y: int) -> int:
    return state.universe.get(x, y)


def setcell(x: int, y: int, new: int) -> None:
    state.universe.set(x, y, new)


def getrect() -> list[int]:
    return list(state.universe.cells.bounds or ())


def getcells(rect: Sequence[int]) -> list[int]:
    universe = state.universe
    if not rect:
        return []
    return _lists.listed(within(universe.cells, universe.rect(rect)), universe.states)


def putcells(
    cell_list: Sequence[int],
    x0: int = 0,
    y0: int = 0,
    axx: int = 1,
    axy: int = 0,
    ayx: int = 0,
    ayy: int = 1,
    mode: str = "or",
) -> None:
    """In every mode, only the cells that are listed change."""
    universe = state.universe
    mode = _one_of(mode, "and", "copy", "not", "or", "xor")
    highest = universe.states - 1 if _lists.has_states(cell_list) else 1
    for x, y, new in _lists.moved(_lists.cells_of(cell_list), x0, y0, axx, axy, ayx, ayy):
        if mode == "and":
            new = new if universe.get(x, y) == new else 0
        elif mode == "xor":
            new = _xor(universe.get(x, y), new)
        elif mode == "not":
            new = highest - new
        elif mode == "or" and not new:
            continue
        universe.set(x, y, new)


def hash(rect: Sequence[int]) -> int:
    """The number that Golly gives, since scripts keep tables of them."""
    universe = state.universe
    left, top, *_ = universe.rect(rect)
    digest = 31415962
    for x, y, live in _lists.cells_of(getcells(rect)):
        for part in (y - top, x - left, live)[: 3 if universe.states > 2 else 2]:
            digest = (digest * 1000003 ^ part) & 0xFFFFFFFF
    # As a signed 32-bit number.
    return digest - (digest >> 31 << 32)


def select(rect: Sequence[int]) -> None:
    state.universe.selection = state.universe.rect(rect) if rect else None


def getselrect() -> list[int]:
    return list(state.universe.selection or ())


def shrink(remove_if_empty: bool = False) -> None:
    bounds = _inside().bounds
    if bounds or remove_if_empty:
        state.universe.selection = bounds


def clear(where: int) -> None:
    """Clears inside the selection for 0, and outside it for 1."""
    state.universe.cells = _inside() if where else state.universe.cells - _inside()


def randfill(percent: int) -> None:
    if not 1 <= percent <= 100:
        raise GollyError("the percentage must be from 1 to 100")
    universe = state.universe
    x, y, width, height = universe.selected()
    soup = Pattern.random(width, height, density=percent / 100, seed=random.getrandbits(63))
    if universe.states > 2:
        soup = loose((x, y, random.randrange(1, universe.states)) for x, y, _ in soup)
    universe.cells = (universe.cells - _inside()) | soup.shift(x, y)


def flip(direction: int) -> None:
    """Left to right for 0, and top to bottom for 1."""
    rect = _, _, width, height = state.universe.selected()
    if direction:
        _move_selection(rect, lambda cells: cells.transform("flip_y").shift(0, height - 1))
    else:
        _move_selection(rect, lambda cells: cells.transform("flip_x").shift(width - 1, 0))


def rotate(direction: int) -> None:
    """Clockwise for 0, and anticlockwise for 1: about the middle cell, or the one before it."""
    x, y, width, height = state.universe.selected()
    inset = (width - 1) // 2 - (height - 1) // 2
    rect = state.universe.rect((x + inset, y - inset, height, width))
    if direction:
        _move_selection(rect, lambda cells: cells.transform("rot90").shift(0, width - 1))
    else:
        _move_selection(rect, lambda cells: cells.transform("rot270").shift(height - 1, 0))


def copy() -> None:
    x, y, width, height = state.universe.selected()
    # Any unbounded rule with as many states will do, since only the body of its RLE is used.
    cells = (Pattern(rule=f"/2/{state.universe.states}") | _inside()).shift(-x, -y)
    state.clipboard = f"x = {width}, y = {height}, rule = {state.universe.rule}\n{_body(cells)}"


def cut() -> None:
    copy()
    clear(0)


def getclipstr() -> str:
    return state.clipboard


def setclipstr(text: str) -> None:
    state.clipboard = text


def getclip() -> list[int]:
    cells, width, height = _clip()
    return [width, height, *_lists.listed(cells, cells.states)]


def paste(x: int, y: int, mode: str) -> None:
    universe = state.universe
    mode = _one_of(mode, "and", "copy", "or", "xor")
    clip, width, height = _clip()
    clip = on_grid(capped(clip, universe.states).shift(x, y), universe.rule)
    old = within(universe.cells, (x, y, width, height))
    if mode in ("and", "copy"):
        universe.cells -= old
    if mode == "and":
        universe.cells |= loose(cell for cell in old & clip if clip[cell[:2]] == cell[2])
    elif mode == "xor":
        putcells(_lists.list_of(clip, True), mode="xor")
    else:
        universe.cells |= clip


def _one_of(mode: str, *modes: str) -> str:
    if mode.lower() not in modes:
        raise GollyError(f"the mode is one of {', '.join(modes)}: not {mode!r}")
    return mode.lower()


def _xor(old: int, new: int) -> int:
    return old ^ new if old ^ new < state.universe.states else old


def _inside() -> Pattern:
    return within(state.universe.cells, state.universe.selected())


def _move_selection(to: Rect, turn: Callable[[Pattern], Pattern]) -> None:
    """`turn` takes and gives cells of a rectangle at (0, 0). They replace all that is in `to`."""
    universe = state.universe
    x, y, *_ = universe.selected()
    turned = turn(loosened(_inside()).shift(-x, -y)).shift(*to[:2])
    rest = universe.cells - _inside()
    universe.cells = (rest - within(rest, to)) | turned
    universe.selection = to


def _body(cells: Pattern) -> str:
    """RLE with no header, whose first row and column are 0 even if those are empty."""
    left, top, *_ = cells.bounds or (0, 0)
    runs = "".join(line for line in cells.rle().splitlines() if line[0] not in "#x")
    margin = f"{left}{'b' if cells.states == 2 else '.'}" if left else ""
    return (f"{top}$" if top else "") + margin + runs.replace("$", "$" + margin) + "\n"


def _clip() -> tuple[Pattern, int, int]:
    """The clipboard's cells from (0, 0) on, and their size, with any margin that it states."""
    if not state.clipboard.strip():
        raise GollyError("the clipboard is empty")
    text = re.sub(r"(?m)^#.*", "", state.clipboard).strip()
    rle = re.match(r"(?:x *= *(\d+), *y *= *(\d+).*)?([\s\d$.bop-yA-X]*!)", text)
    # In plaintext, a "!" that starts a line begins a comment.
    if not rle or re.match(r"([.O\s]*\n)?!", text):
        cells = Pattern(state.clipboard)
        x, y, width, height = cells.bounds or (0, 0, 0, 0)
        # Only plaintext draws its margins.
        if text[0] in "!.O*" and not state.clipboard.startswith("#Life"):
            return cells, x + width, y + height
        return cells.shift(-x, -y), width, height
    cells = loose_rle(rle[3]) if re.search("[.A-X]", rle[3]) else Pattern(f"x = 0, y = 0\n{rle[3]}")
    x, y, width, height = cells.bounds or (0, 0, 0, 0)
    return cells, max(int(rle[1] or 0), x + width), max(int(rle[2] or 0), y + height)
