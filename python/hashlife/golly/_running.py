"""Generations, steps and rules."""

import re
from typing import NamedTuple

from hashlife import Pattern
from hashlife.golly._state import state
from hashlife.golly._universe import GollyError, capped, on_grid, within

__all__ = [
    "advance",
    "empty",
    "getalgo",
    "getbase",
    "getgen",
    "getheight",
    "getpop",
    "getrule",
    "getstep",
    "getwidth",
    "numalgos",
    "numstates",
    "reset",
    "run",
    "setalgo",
    "setbase",
    "setgen",
    "setrule",
    "setstep",
    "step",
]


class _Algorithm(NamedTuple):
    """One of Golly's algorithms. Scripts can see and choose them, but all run on our engine."""

    # A regular expression for the names of the rules that it runs.
    rules: str
    default_rule: str
    # The default base of the step.
    base: int
    most_states: int = 256


_LIFE_LIKE = r"(B\d.*/S|B/S|MAP|W\d+$).*"
_ALGORITHMS = {
    "QuickLife": _Algorithm(_LIFE_LIKE, "B3/S23", 10, most_states=2),
    "HashLife": _Algorithm(_LIFE_LIKE, "B3/S23", 8, most_states=2),
    "Generations": _Algorithm(r".*/\d+[HV]?", "12/34/3", 8),
    "Larger than Life": _Algorithm(r"R\d+,.*", "R1,C0,M0,S2..3,B3..3,NM", 10),
    "JvN": _Algorithm(r"JvN29|Nobili32|Hutton32", "JvN29", 8),
    "Super": _Algorithm(r".*(History|Super|Investigator)", "LifeSuper", 8),
    "RuleLoader": _Algorithm(r"B3/S23|[^/,]*", "B3/S23", 8),
}


def run(generations: int) -> None:
    universe = state.universe
    if generations > 0 and universe.cells:
        if universe.start is None:
            universe.start = universe.cells
        universe.cells = universe.cells.advance(generations)


def step() -> None:
    run(state.universe.base ** max(state.universe.exponent, 0))


def advance(where: int, generations: int) -> None:
    """Runs the inside of the selection (0) or the outside (1) alone. Cells that cross over die."""
    universe = state.universe
    rect = universe.selected()
    inside = within(universe.cells, rect)
    still, moving = (
        (inside, universe.cells - inside) if where else (universe.cells - inside, inside)
    )
    for _ in range(generations):
        moving = moving.advance(1)
        moving = moving - within(moving, rect) if where else within(moving, rect)
    universe.cells = still | moving


def reset() -> None:
    universe = state.universe
    if universe.start is not None:
        universe.adopt(universe.start)
        universe.start = None


def setstep(exponent: int) -> None:
    state.universe.exponent = exponent


def getstep() -> int:
    return state.universe.exponent


def setbase(base: int) -> None:
    state.universe.base = min(max(base, 2), 2_000_000_000)


def getbase() -> int:
    return state.universe.base


def setgen(text: str) -> None:
    universe = state.universe
    relative = universe.cells.generation if text.lstrip().startswith(("+", "-")) else 0
    generation = max(relative + number(text), 0)
    universe.cells = universe.cells.with_generation(generation)
    if universe.start is not None and generation <= universe.start.generation:
        universe.start = None


def getgen(separator: str = "") -> str:
    return digits(state.universe.cells.generation, separator)


def getpop(separator: str = "") -> str:
    return digits(state.universe.cells.population, separator)


def empty() -> bool:
    return not state.universe.cells


def numstates() -> int:
    return state.universe.states


def getwidth() -> int:
    return state.universe.width


def getheight() -> int:
    return state.universe.height


def getrule() -> str:
    return state.universe.rule


def setrule(name: str) -> None:
    """States that the rule lacks become its highest, and cells outside its grid are dropped."""
    universe = state.universe
    name = name or "B3/S23"
    own = state.own_rules.get(name.partition(":")[0])
    new = (
        Pattern(re.sub(r"rule = \S+", f"rule = {name}", own, count=1))
        if own
        else Pattern(rule=name)
    )
    cells = on_grid(capped(universe.cells, new.states), new.rule)
    universe.adopt(new.with_generation(universe.cells.generation) | cells)
    if universe.selection:
        universe.selection = universe.part_on_grid(universe.selection)
    universe.colors = {}
    suit_algorithm()


def numalgos() -> int:
    return len(_ALGORITHMS)


def getalgo(index: int | None = None) -> str:
    if index is not None and not 0 <= index < numalgos():
        raise GollyError(f"there is no algorithm {index}")
    return state.universe.algorithm if index is None else list(_ALGORITHMS)[index]


def setalgo(name: str) -> None:
    """If it cannot run the present rule, that is changed too."""
    known = next((it for it in _ALGORITHMS if it.lower() == name.lower()), None)
    if known is None:
        raise GollyError(f"there is no algorithm {name!r}")
    if known != state.universe.algorithm:
        state.universe.algorithm = known
        if not _can_run(known):
            setrule(_ALGORITHMS[known].default_rule)
        restart_steps()


def suit_algorithm() -> None:
    """Changes to the first algorithm that has the rule, if the present one has not."""
    if not _can_run(state.universe.algorithm):
        state.universe.algorithm = next(filter(_can_run, _ALGORITHMS), "RuleLoader")
        restart_steps()


def restart_steps() -> None:
    state.universe.base = _ALGORITHMS[state.universe.algorithm].base
    state.universe.exponent = 0


def number(text: str) -> int:
    """Commas and other marks between the digits are passed over."""
    if re.search("[A-Za-z]", text):
        raise GollyError(f"{text!r} is not a number")
    return int(re.sub(r"\D", "", text) or 0) * (-1 if text.lstrip().startswith("-") else 1)


def digits(count: int, separator: str) -> str:
    return f"{count:,}".replace(",", separator[:1].strip("\0"))


def _can_run(algorithm: str) -> bool:
    rule = state.universe.rule.partition(":")[0]
    known = _ALGORITHMS[algorithm]
    return numstates() <= known.most_states and re.fullmatch(known.rules, rule) is not None
