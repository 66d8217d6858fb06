# SPDX-License-Identifier: GPL-3.0-or-later
"""Filters ▸ GPU Filters ▸ Filter Many Files."""

import re
import subprocess

import numpy as np
import tifffile
from desktop import wait_until
from numpy.testing import assert_array_equal
from PIL import Image
from test_blur_dialogs import noise


def save(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)


def load(path):
    return np.asarray(Image.open(path))


def by_command(user, source, *arguments):
    result = user.home.path / "expected.png"
    line = [user.home.command, *arguments, "--overwrite", "-o", result, source]
    subprocess.run(line, env=user.home.environment(), check=True, capture_output=True)
    return load(result)


def after_half(pixels):
    """Some of what a split view shows of a result."""
    height, width = pixels.shape[:2]
    return pixels[height // 2 + 15 :, width // 2 + 15 :]


def add_step(user, place):
    """With the focus on the button."""
    user.desktop.press("space", "Home", *["Down"] * place, "Return")


def close_report(user):
    """Returns its height."""
    dialog = user.dialog
    user.wait_for_dialog("Finished Filtering")
    height = user.desktop.geometry(user.dialog)[3]
    user.desktop.press("alt+c")
    wait_until(lambda: not user.desktop.windows("^Finished Filtering$"), "the report to close")
    user.dialog = dialog
    return height


def test_a_chain_is_previewed_run_and_remembered(user, tmp_path):
    inputs, outputs = tmp_path / 'in "a"', tmp_path / 'out "b" \\n'
    photo = inputs / "a.tif"
    save(photo, noise())
    save(inputs / "below/b.png", noise()[::-1])
    (inputs / "cut.png").write_bytes((inputs / "below/b.png").read_bytes()[:99])
    first, second = ("bilateral", "--preset=denoise"), ("--then", "gaussian", "--sigma=2")
    desktop = user.desktop

    user.open_many_files("")
    desktop.type(f"{inputs}\t\t \t{outputs}\t\t\t")
    desktop.press("Down", "Tab", "Tab")  # PNG
    add_step(user, 0)
    user.see(after_half(by_command(user, photo, "bilateral")))
    desktop.press("alt+e", "Home")
    user.see(after_half(by_command(user, photo, *first)))

    # Backwards from the list, which has the focus after a click below its rows.
    user.point(*user.at(0.1, 0.8), "click", 1)
    desktop.press("shift+Tab", "shift+Tab")
    add_step(user, 1)
    save(tmp_path / "between.png", by_command(user, photo, *first))
    user.see(after_half(by_command(user, tmp_path / "between.png", "gaussian")))
    user.enter("x", "2")
    desktop.press("alt+o")

    assert close_report(user) > 200  # with a list of failures
    assert sorted(path.name for path in outputs.rglob("*")) == ["a.png", "b.png", "below"]
    assert_array_equal(load(outputs / "a.png"), by_command(user, photo, *first, *second))
    desktop.focus(user.dialog)
    user.close("alt+c")

    # Only what is missing is done again.
    (inputs / "cut.png").unlink()
    (outputs / "below/b.png").unlink()
    (outputs / "a.png").write_text("old")
    user.open_many_files()
    desktop.press("alt+o")
    close_report(user)
    user.close()
    assert (outputs / "a.png").read_text() == "old"
    expected = by_command(user, inputs / "below/b.png", *first, *second)
    assert_array_equal(load(outputs / "below/b.png"), expected)


def test_a_map_is_a_file_and_originals_are_replaced_only_when_confirmed(user, tmp_path):
    photo, ramp = tmp_path / "in/a.png", tmp_path / "map.png"
    save(photo, noise())
    save(ramp, np.array([[0, 100, 255]], np.uint8))
    expected = by_command(user, photo, "background-blur", "--sigma=3", "--map", ramp)
    user.open_many_files(
        f"[Files]\ninput={photo.parent}\noutput={photo.parent}\n"
        f"[Step 1]\nfilter=background-blur\narguments=sigma=3 map={ramp}\n"
    )
    dialog = user.dialog
    user.desktop.press(*["Tab"] * 5, "space", "alt+o")
    user.wait_for_dialog("GPU Filters")
    assert_array_equal(load(photo), noise())
    user.desktop.press("alt+o")
    user.dialog = dialog
    close_report(user)
    user.close()
    assert_array_equal(load(photo), expected)


def test_steps_are_rearranged_and_cancelling_leaves_nothing(user, tmp_path):
    """The job has over 10¹³ taps: far more than the test waits for."""
    save(tmp_path / "in/a.tif", np.random.default_rng(7).integers(0, 255, (1500, 1500, 3), "u1"))
    user.open_many_files(
        f"[Files]\ninput={tmp_path}/in/*.tif\noutput={tmp_path}/out\n"
        "[Step 1]\nfilter=bilateral\narguments=spatial-sigma=100 iterations=20 quality=exact\n"
        "[Step 2]\nfilter=gaussian\n[Step 3]\nfilter=radon\n"
    )
    dialog = user.dialog
    user.desktop.press(*["Tab"] * 9, "space")  # the first goes down
    user.desktop.press("Tab", "Tab", "End", "shift+Tab", "space", "alt+o")  # the last goes away
    user.wait_for_dialog("Filtering Files")
    wait_until(lambda: list(tmp_path.glob("out/.gpu-filters-*")), "the work to start")
    user.desktop.press("alt+c")
    user.dialog = dialog
    close_report(user)
    assert list((tmp_path / "out").iterdir()) == []
    last_run = (user.home.profile / "gpu-filters-many-files.ini").read_text()
    assert re.findall("filter=(.*)", last_run) == ["gaussian", "bilateral"]
    user.desktop.focus(dialog)


def test_a_saved_step_keeps_the_arguments_that_parse(user, tmp_path):
    photo = tmp_path / "in/a.png"
    save(photo, noise())
    (user.home.profile / "gpu-filters-many-files.ini").write_text(
        f"[Files]\ninput={photo.parent}\noutput={tmp_path}/out\n[Step 1]\nfilter=gaussian\n"
        "arguments=sigma-x=1 edge=sideways unheard-of=1 sigma-y=2\n"
    )
    user.show(noise())
    user.open_from_menu("GPU Filters", "y")  # the message comes first
    user.desktop.press("Escape")
    user.wait_for_dialog("Filter Many Files")
    user.desktop.press("alt+o")
    close_report(user)
    user.close()
    expected = by_command(user, photo, "gaussian", "--sigma-x=1", "--sigma-y=2")
    assert_array_equal(load(tmp_path / "out/a.png"), expected)


def test_a_step_can_give_measurements_a_curve(user, tmp_path):
    scan = tmp_path / "in/a.png"
    save(scan, noise()[..., 0].astype(np.uint16) * 257)
    user.open_many_files(
        f"[Files]\ninput={scan.parent}\noutput={tmp_path}/out\n"
        "[Step 1]\nfilter=gaussian\ncurve=true\n"
    )
    user.desktop.press("alt+o")
    close_report(user)
    expected = by_command(user, scan, "gaussian", "--light=linear")
    assert_array_equal(load(tmp_path / "out/a.png"), expected)
    assert expected.mean() > load(scan).mean() + 1000
    assert "curve=true" in (user.home.profile / "gpu-filters-many-files.ini").read_text()


def test_a_volume_is_previewed_by_its_middle_slice(user, tmp_path):
    slices = [np.roll(noise(), 37 * z, 1) for z in range(5)]
    source, outputs = tmp_path / "in/stack.tif", tmp_path / "out"
    save(source, slices[0])
    tifffile.imwrite(source, np.stack(slices), photometric="rgb")

    def filtered(*options):
        line = [user.home.command, "gaussian", *options, "--overwrite", "-o", "e.tif", source]
        subprocess.run(line, cwd=tmp_path, env=user.home.environment(), check=True)
        return tifffile.imread(tmp_path / "e.tif")

    user.open_many_files("")
    user.desktop.type(f"{source.parent}\t\t\t{outputs}\t\t\t")
    user.desktop.press("Tab", "Tab")
    add_step(user, 1)
    user.see(after_half(filtered()[0]))
    user.desktop.press("alt+u")
    expected = filtered("--volume")
    user.see(after_half(expected[2]))
    user.desktop.press("alt+o")
    close_report(user)
    assert_array_equal(tifffile.imread(outputs / "stack.tif"), expected)
