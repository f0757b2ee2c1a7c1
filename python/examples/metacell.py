"""Builds a metacell pattern from an ON tile and an OFF tile, and checks it against the small one.

Life's own metacells are thousands of cells wide. In Fredkin's rule a cell becomes the parity of its
block of nine, and so any two tiles whose pitch is a power of two act as one cell, once in that many
generations. For the OTCA metapixel, load its two tiles and set PITCH to 2048 and PERIOD to 35328.
"""

from itertools import product

import hashlife as hl

RULE = "B1357/S02468"
PITCH = PERIOD = 64
ON = hl.load("pulsar", rule=RULE)
OFF = hl.load("beehive", rule=RULE).shift(5, 5)


def metafy(small: hl.Pattern, frame: hl.Pattern) -> hl.Pattern:
    """An ON tile for each live cell, and an OFF tile for each other cell of the frame."""
    return small.kronecker(ON, (PITCH, PITCH)) | (frame - small).kronecker(OFF, (PITCH, PITCH))


def square(reach: int) -> hl.Pattern:
    return hl.Pattern.from_cells(product(range(-reach, reach), repeat=2), RULE)


def main() -> None:
    small = hl.load("r-pentomino", rule=RULE)
    big = metafy(small, square(32))
    # The frame's edge is felt one metacell further in at each step, so only the middle is read.
    middle = slice(-16 * PITCH, 16 * PITCH)
    for _ in range(12):
        small, big = small.advance(1), big.advance(PERIOD)
        if big[middle, middle] != metafy(small, square(16)):
            raise SystemExit(f"they differ at generation {small.generation}")
        lit = big[middle, middle].match(ON, halo=1).population
        print(f"generation {big.generation}: {lit} metacells on, for {small.population} cells")
    print("they agree")


if __name__ == "__main__":
    main()
