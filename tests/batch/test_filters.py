# SPDX-License-Identifier: GPL-3.0-or-later
"""The command's options reach the filters, and every layer is filtered."""

import re
import subprocess

import numpy as np
import pytest
import tifffile
from batch_support import (
    blobs,
    exiftool,
    load,
    load_pages,
    noise,
    psnr,
    said_about,
    save,
    save_pages,
)
from skimage.transform import radon

from support import xcf
from support.phantom import Scan, wide_plain_sinogram


def by_procedure(gimp, name, pixels, **arguments):
    image = gimp.open(pixels)
    gimp.filter(name, image, **arguments)
    return gimp.read(image).pixels.astype(int)


@pytest.fixture(scope="module")
def decimal_comma(tmp_path_factory):
    """The variables for a German locale, which need not be installed."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "", "LC_NUMERIC": "de_DE.UTF-8", "LANG": "C.UTF-8"}


def test_info(command):
    version = command("--version").stdout.split()[1]
    result = command("info", "--backend", "cpu", "--verbose")
    (line,) = result.stdout.splitlines()
    assert version in line
    assert "CPU" in line
    assert "batch command executed successfully" in result.stderr


def test_preset_gives_way_to_named_arguments(command, gimp, tmp_path):
    save(tmp_path / "in.png", noise())
    command(
        "bilateral", "--range-sigma=90", "--preset=denoise", "--edge=wrap", "-o", "o.png", "in.png"
    )
    expected = by_procedure(
        gimp, "bilateral", noise(), spatial_sigma=1.5, range_sigma=90, edge="wrap"
    )
    np.testing.assert_array_equal(load(tmp_path / "o.png"), expected)


def test_every_page_and_layer_in_a_decimal_comma_locale(command, gimp, tmp_path, decimal_comma):
    pages = [noise(seed=seed) for seed in range(3)]
    save_pages(tmp_path / "pages.tif", pages)

    # A selection, a group and locks, as a file in the middle of being edited has them.
    pages.append(noise((24, 32, 4)) | 128)
    layers = [xcf.Layer(pixels, str(i), (i, -i)) for i, pixels in enumerate(pages)]
    image = gimp.open(xcf.Picture(layers))
    gimp.call("gimp-image-select-rectangle", image, 2, 0, 0, 5, 5)
    items = gimp.layers(image)
    group = gimp.eval(
        f"(car (gimp-layer-group-new {image}))"
        if gimp.major == 2
        else f'(car (gimp-group-layer-new {image} "group"))'
    )
    gimp.call("gimp-image-insert-layer", image, group, 0, 0)
    gimp.call("gimp-image-reorder-item", image, items[0], group, 0)
    gimp.call("gimp-layer-set-lock-alpha", items[3], True)
    for item in (group, items[1]):
        gimp.call("gimp-item-set-lock-content", item, True)
    gimp.save_xcf(image, tmp_path / "layers.xcf")

    options = ["--sigma-y", "0.75", "--sigma", "2.5", "-o", "o/"]
    command("gaussian", *options, "pages.tif", "layers.xcf", **decimal_comma)

    expected = [by_procedure(gimp, "gaussian", page, sigma_x=2.5, sigma_y=0.75) for page in pages]
    np.testing.assert_array_equal(load_pages(tmp_path / "o/pages.tif"), expected[:3])
    for layer, pixels in zip(xcf.read(tmp_path / "o/layers.xcf").layers[1:], expected, strict=True):
        np.testing.assert_array_equal(layer.pixels, pixels)
    reopened = gimp.layers(gimp.load(tmp_path / "o/layers.xcf"))
    assert [gimp.call("gimp-item-get-lock-content", item) for item in reopened] == [1, 1, 0, 0]


def test_there_and_back(command, tmp_path):
    photo = (np.dstack([blobs(seed=seed) for seed in range(3)]) * 255).astype(np.uint8)
    save(tmp_path / "photo.png", photo)
    stack = [blobs(seed=seed) * (seed + 1) for seed in range(3)]
    save_pages(tmp_path / "stack.tif", stack)

    save_pages(tmp_path / "ragged.tif", [blobs(), blobs(20, 20)])
    result = command("radon", "-o", "sinograms/", "photo.png", "stack.tif", "ragged.tif", status=1)
    assert "differ in size" in said_about(result, "ragged.tif")
    sinogram = tmp_path / "sinograms/photo.tif"
    with tifffile.TiffFile(sinogram) as tiff:
        record, values = tiff.pages[0].description, tiff.pages[0].asarray()
    for name, pixels, comment in [
        ("cropped", values[:, 2:-2], record),
        ("damaged", values, record[: len(record) // 2]),
        ("bare", values, None),
    ]:
        options = {"photometric": "rgb", "description": comment, "metadata": None}
        tifffile.imwrite(sinogram.with_stem(name), pixels, **options)
    result = command("inverse-radon", "-o", "slices/", "sinograms")

    assert psnr(*load_pages(tmp_path / "slices/photo.tif"), photo / 255) > 40
    for page, original in zip(load_pages(tmp_path / "slices/stack.tif"), stack, strict=True):
        assert psnr(page, original, original.max()) > 40
    names = ["photo", "cropped", "damaged", "bare"]
    notes = [said_about(result, f"sinograms/{name}.tif") for name in names]
    assert notes[0] == ""
    assert len(set(notes)) == len(names)
    assert result.stdout == ""


def test_png_keeps_the_record_and_naming_geometry_overrides_it(command, gimp, tmp_path):
    image = gimp.open(blobs(48, 48))
    gimp.call("gimp-item-set-lock-content", gimp.layers(image)[0], True)
    gimp.save_xcf(image, tmp_path / "in.xcf")
    result = command("radon", "--start-angle", "90", "--include-end", "-o", "s.png", "in.xcf")
    assert "clipped" in said_about(result, "s.png")
    assert b"90" in exiftool("-Comment", tmp_path / "s.png")

    command("inverse-radon", "-o", "recorded.tif", "s.png")
    command("inverse-radon", "--include-end", "-o", "manual.tif", "s.png")
    assert psnr(*load_pages(tmp_path / "recorded.tif"), blobs(48, 48)) > 40
    assert psnr(*load_pages(tmp_path / "manual.tif"), np.rot90(blobs(48, 48), -1)) > 40


def found_offsets(result):
    found = re.findall(r"^(.+): center-offset (-?\d+\.\d+)$", result.stdout, re.MULTILINE)
    return {name: float(offset) for name, offset in found}


def test_found_centre_is_printed_once_for_a_stack(command, tmp_path, decimal_comma):
    scans = [radon(blobs(65, 65, seed), np.arange(180), circle=False).T for seed in range(2)]
    save_pages(tmp_path / "scan.tif", [scan[:, 6:].astype(np.float32) for scan in scans])
    tifffile.imwrite(tmp_path / "blank.tif", np.zeros((180, 64), np.float32))
    options = ["--input", "sum", "--find-center", "-o", "o/"]
    result = command("inverse-radon", *options, "blank.tif", "scan.tif", status=1, **decimal_comma)

    bins = scans[0].shape[1]
    expected = (bins // 2 - 6) - (bins - 6 - 1) / 2
    assert found_offsets(result) == {"scan.tif": pytest.approx(expected, abs=0.25)}
    assert len(load_pages(tmp_path / "o/scan.tif")) == len(scans)
    assert "cent" in said_about(result, "blank.tif")


def test_an_unsure_centre_is_asked_about(command, tmp_path):
    tifffile.imwrite(tmp_path / "rod.tif", wide_plain_sinogram())
    options = ["--input", "transmission", "--find-center", "-o", "o/"]
    assert "unsure" in command("inverse-radon", *options, "rod.tif", status=1).stderr
    assert not (tmp_path / "o" / "rod.tif").exists()
    result = command("inverse-radon", *options, "--force", "rod.tif")
    assert "unsure" in said_about(result, "rod.tif")
    assert list(found_offsets(result)) == ["rod.tif"]


def test_projections_given_as_sinograms_get_one_hint(command, tmp_path):
    scan = Scan(np.arange(12) * 15.0, width=24, height=20, radius=10.0)
    scan.write(tmp_path / "scan")
    result = command("inverse-radon", "-o", "slices/", "scan")
    assert result.stderr.count("gpu-filters reconstruct") == 1
    assert len(list((tmp_path / "slices").iterdir())) == 14

    scan.write(tmp_path / "named", name="Sino_{}.tif")
    scan.write(tmp_path / "my_sinograms", name="{}.tif")
    command("radon", "-o", "recorded/", "scan")
    for index, inputs in enumerate(["named", "my_sinograms", "recorded", "scan/proj_0001.tif"]):
        assert "reconstruct" not in command("inverse-radon", "-o", f"{index}/", inputs).stderr


def test_real_scan(command, test_data):
    scan = test_data / "scans/tooth_transmission.tif"
    result = command("inverse-radon", "--input", "transmission", "--find-center", "-o", "o/", scan)
    assert found_offsets(result) == {str(scan): pytest.approx(-23.5, abs=1)}
