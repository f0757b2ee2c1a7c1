"""New, opened and saved patterns, and folders."""

import os as system
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import hashlife
from hashlife.golly import _lists, _running, _viewing
from hashlife.golly._state import state
from hashlife.golly._universe import GollyError, loosened

__all__ = [
    "appdir",
    "datadir",
    "getdir",
    "getinfo",
    "getpath",
    "load",
    "new",
    "open",
    "os",
    "save",
    "setdir",
    "store",
]

_chosen_folders: dict[str, Path] = {}


def new(title: str) -> None:
    universe = state.universe
    _begin(universe.empty().with_generation(0), title or state.layer.name)
    universe.path = ""
    universe.opened = hashlife.Pattern()


def open(path: str, _remember: bool = False) -> None:
    if Path(path).suffix.lower() in (".py", ".lua", ".htm", ".html"):
        raise GollyError(f"hashlife's open() takes only patterns, and not {path}")
    open_pattern(str(Path(path).absolute()))


def open_pattern(source: str) -> None:
    """A file, or a built-in pattern."""
    cells = hashlife.load(source)
    universe = state.universe
    if ".mc" in Path(source).suffixes and universe.algorithm == "QuickLife":
        universe.algorithm = "HashLife"
    _begin(cells, Path(source).name)
    universe.path = str(Path(source).absolute()) if Path(source).exists() else ""
    universe.opened = cells
    blank = universe.empty().with_generation(0).rle()
    if "@RULE" in blank:
        state.own_rules[cells.rule.partition(":")[0]] = blank


def save(path: str, format: str, _remember: bool = False) -> None:
    """As in Golly, `format` decides the format whatever the file's extension is."""
    plain = format.lower().removesuffix(".gz")
    if plain not in ("rle", "mc"):
        raise GollyError(f"the format is rle, rle.gz, mc or mc.gz: not {format!r}")
    # `Pattern.save` compresses only by the extension, so the file is written under another name.
    with tempfile.TemporaryDirectory(dir=Path(path).resolve().parent) as folder:
        written = Path(folder, f"saved.{format.lower()}")
        state.universe.with_notes().save(written)
        written.replace(Path(path).resolve())
    state.universe.path = str(Path(path).absolute())
    state.layer.name = Path(path).name


def load(path: str) -> list[int]:
    cells = hashlife.load(Path(path).absolute())
    x, y, *_ = cells.bounds or (0, 0)
    return _lists.listed(loosened(cells).shift(-x, -y), cells.states)


def store(cell_list: Sequence[int], path: str, _description: str | None = None) -> None:
    _lists.pattern_of(cell_list).save(path, "rle")


def getinfo() -> str:
    opened = state.universe.opened
    notes = [("N", opened.name), ("O", opened.author), *(("C", it) for it in opened.comments)]
    return "".join(f"#{mark} {text}\n" for mark, text in notes if text is not None)


def getpath() -> str:
    return state.universe.path


def os() -> str:
    return {"win32": "Windows", "darwin": "Mac"}.get(sys.platform, "Linux")


def getdir(name: str) -> str:
    if name == "app":
        return system.path.join(_golly_folder(), "")
    if name == "temp":
        return system.path.join(_scratch().name, "")
    below = {"data": "", "rules": "rules", "files": "patterns", "download": "downloads"}.get(name)
    if below is None:
        raise GollyError(f"there is no folder {name!r}")
    folder = _chosen_folders.get(name, _data_folder() / below)
    folder.mkdir(parents=True, exist_ok=True)
    return system.path.join(folder, "")


def appdir() -> str:
    return getdir("app")


def datadir() -> str:
    return getdir("data")


def setdir(name: str, path: str) -> None:
    if name not in ("rules", "files", "download") or not Path(path).is_dir():
        raise GollyError(f"the folder {name!r} cannot be set to {path}")
    _chosen_folders[name] = Path(path).absolute()
    if name == "rules":
        hashlife.configure(rule_dirs=[_chosen_folders[name]])


def _begin(cells: hashlife.Pattern, name: str) -> None:
    universe = state.universe
    universe.adopt(cells)
    universe.selection = None
    universe.start = None
    universe.colors = {}
    universe.is_new = True
    state.layer.name = name
    _running.suit_algorithm()
    _running.restart_steps()
    _viewing.fit()


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """It is removed when the process ends."""
    return tempfile.TemporaryDirectory(prefix="hashlife-")


def _data_folder() -> Path:
    """The user's data folder, whose `rules` the engine searches: see docs/rules.md."""
    named = {"Windows": "APPDATA", "Linux": "XDG_DATA_HOME"}.get(os(), "")
    usual = "Library/Application Support" if os() == "Mac" else ".local/share"
    return Path(system.environ.get(named) or Path.home() / usual, "hashlife")


def _golly_folder() -> Path:
    """The folder that holds Golly's patterns: above the script, or else where Debian puts it."""
    script = Path(sys.argv[0])
    folders = [*script.parents, Path("/usr/share/golly")]
    return next((it for it in folders if (it / "Patterns").is_dir()), script.parent)
