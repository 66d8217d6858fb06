# SPDX-License-Identifier: GPL-3.0-or-later
"""Calls that version 1.1.0 took, and files that it wrote. Never replace those in 1.1.0/.

| File | Made by 1.1.0 from |
|---|---|
| results.npz | The command, with each call whose pixels are held |
| sinogram.tif, volume.tif, slices/ | Radon's and Reconstruct's calls in WHOLE |
| volume-with-rings.tif | The latter without `remove-rings` |
| settings/, filters.xcf | WHOLE, in GIMP 3.0.4 |
| gpu-filters-many-files.ini | Filter Many Files; tests/dialogs opens it |

source.tif is from NASA's portrait of Eileen Collins, with noise. The scans are of support.phantom.
"""

import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import tifffile
from PIL import Image
from releases import replay
from releases.calls_1_1_0 import (
    COMMANDS,
    FILES,
    FORMATS,
    PARALLEL_METHODS,
    PARTS,
    PRESETS,
    RANGES,
    WHOLE,
    call_of,
    parallel_call,
)

from support import tilted
from support.contract import ARGUMENTS
from support.phantom import Scan
from support.reference import numbers
from support.scheme import Code

LIVE = list(PRESETS)
WHOLE_CALLS = {name: call_of(name, text) for name, text in WHOLE.items()}
PRESET_CALLS = [call_of(name, f"preset={it}") for name in PRESETS for it in PRESETS[name]]
OTHER_CALLS = [call_of(name, text) for name in PARTS for text in PARTS[name]]
OTHER_CALLS += map(parallel_call, PARALLEL_METHODS)
CHAIN = call_of("bilateral", "amount=50 preset=cartoon then gaussian preset=sharpen sigma=2")

every_filter = pytest.mark.parametrize("name", WHOLE)
every_image_filter = pytest.mark.parametrize("name", [it for it in WHOLE if it != "reconstruct"])


def title(call):
    return f"{call.filter} {call.text}"


def is_held(call):
    """Denoise, Tone Map and ring removal may get better. Their settings must still count."""
    if call == WHOLE_CALLS["reconstruct"]:
        return False
    return call.filter not in ("denoise", "tone-map") or call.text == "preset=clarity"


def assert_same(pixels, expected):
    """Rounding moves a few 8-bit samples by a level. Dither moves about a quarter of them."""
    assert pixels.dtype == expected.dtype
    if expected.dtype == np.uint8:
        np.testing.assert_allclose(pixels.astype(int), expected, rtol=0, atol=1)
        assert np.mean(pixels != expected) < 0.1
    else:
        np.testing.assert_allclose(pixels, expected, rtol=0, atol=3e-4 * abs(expected).max())


@pytest.fixture
def expected(home, tmp_path):
    """expected(call) is 1.1.0's result if that is held, and else what the command gives today."""
    with np.load(FILES / "results.npz") as results:
        yield (
            lambda call: (
                results[title(call)] if is_held(call) else replay.by_command(home, call, tmp_path)
            )
        )


@pytest.mark.parametrize("call", [*WHOLE_CALLS.values(), *PRESET_CALLS, *OTHER_CALLS], ids=title)
def test_command(home, tmp_path, expected, call):
    pixels = replay.by_command(home, call, tmp_path)
    if is_held(call):
        assert_same(pixels, expected(call))
    elif call.filter == "reconstruct":
        assert pixels.shape == tifffile.imread(FILES / "volume.tif").shape
    else:
        assert pixels.shape == tifffile.imread(call.source).shape


@pytest.mark.parametrize("name", ["denoise", "tone-map"])
def test_each_setting_shows_where_pixels_are_not_held(expected, name):
    """Else a setting that is lost on its way would pass the other tests."""
    call = WHOLE_CALLS[name]
    whole = expected(call)
    for key, text in call.pairs.items():
        if text != ARGUMENTS[name][key]:
            without = expected(replace(call, text=call.text.replace(f"{key}={text}", "")))
            assert abs(without.astype(int) - whole).max() > 1, key


def test_chain(home, tmp_path, expected):
    """A named argument wins over a preset, and belongs to the filter before it."""
    steps = "bilateral --amount 50 --preset cartoon --then gaussian --preset sharpen --sigma 2"
    source = FILES / "source.tif"
    replay.run_command(home, *steps.split(), "-o", tmp_path / "out.tif", source)
    assert_same(tifffile.imread(tmp_path / "out.tif"), expected(CHAIN))


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "photos/below").mkdir(parents=True)
    photo = Image.fromarray(np.tile(tifffile.imread(FILES / "source.tif"), (4, 4, 1)))
    for name in ["photo.png", "-dash.png", "photos/a.jpg", "photos/below/b.png"]:
        photo.save(folder / name)
    Image.fromarray(tilted.page(tilted.text, 2, width=600)).save(folder / "page.png")
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 4\n"
    (folder / "room.hdr").write_bytes(header + bytes([200, 150, 100, 126, 90, 140, 250, 131] * 8))
    scan = Scan(offset=1.0)
    scan.write(folder / "scan")
    tifffile.imwrite(folder / "counts.tif", scan.counts()[:, 1])
    return folder


@pytest.mark.parametrize(("line", "outputs", "printed"), COMMANDS, ids=[it[0] for it in COMMANDS])
def test_command_line(home, inputs, tmp_path, line, outputs, printed):
    folder = shutil.copytree(inputs, tmp_path / "work")
    before = set(folder.rglob("*.*"))
    assert re.search(printed, replay.run_command(home, *line.split(), cwd=folder))
    assert set(folder.rglob("*.*")) - before == {folder / name for name in outputs.split()}


def assert_accepted(home, call, output):
    """The output exists and is skipped, so only the usage is checked."""
    output.write_text("old")
    words = [*call.options, "--skip-existing", "-o", output, call.source]
    replay.run_command(home, *words, cwd=FILES)
    assert output.read_text() == "old"


@every_image_filter
@pytest.mark.parametrize("end", [r"\1", r"\2"], ids=["lowest", "highest"])
def test_ranges(home, tmp_path, name, end):
    call = call_of(name, re.sub(r"([^= ]+):(\S+)", end, RANGES[name]))
    assert_accepted(home, call, tmp_path / f"out.{call.extension}")


@pytest.mark.parametrize("extension", FORMATS.split())
def test_formats(home, tmp_path, extension):
    assert_accepted(home, call_of("gaussian", f"format={extension}"), tmp_path / f"a.{extension}")


@pytest.mark.parametrize(
    ("backend", "options", "status"),
    [
        ("auto", "", 0),
        ("cpu", "", 0),
        ("gpu", "", 1),
        ("gpu", "--backend auto", 0),
        ("cpu", "--backend gpu", 1),
        ("cpu", "--sigma -1", 2),
    ],
)
def test_environment_and_exit_status(home, tmp_path, backend, options, status):
    line = [home.command, "gaussian", *options.split(), "-o", tmp_path, FILES / "source.tif"]
    without_card = home.environment(GPU_FILTERS_BACKEND=backend, CUDA_VISIBLE_DEVICES="")
    assert subprocess.run(line, env=without_card, check=False).returncode == status
    assert (tmp_path / "source.tif").exists() == (status == 0)


@every_filter
@pytest.mark.parametrize("way", [replay.by_position, replay.by_name])
def test_procedure(gimp, tmp_path, expected, way, name):
    assert_same(way(gimp, WHOLE_CALLS[name], tmp_path), expected(WHOLE_CALLS[name]))


@every_image_filter
def test_batch_procedure(gimp, tmp_path, expected, name):
    call = WHOLE_CALLS[name]
    assert_same(replay.by_batch_procedure(gimp, call, tmp_path), expected(call))


def test_batch_script_with_a_chain(gimp, tmp_path, expected):
    rest = [CHAIN.filter, CHAIN.text, "", True]
    gimp.call("script-fu-gpu-filters-batch", FILES / "sour?e.*", tmp_path, *rest)
    assert_same(tifffile.imread(tmp_path / "source.tif"), expected(CHAIN))


def test_returned_values(gimp, inputs, tmp_path):
    def returned(name, source, **arguments):
        return gimp.filter(name, gimp.load(source), **arguments)

    assert returned("denoise", FILES / "source.tif", noise_level=19) == [19]
    (angle,) = returned("straighten", inputs / "page.png", measure_only=True)
    assert angle == pytest.approx(-2, abs=0.1)
    assert returned("inverse-radon", FILES / "sinogram.tif")[1:] == [1.5]
    known = {"find_center": False, "center_offset": 1, "find_tilt": False, "tilt": 0.25}
    image, *values = gimp.reconstruct(inputs / "scan", tmp_path / "volume.tif", **known)
    assert (len(gimp.layers(image)), values) == (3, [1, 0.25])


@every_image_filter
def test_saved_settings(gimp_with_settings, expected, name):
    gimp, call = gimp_with_settings, WHOLE_CALLS[name]
    image = gimp.load(call.source)
    if "map" in call.pairs:  # which is not saved: the selection stands in for left.png
        gimp.call("gimp-image-select-rectangle", image, Code("CHANNEL-OP-REPLACE"), 0, 0, 12, 99)
    assert_same(replay.by_last_values(gimp, call, image), expected(call))


def test_reconstructs_saved_settings(home, tmp_path, expected, monkeypatch):
    """They name `scan` and `volume.tif` in the working folder."""
    shutil.copytree(FILES / "scan", tmp_path / "scan")
    monkeypatch.chdir(tmp_path)
    with replay.gimp_with_settings(home, FILES / "settings", tmp_path) as gimp:
        gimp.eval("(plug-in-gpu-reconstruct #:run-mode RUN-WITH-LAST-VALS)")
    assert_same(tifffile.imread("volume.tif"), expected(WHOLE_CALLS["reconstruct"]))


LIVE_CALLS = [*(WHOLE_CALLS[name] for name in LIVE), *PRESET_CALLS]


@pytest.mark.parametrize("call", LIVE_CALLS, ids=title)
def test_live_operation_in_gimp(gimp, expected, call):
    if gimp.major == 2:
        pytest.skip("GIMP 2.10's scripts cannot call an operation")
    image = gimp.open(tifffile.imread(call.source))
    gimp.live("merge", call.filter, gimp.layers(image)[0], **call.arguments)
    assert_same(gimp.read(image).pixels, expected(call))


@pytest.mark.parametrize("name", LIVE)
def test_live_operation_in_gegl(home, tmp_path, expected, name):
    call = WHOLE_CALLS[name]
    line = ["gegl", call.source, "-o", tmp_path / "out.tif", "--", f"gpufilters:{name}"]
    subprocess.run([*line, *call.text.split()], env=home.environment(), check=True)
    levels = 255 * numbers(tifffile.imread(tmp_path / "out.tif"))[..., :3]
    np.testing.assert_allclose(levels, expected(call), rtol=0, atol=1)


def test_saved_live_filters(gimp, expected):
    """Each layer is source.tif under one filter. The last has a preset."""
    if gimp.major == 2:
        pytest.skip("GIMP 2.10 has no live filters")
    image = gimp.load(FILES / "filters.xcf")
    for layer in gimp.layers(image):
        gimp.call("gimp-drawable-merge-filters", layer)
    calls = [*(WHOLE_CALLS[name] for name in LIVE), call_of("tone-map", "preset=clarity")]
    for layer, call in zip(gimp.read(image).layers, calls, strict=True):
        assert_same(layer.pixels, expected(call))


def test_a_volumes_record_makes_it_again(home, tmp_path):
    """But for the false shell that 1.1.0 had beyond a cone's field of view."""
    with tifffile.TiffFile(FILES / "volume-with-rings.tif") as tiff:
        volume, record = tiff.asarray(), tiff.pages[0].description.split("volume v1: ")[1]
    files = "projections=views.tif flats=open*.tif darks=shut*.tif"
    call = call_of("reconstruct", f"{record} {files} first-slice=2 last-slice=7")
    again = replay.by_command(home, call, tmp_path)
    assert np.mean(again != 0) > 0.45
    assert_same(again, np.where(again == 0, 0, volume))


def test_a_volume_keeps_its_spacing_through_a_filter(home, tmp_path):
    call = replace(call_of("gaussian", "sigma=0 light=perceptual"), source=FILES / "volume.tif")
    assert_same(replay.by_command(home, call, tmp_path), tifffile.imread(call.source))
    with tifffile.TiffFile(tmp_path / "by-command.tif") as tiff:
        assert (tiff.imagej_metadata["spacing"], tiff.imagej_metadata["unit"]) == (2, "mm")


def test_volumes_beside_a_scan_are_not_taken_for_projections(home, tmp_path):
    """The copies have more pages than the scan."""
    call = parallel_call("fbp")
    folder = shutil.copytree(FILES / "slices", tmp_path / "scan")
    for index in range(40):
        shutil.copy(FILES / "volume.tif", folder / f"volume_{index}.tif")
    shutil.copy(call.source, folder)
    shutil.copy(FILES / "angles.txt", tmp_path)
    volume = replay.by_command(home, replace(call, source=folder), tmp_path)
    assert_same(volume, replay.by_command(home, call, tmp_path))


def test_a_folder_of_slices_is_resumed(home, tmp_path):
    folder = shutil.copytree(FILES / "slices", tmp_path / "slices")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    call = WHOLE_CALLS["reconstruct"]
    for rows in ["first-slice=2 last-slice=7", "first-slice=0 last-slice=1"]:
        options = replace(call, text=f"{call.text} {rows}").options
        replay.run_command(home, *options, "--skip-existing", "-o", folder, call.source)
    assert {path: path.read_bytes() for path in before} == before
    assert sorted(path.name for path in folder.iterdir()) == [f"slice_000{i}.tif" for i in range(4)]
