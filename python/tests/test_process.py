"""Threads, forks, signals and the memory limit. Most cases get a process of their own."""

import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

import hashlife as hl
from hashlife import _core

# Seeds never settles, so nothing can jump over it.
PRELUDE = """
import os, signal, threading, hashlife as hl
hl.configure(memory=256 << 20)
endless = hl.Pattern.random(64, 64, rule="B2/S:T500,500")
"""
unix = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork and signals")


def run(script):
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_threads_get_the_answers_of_one():
    def work(seed):
        return hl.Pattern.random(24, 24, seed=seed).advance(300).components()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(24))) == [work(seed) for seed in range(24)]


@unix
@pytest.mark.parametrize("call", ["advance(10**15)", "identify(max_gens=2**50)"])
def test_ctrl_c_stops_a_long_call_while_another_thread_has_the_gil(call):
    script = f"""
        # A background job starts with the signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            endless.{call}
        except KeyboardInterrupt:
            print("stopped", endless.advance(1).generation)
    """
    assert run(script) == ["stopped", "1"]


@unix
def test_a_signal_that_raises_nothing_changes_nothing():
    script = """
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
        whole, parts = endless.advance(12_000), endless
        signal.setitimer(signal.ITIMER_REAL, 0)
        for _ in range(120):
            parts = parts.advance(100)
        print(whole == parts, whole.generation)
    """
    assert run(script) == ["True", "12000"]


@unix
def test_a_forked_child_works_while_the_parent_is_busy_in_the_same_rule():
    script = """
        expected = endless.advance(50).population
        threading.Thread(target=endless.advance, args=(10**15,), daemon=True).start()
        for _ in range(5):
            if (child := os.fork()) == 0:
                os._exit(endless.advance(50).population != expected)
            print(os.waitpid(child, 0)[1], flush=True)
        os._exit(0)
    """
    assert run(script) == ["0"] * 5


def test_the_memory_limit_is_one_for_all_patterns_and_can_be_raised():
    script = """
        hl.configure(memory=12 << 20)
        soups = []
        try:
            while len(soups) < 500:
                soups.append(hl.Pattern.random(2000, 2000, seed=len(soups)))
        except MemoryError:
            print(len(soups) > 3, hl.memory()[0] <= 12 << 20)
        hl.configure(memory=256 << 20)
        print(soups[3] == hl.Pattern.random(2000, 2000, seed=3), hl.memory()[1] == 256 << 20)
    """
    assert run(script) == ["True"] * 4


def test_the_package_has_no_hook_for_tests():
    assert not hasattr(_core, "_panic")
