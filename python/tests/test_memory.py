"""Iterables in and lists out, against the memory limit, the system's limit and Ctrl-C."""

import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

PRELUDE = """
import os, random, resource, signal
from itertools import chain, count, islice, repeat
import numpy as np
import hashlife as hl

def megabytes(key):
    line = next(line for line in open("/proc/self/status") if line.startswith(key))
    return int(line.split()[1]) >> 10

def limit_address_space(more):
    resource.setrlimit(resource.RLIMIT_AS, ((megabytes("VmSize") + more) << 20,) * 2)

def scattered(bits):
    draw = random.Random(1).getrandbits
    return ((draw(bits), draw(bits)) for _ in count())

def dots(side):
    row = hl.Pattern.from_cells((x, 0) for x in range(side))
    return row.kronecker(row.transform("swap_xy"), (1, 1)).kronecker(hl.Pattern("o!"), (3, 3))

def many_patterns():
    with open("many.rle", "w") as file:
        file.writelines(repeat("x = 1, y = 1\\no!\\n", 10**6))
    return "many.rle"

def noise():
    '''A view of 10**9 cells in 11 MB, of which few parts are alike.'''
    line = np.random.default_rng(1).integers(25, size=11 * 10**6, dtype="uint8")
    line //= 24
    return np.lib.stride_tricks.as_strided(line, (10**3, 10**6), (9973, 1))

hl.configure(threads=1)
"""

# Each would take more memory than any test allows.
TOO_LARGE = [
    "hl.Pattern.from_cells(scattered(20))",
    "hl.Pattern.from_cells(scattered(5000))",
    "hl.Pattern.from_numpy(noise(), '/2/256')",
    "dots(3000).components()",
    "dots(4000).text('life106')",
    "dots(30000).to_numpy()",
    "hl.load('blinker').populations(10**7)",
    "hl.load('blinker').save('blinker.rle', comments=['x' * 10**6] * 10**4)",
    "hl.configure(rule_dirs=['x' * 10**6] * 10**4)",
    "hl.load_all(many_patterns())",
]


def run(script, folder):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def within_20_mib(call, folder):
    """What a call gives, after checking its peak against the margin that the manual allows."""
    script = f"""
        hl.configure(memory=20 << 20)
        # So that a failure of this test spares the machine.
        limit_address_space(1000)
        before = megabytes("VmRSS")
        try:
            print({call})
        except (MemoryError, ValueError) as error:
            print(type(error).__name__, error)
        assert megabytes("VmHWM") - before < 20 + 2 + 32, megabytes("VmHWM") - before
    """
    return run(script, folder)


@pytest.mark.parametrize("call", TOO_LARGE)
def test_what_passes_the_limit_is_refused_within_it(call, tmp_path):
    outcome = within_20_mib(call, tmp_path)
    assert outcome.startswith("MemoryError") and "memory limit of 20.0 MiB" in outcome


@pytest.mark.parametrize(
    ("call", "outcome"),
    [
        ("hl.Pattern.from_cells(zip(range(10**7), range(10**7))).population", "10000000"),
        ("hl.Pattern.from_numpy(np.broadcast_to(1.0, (4000, 4000))).population", "16000000"),
        ("hl.Pattern.from_cells([count()])", "ValueError a cell is (x, y) or (x, y, state)"),
    ],
)
def test_only_the_pattern_must_fit_and_not_its_source(call, outcome, tmp_path):
    assert within_20_mib(call, tmp_path) == outcome


@pytest.mark.parametrize("call", TOO_LARGE)
def test_memory_that_the_system_refuses_is_an_error(call, tmp_path):
    script = f"""
        hl.configure(memory=1 << 40)
        acorn = hl.load("acorn")
        limit_address_space(120)
        try:
            {call}
        except MemoryError:
            print("refused", hl.load("acorn") == acorn, acorn.advance(5206).population)
    """
    assert run(script, tmp_path) == "refused True 633"


def test_ctrl_c_stops_an_iterable_that_runs_no_python_code(tmp_path):
    script = """
        import ctypes
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Unlike `os.kill`, this leaves the signal for the caller to notice.
        interrupt = map(ctypes.CDLL(None).kill, [os.getpid()], [int(signal.SIGINT)])
        xs = iter(range(10**7))
        try:
            hl.Pattern.from_cells(zip(xs, chain(interrupt, count())))
        except KeyboardInterrupt:
            print(next(xs, 10**7) < 10**5)
    """
    assert run(script, tmp_path) == "True"


def test_threads_that_advance_small_patterns_take_little_memory(tmp_path):
    script = """
        from concurrent.futures import ThreadPoolExecutor
        from threading import Barrier
        glider, all_there = hl.load("glider"), Barrier(32)
        def work(_):
            glider.advance(4)
            all_there.wait()
        before = megabytes("VmRSS")
        # An allocator may treat large blocks otherwise once some have been freed.
        for _ in range(4):
            with ThreadPoolExecutor(32) as threads:
                list(threads.map(work, range(32)))
        print(megabytes("VmHWM") - before)
    """
    assert int(run(script, tmp_path)) < 32
