"""Tests that need the cargo feature `test-hooks`. pytest runs them only when given this file."""

import pytest

import hashlife as hl
from hashlife import _core


@pytest.mark.parametrize("long", [False, True])
def test_a_panic_is_an_ordinary_exception(long):
    with pytest.raises(RuntimeError, match="on purpose"):
        _core._panic(long)
    assert hl.load("glider").advance(4).population == 5
