"""What a script works on: layers, each with a universe and a view, and the clipboard."""

from dataclasses import dataclass, field

from hashlife.golly._universe import GollyError, Universe

__all__ = ["GollyError", "Layer", "State", "state"]


@dataclass
class Layer:
    """A view of a universe. A layer and its clones share the same universe."""

    universe: Universe = field(default_factory=Universe)
    name: str = "untitled"
    middle: tuple[int, int] = (0, 0)
    # A cell takes 2**magnification pixels.
    magnification: int = 5
    cursor: str = "Draw"


@dataclass
class State:
    layers: list[Layer] = field(default_factory=lambda: [Layer()])
    index: int = 0
    clipboard: str = ""
    # For each rule that came inside a pattern, the RLE of an empty one that carries it.
    own_rules: dict[str, str] = field(default_factory=dict)
    view_size: tuple[int, int] = (1024, 768)

    @property
    def layer(self) -> Layer:
        return self.layers[self.index]

    @property
    def universe(self) -> Universe:
        return self.layers[self.index].universe


state = State()
