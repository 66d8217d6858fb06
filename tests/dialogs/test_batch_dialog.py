# SPDX-License-Identifier: GPL-3.0-or-later
"""Filters ▸ GPU Filters ▸ Filter Many Files, whose dialog Script-Fu makes."""

import numpy as np
from desktop import wait_until
from numpy.testing import assert_array_equal
from PIL import Image
from test_blur_dialogs import noise, scripted
from user import SUBMENU


def test_every_field_reaches_the_script(start_user, tmp_path):
    inputs, outputs = tmp_path / 'in "a"', tmp_path / 'out "b" \\n'
    for folder in (inputs, outputs):
        folder.mkdir()
    Image.fromarray(noise()).save(inputs / "photo.bmp")
    result = outputs / "photo.png"
    result.write_text("old")

    # The home folder is the first that the chooser offers.
    with start_user(HOME=str(outputs)) as user:
        desktop = user.desktop
        user.show(noise())
        user.press_in_gimp("alt+r", *SUBMENU[user.gimp.major], "Right", "f")
        user.wait_for_dialog("(Script-Fu: )?Filter Many Files")
        user.point(*user.at(0.85, 0.08), "click", 1)
        desktop.type(f"{inputs}/*.bmp")
        desktop.press("Tab", "space", "Home", "Return", "Tab", "Down", "Tab")
        desktop.type("sigma=2\tpng\t ")
        desktop.press("alt+o")

        wait_until(lambda: b"IEND" in result.read_bytes(), "the output")
        expected = scripted(user, "gaussian", noise(), sigma_x=2, sigma_y=2)
        assert_array_equal(np.asarray(Image.open(result)), expected)
        assert not desktop.windows("GIMP Message")
