"""Lists every collision of two gliders, and what it leaves."""

from collections.abc import Iterator
from itertools import product

import hashlife as hl

GLIDER = hl.Pattern("bo$2bo$3o!")  # It flies south-east.
ORIENTATIONS = "identity rot90 rot180 rot270 flip_x flip_y swap_xy swap_xy_flip".split()


def approaches() -> Iterator[tuple[str, hl.Pattern]]:
    """A second glider that comes near the first: head on or from the side, on any lane."""
    for phase, dx, dy in product(range(4), range(12, 28), range(-14, 15)):
        yield "head on", GLIDER[phase].transform("rot180").shift(dx + dy, dx)
        yield "90 degrees", GLIDER[phase].transform("flip_x").shift(dx, dy)


def last_moment_apart(first: hl.Pattern, second: hl.Pattern) -> hl.Pattern | None:
    """The two just before one first disturbs the other, if that ever happens."""
    if (first | second)[128] == first[128] | second[128] or first & second:
        return None
    while (first | second)[1] == first[1] | second[1]:
        first, second = first[1], second[1]
    # What starts out disturbed may be no collision of gliders that came from afar.
    return first | second if first.generation > 4 else None


def shapes(pattern: hl.Pattern) -> frozenset[hl.Pattern]:
    """The same for all turned, flipped and moved copies."""
    turned = (pattern.transform(name) for name in ORIENTATIONS)
    return frozenset(p.shift(-p.bounds[0], -p.bounds[1]) for p in turned if p.bounds)


def main() -> None:
    found = {}
    for angle, other in approaches():
        if pair := last_moment_apart(GLIDER, other):
            found[shapes(pair)] = angle, pair.with_generation(0)
    for angle, pair in found.values():
        end = pair.identify()
        objects = [f"{count} {end.names.get(code, code)}" for code, count in end.census.items()]
        print(f"{angle:10}  {end.since:4} generations  {', '.join(objects) or 'nothing'}")
    print(len(found), "collisions")


if __name__ == "__main__":
    main()
