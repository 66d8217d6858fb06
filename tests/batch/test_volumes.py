# SPDX-License-Identifier: GPL-3.0-or-later
"""--volume against SciPy, and NRRD against Teem."""

import gzip
import subprocess

import numpy as np
import pytest
import tifffile
from batch_support import names_in, noise, said_about, save_pages
from scipy.ndimage import gaussian_filter

BLUR = ("gaussian", "--sigma=1.5", "--volume")
TOLERANCE = 3e-4
VOLUME = noise((9, 12, 14), np.float32)
TYPES = {"u1": "uchar", "i1": "signed char", "u2": "ushort", "i2": "short"}
TYPES |= {"u4": "uint32_t", "i4": "int", "f4": "float", "f8": "double"}


def blurred(volume, sigmas):
    return gaussian_filter(np.float64(volume), sigmas, mode="nearest", truncate=8)


def header(volume, *lines, encoding="raw"):
    fields = [
        "NRRD0004",
        f"type: {TYPES[volume.dtype.str[1:]]}",
        f"dimension: {volume.ndim}",
        f"sizes: {' '.join(map(str, volume.shape[::-1]))}",
        f"endian: {'big' if volume.dtype.str[0] == '>' else 'little'}",
        f"encoding: {encoding}",
    ]
    return "".join(line + "\n" for line in (*fields, *lines)).encode()


def nrrd(volume, *lines):
    return header(volume, *lines, "") + volume.tobytes()


def zipped(volume, *lines):
    return header(volume, *lines, "", encoding="gzip") + gzip.compress(volume.tobytes())


def teem(path):
    """The header's lines and the numbers, as the format's own library reads them."""
    words = ["teem-unu", "save", "-i", path, "-f", "nrrd", "-e", "ascii"]
    head, numbers = subprocess.check_output(words, text=True).split("\n\n", 1)
    sizes = next(line for line in head.splitlines() if line.startswith("sizes:")).split()[:0:-1]
    return head.splitlines(), np.array(numbers.split(), float).reshape(*map(int, sizes))


@pytest.fixture
def through(command, tmp_path):
    def run(data, *steps, output="out.nrrd"):
        (tmp_path / "in.nrrd").write_bytes(data)
        run.result = command(*(steps or BLUR), "--overwrite", "-o", output, "in.nrrd")
        return (teem if output.endswith(".nrrd") else tifffile.imread)(tmp_path / output)

    return run


@pytest.mark.parametrize("dtype", ["u1", "i1", ">u2", "<i2", ">i2", "<u4", ">i4", ">f4", ">f8"])
def test_numbers_keep_their_type(through, dtype):
    volume = (VOLUME * 120 - (0 if "u" in dtype else 60)).astype(dtype)
    _, result = through(nrrd(volume))
    assert abs(result - blurred(volume, 1.5)).max() < (0.02 if "f" in dtype else 0.52)
    assert through(nrrd(volume), *BLUR, output="out.tif").dtype == volume.dtype.newbyteorder("=")
    assert "taken as cubes" in through.result.stderr


@pytest.mark.parametrize(
    "fields",
    [
        ["spacings: 0.5 0.5 1.25"],
        ["space: right-anterior-superior", "space directions: (0,0.3,0.4) (0.5,0,0) (0,1,-0.75)"],
        ["space dimension: 3", "space directions: (2, 0, 0) (0, 2, 0) (0, 0, 5)"],
    ],
)
def test_the_reach_is_the_same_in_mm(through, fields):
    assert abs(through(zipped(VOLUME, *fields))[1] - blurred(VOLUME, (0.6, 1.5, 1.5))).max() < 3e-4


def test_fields_and_compression_come_through(through, tmp_path):
    fields = [
        "content: head",
        "space: left-posterior-superior",
        "space directions: (0,1,0) (-1,0,0) (0,0,2)",
        "kinds: domain domain domain",
        "space origin: (-10.5,3,7)",
        "modality:=CT",
        "# scanned twice",
    ]
    lines, _ = through(zipped(VOLUME, *fields, "max: 1"))
    assert set(fields) <= set(lines) and "max: 1" not in lines
    assert b"encoding: gzip\n" in (tmp_path / "out.nrrd").read_bytes()
    assert through.result.stderr.count("in.nrrd: ") == 0

    through(zipped(VOLUME, *fields), *BLUR, output="out.tif")
    assert "modality" in said_about(through.result, "in.nrrd")
    with tifffile.TiffFile(tmp_path / "out.tif") as tiff:
        assert tiff.imagej_metadata["spacing"] == 2

    lines, result = through(zipped(VOLUME, *fields), "straighten", "--angle=10", "--crop")
    assert result.shape[1] < 12 and not any(line.startswith("space origin") for line in lines)


@pytest.mark.parametrize("encoding", ["raw", "gzip"])
@pytest.mark.parametrize("sigma", [0, 1.5])
def test_a_detached_header_gives_a_whole_file(command, tmp_path, encoding, sigma):
    (tmp_path / "in").mkdir()
    data = b"junk" + VOLUME.tobytes()
    data = b"a title\n" + (data if encoding == "raw" else gzip.compress(data))
    (tmp_path / "in/the data.raw").write_bytes(data)
    lines = ("line skip: 1", "byte skip: 4", "data file: the data.raw")
    text = header(VOLUME, *lines, encoding=encoding).replace(b"\n", b"\r\n")
    (tmp_path / "in/head.nhdr").write_bytes(text)
    command("gaussian", f"--sigma={sigma}", "--volume", "-o", "out/", "in")
    assert names_in(tmp_path / "out") == ["head.nrrd"]
    assert abs(teem(tmp_path / "out/head.nrrd")[1] - blurred(VOLUME, sigma)).max() < TOLERANCE


def test_colour_and_time_are_not_reached_across(through):
    volume = noise((2, 5, 6, 7, 3), np.float32)
    _, result = through(nrrd(volume, "kinds: RGB-color domain domain domain time"))
    assert abs(result - blurred(volume, (0, 1.5, 1.5, 1.5, 0))).max() < TOLERANCE


@pytest.mark.parametrize(
    ("axes", "options", "spacing"),
    [
        ("TZCYX", {"imagej": True, "resolution": (2, 2)}, {"spacing": 1.5, "unit": "um"}),
        ("TZCYX", {"ome": True}, {"PhysicalSizeX": 0.5, "PhysicalSizeZ": 1.5}),
        (
            "CTZYX",
            {"ome": True},
            {"PhysicalSizeX": 500, "PhysicalSizeXUnit": "nm", "PhysicalSizeZ": 1.5},
        ),
        ("ZTCYX", {}, {}),
    ],
)
def test_a_hyperstack_is_blurred_along_z_alone(command, tmp_path, axes, options, spacing):
    stack = noise([{"T": 2, "Z": 6, "C": 2, "Y": 8, "X": 9}[axis] for axis in axes], np.float32)
    tifffile.imwrite(tmp_path / "in.tif", stack, metadata={"axes": axes} | spacing, **options)
    sigmas = {"Z": 0.5 if spacing else 1.5, "Y": 1.5, "X": 1.5}
    expected = blurred(stack, [sigmas.get(axis, 0) for axis in axes])
    command(*BLUR, "-o", "out.tif", "in.tif")
    assert abs(tifffile.imread(tmp_path / "out.tif") - expected).max() < TOLERANCE

    command("gaussian", "--sigma=0", "-o", "same.nrrd", "in.tif")
    command(*BLUR, "-o", "out.nrrd", "same.nrrd")
    assert abs(teem(tmp_path / "out.nrrd")[1].ravel() - expected.ravel()).max() < TOLERANCE

    command("gaussian", "--sigma=0", "-o", "same.tif", "same.nrrd")
    command(*BLUR, "-o", "again.tif", "same.tif")
    assert abs(tifffile.imread(tmp_path / "again.tif").ravel() - expected.ravel()).max() < TOLERANCE


def test_holes_weigh_nothing_and_stay(through):
    volume = VOLUME.copy()
    volume[4], volume[0, 2:5, 3] = np.nan, np.nan
    is_hole = np.isnan(volume)
    expected = blurred(np.nan_to_num(volume), 1.5) / blurred(~is_hole, 1.5)
    result = through(nrrd(volume), *BLUR, output="out.tif")
    assert (np.isnan(result) == is_hole).all()
    assert abs(result - expected)[~is_hole].max() < TOLERANCE


def test_the_bilateral_keeps_a_step_between_slices(through):
    step = np.where(np.arange(9) < 4, -1000, 1000)[:, None, None]
    volume = np.int16(step + 100 * (VOLUME - 0.5))
    steps = ("bilateral", "--spatial-sigma=1")
    flat, deep = (through(zipped(volume), *steps, *more)[1] - step for more in ((), ["--volume"]))
    assert abs(deep).max() < 25 and deep.std() < 0.7 * flat.std()


def test_in_a_chain(through):
    flat = ("gaussian", "--sigma=1")
    _, result = through(nrrd(VOLUME), *flat, "--then", *BLUR, "--then", *BLUR, "--then", *flat)
    expected = blurred(blurred(blurred(blurred(VOLUME, (0, 1, 1)), 1.5), 1.5), (0, 1, 1))
    assert abs(result - expected).max() < TOLERANCE


def flip_a_bit(data):
    return data[:-40] + bytes([data[-40] ^ 1]) + data[-39:]


REFUSED = {
    "cut off": (nrrd(VOLUME)[:-1], "cut off"),
    "cut-off gzip": (zipped(VOLUME)[:-4], "cut off"),
    "short gzip": (zipped(VOLUME).replace(b" 12 9", b" 12 10"), "cut off"),
    "checksum": (flip_a_bit(zipped(VOLUME)), "damaged"),
    "wrong type": (nrrd(VOLUME).replace(b"float", b"short"), "more data"),
    "int64": (nrrd(VOLUME).replace(b"float", b"int64"), "“int64”"),
    "bzip2": (nrrd(VOLUME).replace(b"raw", b"bzip2", 1), "raw or gzip"),
    "sizes": (nrrd(VOLUME).replace(b" 12 9", b" 12"), "“sizes”"),
    "huge": (nrrd(VOLUME).replace(b" 12 9", b" 12 9999999999"), "limit"),
    "comma": (nrrd(VOLUME, "spacings: 0,5 0,5 1"), "“spacings”"),
    "unit": (nrrd(VOLUME, "spacings: 500 500 1"), "Correct its spacing"),
    "no field": (nrrd(VOLUME, "spacings 1 1 2"), "no field"),
    "no data": (header(VOLUME, "data file: gone.raw"), "gone.raw"),
    "list": (header(VOLUME, "data file: LIST", "a.raw"), "single file"),
    "times": (nrrd(VOLUME, "kinds: domain domain time"), "not slices"),
    "vectors": (nrrd(VOLUME, "kinds: vector domain domain"), "first axes"),
    "signature": (b"N" + nrrd(VOLUME), "not a"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused_files(command, tmp_path, name):
    (tmp_path / "in.nrrd").write_bytes(REFUSED[name][0])
    said = said_about(command(*BLUR, "-o", "out.nrrd", "in.nrrd", status=1), "in.nrrd")
    assert REFUSED[name][1] in said and "\n" not in said
    assert names_in(tmp_path) == ["in.nrrd"]


def test_pages_that_make_no_volume(command, tmp_path):
    for last, saying in ((VOLUME[0, 1:], "size"), (np.uint8(VOLUME[0]), "type of number")):
        save_pages(tmp_path / "in.tif", [*VOLUME, last])
        assert saying in command(*BLUR, "-o", "out.tif", "in.tif", status=1).stderr
        assert "differ" in command("gaussian", "-o", "out.nrrd", "in.tif", status=1).stderr
    tifffile.imwrite(tmp_path / "in.tif", noise((2, 5, 8, 9), np.float32))
    assert "does not say" in command(*BLUR, "-o", "out.tif", "in.tif", status=1).stderr
    assert names_in(tmp_path) == ["in.tif"]


def test_a_reach_beyond_memory(command, tmp_path):
    text = header(VOLUME, "").replace(b"14 12 9", b"4096 4096 15000")
    with (tmp_path / "in.nrrd").open("wb") as file:
        file.write(text)
        file.truncate(len(text) + 4 * 4096**2 * 15000)
    result = command("gaussian", "--sigma=1500", "--volume", "-o", "o.nrrd", "in.nrrd", status=1)
    assert "slices each way needs" in result.stderr


def test_refused_arguments(command, tmp_path):
    (tmp_path / "in.nrrd").write_bytes(nrrd(VOLUME))
    files = ("--volume", "-o", "out.nrrd", "in.nrrd")
    assert "Only gaussian and bilateral" in command("denoise", *files, status=2).stderr
    assert "“radius”" in command("bilateral", "--spatial-sigma=20", *files, status=1).stderr
