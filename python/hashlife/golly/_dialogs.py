"""Messages and prompts."""

import sys
from pathlib import Path
from typing import NoReturn

from hashlife.golly._universe import GollyError

__all__ = [
    "error",
    "exit",
    "getstring",
    "note",
    "opendialog",
    "query",
    "savedialog",
    "show",
    "warn",
]


class User:
    """Shows messages and asks questions on the standard streams. `_viewer` has a subclass."""

    def show(self, message: str, is_error: bool) -> None:
        """A line for the status bar."""
        print(message, file=sys.stderr if is_error else sys.stdout, flush=True)

    def report(self, message: str, is_error: bool) -> None:
        """A message that is meant to be read before the next."""
        self.show(message, is_error)

    def confirm(self, warning: str) -> None:
        """A warning at which the script can be stopped."""
        self.report(warning, is_error=True)

    def ask(self, prompt: str, initial: str) -> str:
        print(f"{prompt} [{initial}]", file=sys.stderr, flush=True)
        # Taking the default here would never end a script that asks until it likes the answer.
        if not (line := sys.stdin.readline()):
            sys.exit("error: standard input has ended, with no line for this prompt")
        return line.rstrip("\r\n") or initial


user = User()
# A script runs in its own folder, but its user names files from this one.
users_folder = Path.cwd()


def show(message: str) -> None:
    if message.strip():
        user.show(message, is_error=False)


def error(message: str) -> None:
    if message.strip():
        user.show(message, is_error=True)


def note(message: str, _can_cancel: bool = True) -> None:
    user.report(message, is_error=False)


def warn(message: str, can_cancel: bool = True) -> None:
    if can_cancel:
        user.confirm(message)
    else:
        user.report(message, is_error=True)


def exit(message: str = "") -> NoReturn:
    """As in Golly, a message is shown as an error."""
    sys.exit(message or None)


def getstring(prompt: str, initial: str = "", _title: str = "") -> str:
    return user.ask(prompt, initial)


def query(
    question: str, message: str, yes: str = "Yes", no: str = "No", cancel: str = "Cancel"
) -> str:
    labels = {label.lower(): label for label in (yes, no, cancel) if label}
    choices = ", ".join(labels.values())
    answer = getstring(f"{question}\n{message} ({choices})", yes)
    if answer.lower() not in labels:
        raise GollyError(f"the answer is one of {choices}: not {answer!r}")
    return labels[answer.lower()]


def opendialog(
    title: str = "Choose a file", _types: str = "", folder: str = "", name: str = "", *_: bool
) -> str:
    """Returns "", as for a cancelled dialog, if there is no answer and no default."""
    answer = getstring(title, name and str(Path(folder, name)))
    return answer and str(users_folder / answer)


def savedialog(
    title: str = "Save as",
    types: str = "",
    folder: str = "",
    name: str = "",
    replaces: bool = False,
) -> str:
    path = opendialog(title, types, folder, name)
    if path and not replaces and Path(path).exists():
        return path if query(f"{path} exists.", "Replace it?", "No", "Yes", "") == "Yes" else ""
    return path
