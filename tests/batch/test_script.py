# SPDX-License-Identifier: GPL-3.0-or-later
"""script-fu-gpu-filters-batch, as GIMP loads it from the scripts folder."""

import numpy as np
import pytest
import tifffile
from batch_support import blobs, load, load_pages, names_in, noise, psnr, save

from support.session import ScriptError


@pytest.fixture
def script(gimp, tmp_path):
    def run(pattern, name, arguments="", extension="", overwrite=False, folder="o"):
        places = (tmp_path / pattern, tmp_path / folder)
        gimp.call("script-fu-gpu-filters-batch", *places, name, arguments, extension, overwrite)

    return run


def test_is_registered(gimp):
    exists = "gimp-procedural-db-proc-exists" if gimp.major == 2 else "gimp-pdb-procedure-exists"
    assert gimp.call(exists, "script-fu-gpu-filters-batch") == 1


@pytest.mark.parametrize(
    ("choice", "name", "text", "arguments"),
    [
        ("gaussian", "gaussian", " sigma-y=.5  sigma=2 ", {"sigma_x": 2, "sigma_y": 0.5}),
        ("gaussian", "gaussian", "sigma=1 sigma=3", {"sigma_x": 3, "sigma_y": 3}),
        (
            0,
            "bilateral",
            "range-sigma=90 preset=denoise",
            {"spatial_sigma": 1.5, "range_sigma": 90},
        ),
    ],
)
def test_filters_what_matches(script, gimp, tmp_path, choice, name, text, arguments):
    names = ['a "b" (c) é.png', "d\\e.png"]
    for file_name in [*names, "other.bmp"]:
        save(tmp_path / file_name, noise())
    script("*.png", choice, text)
    assert gimp.images() == []

    image = gimp.open(noise())
    gimp.filter(name, image, **arguments)
    assert names_in(tmp_path / "o") == names
    for file_name in names:
        np.testing.assert_array_equal(load(tmp_path / "o" / file_name), gimp.read(image).pixels)


def test_transforms(script, tmp_path):
    tifffile.imwrite(tmp_path / "in.tif", blobs(48, 48))
    script("in.tif", "radon", "start-angle=90 include-end", "xcf", folder="s")
    script("s/*", "inverse-radon", "", "tif", folder="recorded")
    script("s/*", "inverse-radon", "include-end=true", "tif", folder="manual")
    assert psnr(*load_pages(tmp_path / "recorded/in.tif"), blobs(48, 48)) > 40
    assert psnr(*load_pages(tmp_path / "manual/in.tif"), np.rot90(blobs(48, 48), -1)) > 40


def test_goes_on_after_a_failure_and_replaces_only_when_told(script, gimp, tmp_path):
    (tmp_path / "broken.png").write_text("no image")
    for name in ("new.png", "old.png", "o/old.png"):
        save(tmp_path / name, noise())
    with pytest.raises(ScriptError, match="2 of 3 files failed"):
        script("*.png", "gaussian")
    assert "broken.png: " in gimp.log
    assert names_in(tmp_path / "o") == ["new.png", "old.png"]
    np.testing.assert_array_equal(load(tmp_path / "o/old.png"), noise())

    script("old.png", "gaussian", overwrite=True)
    np.testing.assert_array_equal(load(tmp_path / "o/old.png"), load(tmp_path / "o/new.png"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("*.png", "median"), "bilateral, gaussian"),
        (("*.png", "gaussian", "radius=3"), "no argument .radius"),
        (("*.png", "gaussian", "sigma=-1"), "0 to 1500"),
        (("*.png", "gaussian", "sigma=1,5"), "0 to 1500"),
        (("*.png", "gaussian", "sigma=(gimp-quit)"), "0 to 1500"),
        (("*.png", "gaussian", "sigma=-"), "0 to 1500"),
        (("*.png", "gaussian", "sigma="), "0 to 1500"),
        (("*.png", "gaussian", "edge=fold"), "clamp, mirror"),
        (("*.png", "bilateral", "radius=2.5"), "0 to 300"),
        (("*.png", "bilateral", "preset=vivid"), "denoise"),
        (("*.png", "gaussian", "", "doc"), "png, jpg"),
        (("*.gif", "gaussian"), "No file matches"),
        (("a.*", "gaussian", "", "tif"), "both be written"),
    ],
)
def test_bad_calls_do_no_work(script, tmp_path, arguments, message):
    for name in ("a.png", "a.jpg"):
        save(tmp_path / name, noise())
    with pytest.raises(ScriptError, match=message):
        script(*arguments)
    assert not (tmp_path / "o").exists()
