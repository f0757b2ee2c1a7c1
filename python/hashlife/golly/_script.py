"""Makes the module `golly`, and runs a script with it."""

import os
import sys
import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from hashlife.golly import _dialogs, _editing, _files, _layers, _lists, _running, _viewing
from hashlife.golly._state import GollyError

# Golly's calls that are refused here.
# They need a mouse, a keyboard, a loudspeaker or Golly's own windows.
LACKING = ("getevent", "getxy", "help", "sound", "stderr")


def run(path: Path, source: bytes) -> None:
    """As in Golly, the script's folder is the current one, and is searched first for modules."""
    path = path.resolve()
    sys.modules["golly"] = _module()
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    # A population may have more digits than Python would turn into text.
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    os.chdir(path.parent)
    # Python clears a module when it ends, which closes the files that the script has left open.
    script = sys.modules["__main__"] = ModuleType("__main__")
    script.__file__ = str(path)
    exec(compile(source, path, "exec"), vars(script))


def traceback_of(error: Exception) -> str:
    """The text of a traceback, without the frames of this package."""
    report = traceback.TracebackException.from_exception(error)
    ours = Path(__file__).parent
    report.stack[:] = [it for it in report.stack if Path(it.filename).parent != ours]
    return "".join(report.format())


def _module() -> ModuleType:
    golly = ModuleType("golly")
    for part in (_dialogs, _editing, _files, _layers, _lists, _running, _viewing):
        for name in part.__all__:
            setattr(golly, name, _with_gollys_errors(getattr(part, name)))
    for name in LACKING:
        setattr(golly, name, _refusal(name))
    return golly


def _with_gollys_errors(call: Callable[..., object]) -> Callable[..., object]:
    @wraps(call)
    def wrapped(*arguments: object) -> object:
        try:
            return call(*arguments)
        except (OSError, ValueError) as error:
            raise GollyError(str(error)) from None

    return wrapped


def _refusal(name: str) -> Callable[..., NoReturn]:
    def refuse(*_: object) -> NoReturn:
        raise GollyError(f"hashlife does not have Golly's {name}()")

    return refuse
