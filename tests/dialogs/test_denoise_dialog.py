# SPDX-License-Identifier: GPL-3.0-or-later
"""Denoise's dialog, against what Script-Fu gets."""

from numpy.testing import assert_array_equal
from skimage import data
from test_blur_dialogs import AFTER, HEIGHT, WIDTH, open_with_defaults, scripted

from support.camera import with_white_noise


def test_preview_and_ok(user):
    source = with_white_noise(data.astronaut()[60 : 60 + HEIGHT, 120 : 120 + WIDTH], 12)
    default = scripted(user, "denoise", source)
    changed = scripted(user, "denoise", source, luminance=50.0)

    image = open_with_defaults(user, "denoise", source)
    user.see(default[AFTER])
    user.enter("u", "50")
    user.see(changed[AFTER])
    user.close("alt+o")
    assert_array_equal(user.gimp.read(image).pixels, changed)
