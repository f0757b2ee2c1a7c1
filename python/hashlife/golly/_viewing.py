"""The view, colours and options. They are remembered and given back, and nothing is drawn."""

from collections.abc import Sequence

from hashlife.golly._running import digits, number
from hashlife.golly._state import state
from hashlife.golly._universe import GollyError, Rect

__all__ = [
    "autoupdate",
    "check",
    "doevent",
    "dokey",
    "fit",
    "fitsel",
    "getcolor",
    "getcolors",
    "getcursor",
    "getkey",
    "getmag",
    "getoption",
    "getpos",
    "getview",
    "setcolor",
    "setcolors",
    "setcursor",
    "setmag",
    "setoption",
    "setpos",
    "setview",
    "update",
    "visrect",
]

# The greatest magnification, as in Golly: 32 pixels a cell.
_CLOSEST = 5
_CURSORS = ("Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out")
# The options that start as 0, and those that start as 1.
_OFF = """autofit fullscreen hashing hyperspeed showallstates showexact showhashinfo showicons
    showlayerbar showoverlay showpatterns showscripts showtimeline smartscale stacklayers swapcolors
    syncviews tilelayers"""
_ON = """drawingstate restoreview savexrle showboldlines showcellborders showeditbar showfiles
    showgrid showpopulation showprogress showscrollbars showstatusbar showtoolbar switchlayers
    synccursors"""
_options = {
    **dict.fromkeys(_OFF.split(), 0),
    **dict.fromkeys(_ON.split(), 1),
    **{"boldspacing": 10, "maxdelay": 2000, "mindelay": 250, "opacity": 80, "showbuttons": 2},
}
_colors = {"border": (128, 128, 128), "paste": (255, 0, 0), "select": (75, 175, 0)}


def update() -> None:
    """With no window, there is nothing to bring up to date."""


def autoupdate(_: bool) -> None:
    """As `update`."""


def check(_: bool) -> None:
    """With no window, there are no events to put off."""


def doevent(event: str) -> None:
    """Scripts call it with no event so that they can be stopped, which Ctrl-C does at any time."""
    if event:
        raise GollyError("hashlife does not have Golly's doevent(), but for the empty event")


dokey = doevent


def getkey() -> str:
    """No key is ever pressed. Scripts call `dokey(getkey())` so that they can be stopped."""
    return ""


def setpos(x: str, y: str) -> None:
    state.layer.middle = number(x), number(y)


def getpos(separator: str = "") -> tuple[str, str]:
    x, y = state.layer.middle
    return digits(x, separator), digits(y, separator)


def setmag(magnification: int) -> None:
    state.layer.magnification = min(magnification, _CLOSEST)


def getmag() -> int:
    return state.layer.magnification


def setview(width: int, height: int) -> None:
    state.view_size = max(width, 1), max(height, 1)


def getview(_: int = -1) -> tuple[int, int]:
    return state.view_size


def fit() -> None:
    _fit(state.universe.cells.bounds or (0, 0, 1, 1))


def fitsel() -> None:
    _fit(state.universe.selected())


def visrect(rect: Sequence[int]) -> bool:
    x, y, width, height = state.universe.rect(rect)
    spans = zip((x, y), (width, height), state.layer.middle, _cells_in_view(), strict=True)
    return all(0 <= first - mid + seen // 2 <= seen - size for first, size, mid, seen in spans)


def setcursor(name: str) -> str:
    if name not in _CURSORS:
        raise GollyError(f"the cursor is one of {', '.join(_CURSORS)}: not {name!r}")
    old, state.layer.cursor = state.layer.cursor, name
    return old


def getcursor() -> str:
    return state.layer.cursor


def getoption(name: str) -> int:
    if name not in _options:
        raise GollyError(f"there is no option {name!r}")
    return _options[name]


def setoption(name: str, value: int) -> int:
    old, _options[name] = getoption(name), int(value)
    return old


def getcolor(name: str) -> tuple[int, int, int]:
    """Any other name is an algorithm's, for the status bar."""
    return _colors.get(name, (255, 255, 255))


def setcolor(name: str, red: int, green: int, blue: int) -> tuple[int, int, int]:
    old, _colors[name] = getcolor(name), (red, green, blue)
    return old


def getcolors(which: int = -1) -> list[int]:
    universe = state.universe
    if not -1 <= which < universe.states:
        raise GollyError(f"{universe.rule} has no state {which}")
    colors = []
    for it in range(universe.states) if which == -1 else [which]:
        usual = universe.cells._color(it) or ((255, 255, 255) if it else (48, 48, 48))
        colors += [it, *universe.colors.get(it, usual)]
    return colors


def setcolors(numbers: Sequence[int]) -> None:
    """Takes the two ends of a gradient, or groups of a state and its colour. [] resets them."""
    colors = state.universe.colors
    live = range(1, state.universe.states)
    if not numbers:
        colors.clear()
    elif len(numbers) == 6:
        for it in live:
            share = (it - 1) / max(len(live) - 1, 1)
            ends = zip(numbers[:3], numbers[3:], strict=True)
            red, green, blue = (round(first + share * (last - first)) for first, last in ends)
            colors[it] = red, green, blue
    elif len(numbers) % 4 == 0:
        for at in range(0, len(numbers), 4):
            which, red, green, blue = numbers[at : at + 4]
            colors.update(dict.fromkeys(live if which == -1 else [which], (red, green, blue)))
    else:
        raise GollyError("a list of colours has 6 numbers, or a multiple of 4")


def _cells_in_view() -> list[int]:
    closer = state.layer.magnification
    return [side >> closer if closer > 0 else side << -closer for side in state.view_size]


def _fit(rect: Rect) -> None:
    x, y, width, height = rect
    state.layer.middle = x + width // 2, y + height // 2
    state.layer.magnification = _CLOSEST
    while not visrect(rect):
        state.layer.magnification -= 1
