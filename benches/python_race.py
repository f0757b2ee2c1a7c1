"""Races the Python package against python-lifelib, in one process. Install both, and run this.

Each job runs on inputs that neither library has seen, several times in turn. The table has each
library's best rate by the processor's time, on one thread. Their answers must agree.
"""

import argparse
import random
import time
from collections.abc import Callable
from typing import Any

import hashlife as hl
import lifelib

GLIDER = "bo$2bo$3o!"
HALO = "3o$3o$3o!"
# A job makes its inputs with a library's pattern class, and returns the work that is timed.
Make = Callable[[str], Any]
Work = Callable[[], list[Any]]


def soup(make: Make, rng: random.Random, side: int) -> Any:  # noqa: ANN401
    rows = ("".join(rng.choices("bo", k=side)) for _ in range(side))
    return make("$".join(rows) + "!")


def ash(make: Make, rng: random.Random, side: int, count: int) -> list[Any]:
    return [soup(make, rng, side).advance(2048) for _ in range(count)]


def collisions(make: Make, rng: random.Random) -> Work:
    """A glider flies into a small random target: shift, unite, advance 256, population."""
    glider, targets = make(GLIDER), [soup(make, rng, 4) for _ in range(20)]
    places = [(x - 16, y - 16) for x in range(10) for y in range(10)]
    return lambda: [
        (target | glider.shift(x, y)).advance(256).population
        for target in targets
        for x, y in places
    ]


def match(make: Make, rng: random.Random) -> Work:
    """Finds the lone beehives in the ash of a soup."""
    beehive, fields = make("b2o$o2bo$b2o!"), ash(make, rng, 128, 20)
    halo = 1 if make is hl.Pattern else HALO
    return lambda: [field.match(beehive, halo=halo).population for field in fields]


def components(make: Make, rng: random.Random) -> Work:
    fields = ash(make, rng, 64, 10)
    return lambda: [len(field.components()) for field in fields]


def apgcode(make: Make, rng: random.Random) -> Work:
    """Names the objects in the ash of some soups."""
    parts = [p for field in ash(hl.Pattern, rng, 64, 10) for p in field.components(halo=2)]
    texts = [p.rle().splitlines() for p in parts if p.apgcode(30)]
    objects = [make("".join(line for line in text if line[0] not in "#x")) for text in texts]
    if make is hl.Pattern:
        return lambda: [item.apgcode() for item in objects]
    return lambda: [item.apgcode for item in objects]


def timed(work: Work) -> tuple[list[Any], float]:
    start = time.process_time()
    answers = work()
    return answers, len(answers) / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats

    hl.configure(threads=1)
    tree = lifelib.load_rules("b3s23").lifetree(memory=1000, n_layers=1)
    print("| Calls a second | hashlife | lifelib | Ratio |\n|---|--:|--:|--:|")
    for job in (collisions, match, components, apgcode):
        ours = theirs = 0.0
        for seed in range(repeats):
            name = f"{job.__name__} {seed}"
            answers, our_rate = timed(job(hl.Pattern, random.Random(name)))
            expected, their_rate = timed(job(tree.pattern, random.Random(name)))
            if answers != expected:
                raise SystemExit(f"the answers of {job.__name__} differ for seed {seed}")
            ours, theirs = max(ours, our_rate), max(theirs, their_rate)
        print(f"| {job.__name__} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |")


if __name__ == "__main__":
    main()
