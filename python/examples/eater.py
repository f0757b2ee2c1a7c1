"""Finds each way in which an eater stops the stream of Gosper's gun, and is left as it was."""

from itertools import product

import hashlife as hl

GUN = hl.load("gosper-gun")
EATER = hl.load("xs7_178c")
ORIENTATIONS = "identity rot90 rot180 rot270 flip_x flip_y swap_xy swap_xy_flip".split()
ROW = 30


def main() -> None:
    period = GUN.identify().period
    assert period is not None
    working = []
    for orientation, x in product(ORIENTATIONS, range(30, 60)):
        eater = EATER.transform(orientation).shift(x, ROW)
        later = (GUN | eater).advance(10 * period)
        # Back after one period means for ever: the stream no longer grows.
        if later.advance(period) == later and later.match(eater)[0, 0]:
            print(f"{orientation} at ({x}, {ROW}): {later.identify()}")
            working.append(GUN | eater)
    print(len(working), "places; the first is")
    print(working[0].rle())


if __name__ == "__main__":
    main()
