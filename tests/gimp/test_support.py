# SPDX-License-Identifier: GPL-3.0-or-later
"""The fixtures themselves: other tests trust them to change no pixel and hide no error."""

import os

import numpy as np
import pytest

from support.session import TIMEOUT, Gimp, ScriptError
from support.xcf import Layer, Picture


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "f2", "f4", "f8"])
def test_pixels_return_unchanged(gimp, dtype):
    planes = (np.random.default_rng(1).random((70, 130, 7)) * 200).astype(dtype)
    layer = Layer(planes[..., :4], "zwölf", (3, -4), planes[..., 4])
    sent = Picture([layer], "linear", None, planes[..., 5], [planes[..., 6]], comment="note")
    image = gimp.open(sent)

    for got in (gimp.read(image), gimp.read(gimp.call("gimp-image-duplicate", image))):
        assert (got.curve, got.layers[0].name, got.layers[0].offset) == ("linear", "zwölf", (3, -4))
        stack = [got.pixels, got.layers[0].mask, got.selection, *got.channels]
        np.testing.assert_array_equal(np.dstack(stack), planes)


def test_errors_carry_gimps_message(gimp):
    with pytest.raises(ScriptError, match="no-such-function"):
        gimp.eval("(no-such-function)")
    assert gimp.eval('(list 1 -2.5 "a \\"b\\" é" (vector 3))') == [1, -2.5, 'a "b" é', [3]]


def test_gimp_ends_when_the_tests_are_killed(home):
    """A killed process closes its pipes. This one does so with an answer still to come."""
    with Gimp(home) as gimp, open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), gimp._replies)
        gimp.send("#t")
        os.dup2(nothing.fileno(), gimp._requests)
        assert gimp.process.wait(TIMEOUT) == 0
