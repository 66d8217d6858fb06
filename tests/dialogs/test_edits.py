# SPDX-License-Identifier: GPL-3.0-or-later
"""GIMP stays usable while a dialog is open: OK must filter the layer as it is by then."""

import pytest
from numpy.testing import assert_array_equal
from test_blur_dialogs import BEFORE, noise, open_with_defaults, scripted


@pytest.mark.parametrize("edit", ["paint", "enlarge"])
def test_edit_while_the_dialog_is_open(user, edit):
    source = noise()
    image = open_with_defaults(user, "gaussian", source)
    user.see(source[BEFORE])
    (layer,) = user.gimp.layers(image)
    if edit == "paint":
        user.gimp.call("gimp-drawable-invert", layer, False)
    else:
        user.gimp.call("gimp-layer-resize", layer, 300, 200, 10, 10)
    edited = user.gimp.read(image).pixels

    user.desktop.focus(user.dialog)
    user.close("alt+o")
    assert_array_equal(user.gimp.read(image).pixels, scripted(user, "gaussian", edited))


@pytest.mark.parametrize("deleted", ["layer", "image"])
def test_deletion_while_the_dialog_is_open(user, deleted):
    gimp, source = user.gimp, noise()
    image = gimp.open(source)
    display = gimp.call("gimp-display-new", image)
    user.wait_for_window(image)
    user.open("gaussian")
    user.see(source[BEFORE])
    if deleted == "layer":
        gimp.call("gimp-image-remove-layer", image, *gimp.layers(image))
    else:
        gimp.call("gimp-display-delete", display)

    n_earlier = len(gimp.log)
    gimp.eval("(gimp-message-set-handler CONSOLE)")
    user.desktop.focus(user.dialog)
    user.close("alt+o")
    gimp.eval("(gimp-message-set-handler MESSAGE-BOX)")
    assert "no longer exists" in gimp.log[n_earlier:]
