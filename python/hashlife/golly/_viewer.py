"""Runs a script for the viewer. `viewer/src/scripts.rs` is the other side."""

import _thread
import io
import json
import os
import queue
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import hashlife
from hashlife.golly import _dialogs, _files, _script, _viewing
from hashlife.golly._state import state

# A script that reports in a loop is shown only every so many seconds.
_STATUS_INTERVAL = 0.05
# The seconds that a script has to end in, once its viewer has gone.
_GRACE_SECONDS = 5


class _Viewer(_dialogs.User):
    """The viewer's process, which is spoken to in lines of JSON on standard input and output."""

    def __init__(self) -> None:
        # What a script or its own children print or read must not get among the messages.
        self._out = os.fdopen(os.dup(1), "w")
        self._in = os.fdopen(os.dup(0), encoding="utf-8")
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._status: dict[str, object] | None = None
        self._sending = threading.RLock()
        self._received: queue.SimpleQueue[str] = queue.SimpleQueue()
        self.is_running = True
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if sys.platform != "win32":
            os.setpgid(0, 0)
        for work in (self._keep_showing, self._keep_listening):
            threading.Thread(target=work, daemon=True).start()

    def send(self, kind: str, **fields: object) -> None:
        with self._sending:
            self._pass_status()
            print(json.dumps({"kind": kind, **fields}), file=self._out, flush=True)

    def receive(self) -> Any:  # noqa: ANN401 - it is JSON
        return json.loads(self._received.get())

    def show(self, message: str, is_error: bool) -> None:
        with self._sending:
            self._status = {"text": message, "is_error": is_error}

    def report(self, message: str, is_error: bool) -> None:
        self.send("report", text=message, waits=True)
        self.receive()

    def confirm(self, warning: str) -> None:
        self.ask(f"{warning} (OK goes on, and Cancel stops the script.)", "")

    def ask(self, prompt: str, initial: str) -> str:
        self.send("ask", prompt=prompt, initial=initial)
        return str(self.receive())

    def _pass_status(self) -> None:
        with self._sending:
            status, self._status = self._status, None
            if status:
                self.send("show", **status)

    def _keep_showing(self) -> None:
        while self.is_running:
            time.sleep(_STATUS_INTERVAL)
            with suppress(OSError):
                self._pass_status()

    def _keep_listening(self) -> None:
        """The end of the input stops the script and its children, as Ctrl-C would."""
        for line in self._in:
            self._received.put(line)
        if self.is_running and sys.platform != "win32":
            os.killpg(0, signal.SIGINT)
        elif self.is_running:
            _thread.interrupt_main()
        # The viewer kills a script that ignores the signal. This is for when the viewer has gone.
        time.sleep(_GRACE_SECONDS)
        os._exit(1)


def _begin(job: dict[str, Any]) -> None:
    hashlife.configure(rule_dirs=job["rule_dirs"])
    _files.open_pattern(job["pattern"])
    layer = state.layer
    universe = state.universe
    step = int(job["step"])
    layer.name = job["name"]
    universe.path = ""
    state.clipboard = job["clipboard"]
    layer.middle = int(job["middle"][0]), int(job["middle"][1])
    layer.magnification = job["magnification"]
    if job["selection"]:
        x, y, width, height = map(int, job["selection"])
        universe.selection = x, y, width, height
    if step > 1:
        is_power = step & (step - 1) == 0
        universe.base, universe.exponent = (2, step.bit_length() - 1) if is_power else (step, 1)
    universe.start = job["start"] and hashlife.load(job["start"])
    universe.is_new = False
    _viewing.setoption("drawingstate", job["pen"])


def _run(script: Path, viewer: _Viewer) -> str | None:
    """Returns the message of a script that fails, "" if it is stopped, and otherwise None."""
    try:
        _script.run(script, script.read_bytes())
    except SystemExit as end:
        if isinstance(end.code, str):
            viewer.show(end.code, is_error=True)
        elif end.code:
            return f"The script ended with status {end.code}."
    except KeyboardInterrupt:
        return ""
    except Exception as error:
        return _script.traceback_of(error)
    return None


def main() -> None:
    viewer = _Viewer()
    viewer.send("started")
    job = viewer.receive()
    scratch = Path.cwd()
    _dialogs.user = viewer
    _dialogs.users_folder = Path(job["folder"] or scratch)
    printed = sys.stdout = sys.stderr = io.StringIO()
    _begin(job)
    given = state.universe
    failure = _run(Path(job["script"]), viewer)
    viewer.is_running = False
    if text := (printed.getvalue()[-100_000:] + (failure or "")).strip():
        viewer.send("report", text=text, waits=False)
    if failure is not None:
        viewer.send("failed")
        return
    # Each universe gets one tab, however many clones show it. The one that the viewer gave comes
    # first, to go back into the tab that it came from.
    layers = list({id(it.universe): it for it in reversed(state.layers)}.values())[::-1]
    layers.sort(key=lambda layer: layer.universe is not given)
    files = [str(scratch / f"{index}.mc") for index in range(len(layers))]
    for layer, file in zip(layers, files, strict=True):
        layer.universe.cells.save(file)
    first = layers[0]
    universe = first.universe
    viewer.send(
        "done",
        is_new=universe.is_new or universe is not given,
        selection=universe.selection and [str(side) for side in universe.selection],
        middle=[str(coordinate) for coordinate in first.middle],
        magnification=first.magnification,
        step=str(universe.base ** max(universe.exponent, 0)),
        clipboard=state.clipboard,
        layers=[[layer.name, file] for layer, file in zip(layers, files, strict=True)],
    )


if __name__ == "__main__":
    main()
