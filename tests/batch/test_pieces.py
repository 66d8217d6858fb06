# SPDX-License-Identifier: GPL-3.0-or-later
"""Pictures that are large enough to be decoded and encoded in pieces, on several threads."""

import subprocess

import numpy as np
import pytest
import tifffile
from batch_support import blobs, load, noise, said_about
from numpy.testing import assert_array_equal
from PIL import Image

COPY = ("gaussian", "--sigma=0")
BLUR = ("gaussian", "--sigma=0.7")


@pytest.fixture(scope="module")
def pixels():
    """Smooth, noisy and flat, which deflate gives different kinds of block."""
    picture = np.uint8(250 * np.dstack([blobs(1301, 1203, seed) for seed in range(3)]))
    picture[300:700] = noise((400, 1203, 3))
    picture[900:] = 77
    return picture


@pytest.mark.parametrize("subsampling", ["4:4:4", "4:2:2", "4:2:0"])
def test_a_jpeg_is_decoded_as_libjpeg_does(command, tmp_path, pixels, subsampling):
    Image.fromarray(pixels).save(tmp_path / "in.jpg", subsampling=subsampling)
    command(*COPY, "-o", "out.tif", "in.jpg")
    assert_array_equal(load(tmp_path / "out.tif"), load(tmp_path / "in.jpg"))


def test_a_jpeg_is_encoded_as_libjpeg_does(command, tmp_path, pixels):
    tifffile.imwrite(tmp_path / "in.tif", pixels)
    command(*COPY, "-o", "out.jpg", "in.tif")
    Image.fromarray(pixels).save(tmp_path / "plain.jpg", quality=95, subsampling="4:4:4")
    assert_array_equal(load(tmp_path / "out.jpg"), load(tmp_path / "plain.jpg"))


def test_a_png_holds_every_pixel(command, tmp_path, pixels):
    tifffile.imwrite(tmp_path / "in.tif", pixels)
    command(*COPY, "-o", "out.png", "in.tif")
    assert_array_equal(load(tmp_path / "out.png"), pixels)
    command(*COPY, "-o", "back.tif", "out.png")  # which checks the stream's Adler sum
    assert_array_equal(load(tmp_path / "back.tif"), pixels)


@pytest.mark.parametrize("layout", [{"rowsperstrip": 7}, {"tile": (64, 48)}])
def test_a_compressed_tiff_gives_what_a_plain_one_does(command, tmp_path, pixels, layout):
    tifffile.imwrite(tmp_path / "plain.tif", pixels)
    tifffile.imwrite(tmp_path / "packed.tif", pixels, compression="zlib", predictor=True, **layout)
    command(*BLUR, "--jobs=1", "-o", "out/", "plain.tif", "packed.tif")
    assert_array_equal(load(tmp_path / "out/packed.tif"), load(tmp_path / "out/plain.tif"))


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        (np.uint8, "-c lzw"),
        (np.uint8, "-c lzw:2"),
        (np.uint8, "-c lzw:2 -p separate"),
        (np.uint8, "-c lzw:2 -t -w 256 -l 112"),
        (np.uint16, "-c lzw:2"),
        (np.uint16, "-c lzw:2 -B"),
        (np.uint16, "-c lzw -B"),
    ],
)
def test_libtiff_reads_our_lzw(command, tmp_path, pixels, dtype, options):
    def convert(*words):
        subprocess.run(["tiffcp", *words], cwd=tmp_path, check=True)

    tifffile.imwrite(tmp_path / "plain.tif", dtype(pixels) * dtype(251), metadata=None)
    convert(*options.split(), "plain.tif", "packed.tif")
    command(*BLUR, "-o", "out/", "plain.tif", "packed.tif")
    convert("-c", "none", "out/packed.tif", "unpacked.tif")
    unpacked = tifffile.imread(tmp_path / "unpacked.tif")
    unpacked = np.moveaxis(unpacked, 0, 2) if "separate" in options else unpacked
    assert_array_equal(unpacked, tifffile.imread(tmp_path / "out/plain.tif"))
    with tifffile.TiffFile(tmp_path / "out/packed.tif") as tiff:
        assert tiff.pages[0].compression == 5


@pytest.mark.parametrize("name", ["in.jpg", "in.png", "in.tif"])
def test_damage_in_a_late_piece_is_reported(command, tmp_path, pixels, name):
    path = tmp_path / name
    Image.fromarray(pixels).save(path, compression="tiff_adobe_deflate")
    data = bytearray(path.read_bytes())
    start = Image.open(path).tag_v2[273][-9] if name == "in.tif" else len(data) * 7 // 8
    data[start : start + 400] = b"\xff\xd9" * 200
    path.write_bytes(data)
    assert "damaged" in said_about(command(*BLUR, "-o", "out/", name, status=1), name)
