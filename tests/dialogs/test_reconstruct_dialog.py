# SPDX-License-Identifier: GPL-3.0-or-later
"""Reconstruct Scan's dialog, against what Script-Fu gets."""

import subprocess

import numpy as np
import pytest
import tifffile
from desktop import find, wait_until
from numpy.testing import assert_array_equal

from support.phantom import Scan

TITLE = "Reconstruct Scan"
SCAN = Scan(height=21, offset=4.0)


@pytest.fixture
def folder(tmp_path):
    return SCAN.write(tmp_path / "my scan's")


@pytest.fixture
def user_without_card(start_user):
    with start_user(GPU_FILTERS_BACKEND="cpu") as user:
        yield user
        assert user.complaints() == []


def scripted_slice(user, folder, row, **arguments):
    """As 8-bit grey, stretched."""
    rows = {"first_slice": row, "last_slice": row, "overwrite": True}
    image, *_ = user.gimp.reconstruct(folder, folder.parent / "slice.tif", **rows, **arguments)
    return np.rint(np.clip(user.gimp.read(image).pixels, 0, 1) * 255).astype(np.uint8)


def forced_slice(user, folder, row, center_offset):
    """The same from the command, since GIMP 2.10's scripts cannot name `force`."""
    output = folder.parent / "slice.tif"
    options = f"--force --overwrite --first-slice={row} --last-slice={row} -o".split()
    words = [user.home.command, "reconstruct", f"--center-offset={center_offset}", *options]
    subprocess.run([*words, output, folder], env=user.home.environment(), check=True)
    values = tifffile.imread(output).squeeze()
    black, white = np.quantile(values, [0.001, 0.999], method="nearest")
    return np.uint8(np.rint(np.clip((values - black) / (white - black), 0, 1) * 255))[..., None]


def see_slice(user, expected, tolerance=1):
    """Zooms to 100%, and returns how far across the dialog the slice is."""

    def shown():
        user.point(*user.at(0.55, 0.3), "click", 1, "key", "1")
        return find(user.look(), expected[20:-20, 20:-20].repeat(3, axis=2), tolerance)

    return wait_until(shown, "the expected slice")[0]


def axis_column(user):
    """Where the yellow line crosses the projection, or 0."""
    projection = user.look()[user.at(0, 0.2)[1] : user.at(0, 0.5)[1], : user.at(0.32, 0)[0]]
    columns = np.nonzero(projection[..., 0].astype(int) - projection[..., 2] > 80)[1]
    return columns.mean() if columns.size else 0


def start(user, folder):
    user.search("CT scan", "reconstruct")
    user.reset()
    user.enter("a", str(folder))
    return wait_until(lambda: axis_column(user), "the axis")


def answer(user, title, key):
    """Presses a key in a window other than the dialog."""
    (window,) = wait_until(lambda: set(user.desktop.windows(title)) - {user.dialog}, title)
    user.desktop.focus(window)
    user.desktop.press(key)
    wait_until(lambda: window not in user.desktop.windows(title), "the window to close")


def test_from_no_image_to_a_volume(start_user, folder, tmp_path):
    given = {"find_center": False, "center_offset": 4.5}
    with start_user() as user:
        middle, top = (scripted_slice(user, folder, row) for row in (10, 2))
        middle_shifted = scripted_slice(user, folder, 10, **given)
        top_shifted = forced_slice(user, folder, 2, -8)
        user.gimp.reconstruct(folder, tmp_path / "expected.tif", **given)
        user.gimp.close_images()

        found_axis = start(user, folder)
        see_slice(user, middle)
        user.enter("p", "2")
        see_slice(user, top)
        user.desktop.press("alt+f")
        user.enter("b", "-8")
        see_slice(user, top_shifted)
        pixels_per_bin = user.at(0.33, 0)[0] / SCAN.width
        assert (axis_column(user) - found_axis) / pixels_per_bin == pytest.approx(-12, abs=1)

        # The views contradict that center.
        user.desktop.press("alt+o")
        answer(user, f"^{TITLE}$", "Escape")
        user.wait_for_dialog(TITLE)
        assert not (tmp_path / "my scan's-volume.tif").exists()
        user.enter("b", "4.5")
        assert len(user.accept_new_image().layers) == SCAN.height
        volume = tifffile.imread(tmp_path / "my scan's-volume.tif")
        assert_array_equal(volume, tifffile.imread(tmp_path / "expected.tif"))

        # The next dialog starts from the same settings.
        user.search("CT scan", "reconstruct")
        see_slice(user, middle_shifted)
        user.close("alt+c")
        assert user.complaints() == []


def test_comparing(user, folder, tmp_path):
    angles = {"find_angles": False, "angle_range": -180.0}
    centre = {"find_center": False, "center_offset": 4.0}
    forwards = scripted_slice(user, folder, 10, **centre)
    backwards = scripted_slice(user, folder, 10, **angles, **centre)
    user.gimp.reconstruct(folder, tmp_path / "expected.tif", **angles, **centre)

    def use(across):
        user.point(user.at(across, 0)[0], user.at(0, {2: 0.69, 3: 0.61}[user.gimp.major])[1])
        user.desktop.xdotool("click", 1)

    # Two steps too far left, so that the right centre is not shown until a neighbour is chosen.
    start(user, folder)
    user.desktop.press("alt+f")
    user.enter("b", "0")
    user.desktop.press("alt+m", "Down")
    wait_until(lambda: not axis_column(user), "three slices")
    use(0.55)
    assert see_slice(user, forwards, tolerance=30) > user.at(0.45, 0)[0]
    use(0.55)
    assert user.at(0.25, 0)[0] < see_slice(user, forwards) < user.at(0.45, 0)[0]

    user.desktop.press("alt+m", "End")
    assert see_slice(user, backwards, tolerance=2) < user.at(0.3, 0)[0] < see_slice(user, forwards)
    use(0.15)
    wait_until(lambda: axis_column(user), "the projection")
    user.enter("u", str(tmp_path / "chosen.tif"))
    user.accept_new_image()
    assert_array_equal(*(tifffile.imread(tmp_path / f"{it}.tif") for it in ("chosen", "expected")))


def test_refusing_failing_and_cancelling_leave_the_files_alone(user_without_card, folder, tmp_path):
    user = user_without_card
    output = tmp_path / "my scan's-volume.tif"
    output.write_text("precious")
    images = user.gimp.images()
    start(user, folder)
    user.desktop.press("alt+o")
    answer(user, f"^{TITLE}$", "Escape")

    user.desktop.focus(user.dialog)
    user.enter("u", str(tmp_path / "volume.jpg"))
    user.desktop.press("alt+o")
    answer(user, f"^{TITLE}$", "Escape")
    user.wait_for_dialog(TITLE)
    wait_until(lambda: axis_column(user), "the same scan")

    # By the iterative method, the CPU needs far longer than the test takes to cancel it.
    wide = Scan(width=1024, height=1, radius=400.0)
    wide.write(folder, np.tile(wide.counts(), (1, 100, 1)))
    user.enter("u", str(output))
    user.desktop.press("alt+t", "End", "Up", "alt+o")
    answer(user, f"^{TITLE}$", "alt+r")
    answer(user, "^Writing ", "Escape")
    user.close()
    assert output.read_text() == "precious"
    assert set(tmp_path.iterdir()) == {folder, output}
    assert user.gimp.images() == images


def test_a_scanners_values_do_not_outlast_its_scan(user, folder, tmp_path):
    cone = Scan(np.arange(120) * 3.0, height=21, distance=200).write(tmp_path / "cone")
    for path in [cone / "flat.tif", cone / "dark.tif"]:
        path.unlink()
    (cone / "proj.pca").write_text(
        "[Geometry]\nFOD=20\nFDD=80\nVoxelSizeX=0.1\ncy=10\n"
        "[CT]\nNumberImages=120\nRotationSector=360\n[Image]\nFreeRay=30000\n"
    )
    of_cone, of_folder = (scripted_slice(user, it, 10) for it in (cone, folder))

    start(user, cone)
    see_slice(user, of_cone)
    user.enter("a", str(folder))
    see_slice(user, of_folder)
    user.enter("a", str(cone))
    see_slice(user, of_cone)
    user.accept_new_image()
    with tifffile.TiffFile(tmp_path / "cone-volume.tif") as tiff:
        assert " pixel-size=0.4 source-distance=20 " in tiff.pages[0].description
