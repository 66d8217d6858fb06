# SPDX-License-Identifier: GPL-3.0-or-later
"""JPEGs through nvJPEG: the real one where the tests must use a card, and else a stand-in."""

import os
import re

import numpy as np
import pytest
from batch_support import blobs, load, noise
from PIL import Image

BOTH = "decoded and encoded in/a.jpg"
IS_REAL = os.environ.get("GPU_FILTERS_BACKEND") == "gpu"
BLUR = ["gaussian", "--sigma", "0.6", "--jpeg-quality", "100"]


@pytest.fixture
def run(command, home):
    """Gives what nvJPEG did, and the command's messages."""
    libraries = home.command.parents[2] / "tests" / "faults" / "stand-in"
    if not IS_REAL and not (libraries / "libnvjpeg.so").exists():
        pytest.skip("built without CUDA")

    def run(*arguments, **variables):
        if not IS_REAL:
            variables["LD_LIBRARY_PATH"] = str(libraries)
        result = command(
            *arguments, "in", GPU_FILTERS_BACKEND="gpu", G_MESSAGES_DEBUG="gpu-filters", **variables
        )
        names = re.findall("nvJPEG has (.*)", result.stdout + result.stderr)
        return sorted(names), re.findall("^gpu-filters: .*", result.stderr, re.MULTILINE)

    return run


@pytest.fixture
def folder(tmp_path):
    """Eight files, of which only "a.jpg" is large enough for the card."""
    (tmp_path / "in").mkdir()
    colors = np.dstack([blobs(515, 521, seed) for seed in range(3)])
    picture = Image.fromarray(np.uint8(200 * colors) + noise(colors.shape) // 8)
    exif = Image.Exif()
    exif[0x13B] = "An artist"
    picture.save(tmp_path / "in" / "a.jpg", quality=90, exif=exif, dpi=(300, 300))
    for index in range(7):
        picture.resize((16, 16)).save(tmp_path / "in" / f"small{index}.jpg")
    return tmp_path / "in"


def header(path):
    data = path.read_bytes()
    return data[: data.index(b"\xff\xdb")]


def assert_alike(ours, theirs):
    assert header(ours) == header(theirs)
    difference = abs(np.int16(load(ours)) - load(theirs))
    assert difference.mean() < 1
    assert difference.max() <= 8


@pytest.mark.parametrize(
    "steps", [BLUR, ["tone-map", "--jpeg-quality", "100"]], ids=["blur", "measures"]
)
def test_both_routes_agree(run, folder, tmp_path, steps):
    assert run(*steps, "-o", "card/") == ([BOTH], [])
    assert run(*steps, "--backend", "cpu", "-o", "cpu/") == ([], [])
    assert_alike(tmp_path / "card" / "a.jpg", tmp_path / "cpu" / "a.jpg")


@pytest.mark.parametrize("subsampling", ["4:4:4", "4:2:2", "4:2:0"])
def test_optimized_tables_and_restart_markers(run, command, folder, tmp_path, subsampling):
    """Our own files have the markers."""
    Image.open(folder / "a.jpg").save(folder / "a.jpg", subsampling=subsampling, optimize=True)
    command(*BLUR, "--backend=cpu", "-o", "in/b.jpg", "in/a.jpg")
    assert run(*BLUR, "-o", "card/") == ([BOTH, "decoded and encoded in/b.jpg"], [])
    run(*BLUR, "--backend", "cpu", "-o", "cpu/")
    for name in ("a.jpg", "b.jpg"):
        assert_alike(tmp_path / "card" / name, tmp_path / "cpu" / name)


def test_a_long_scan_whose_blocks_all_look_alike(run, folder):
    """Three grey blocks are relabelled as one MCU, so its start cannot be guessed midway."""
    Image.fromarray(noise((520, 3 * 520))).save(folder / "a.jpg")
    data = (folder / "a.jpg").read_bytes()
    frame, scan = data.index(b"\xff\xc0"), data.index(b"\xff\xda")
    data = (
        data[:frame]
        + bytes.fromhex("ffc0 0011 08 0208 0208 03 011100 021100 031100")
        + data[frame + 13 : scan]
        + bytes.fromhex("ffda 000c 03 0100 0200 0300 003f00")
        + data[scan + 10 :]
    )
    (folder / "a.jpg").write_bytes(data)
    (folder / "gap.jpg").write_bytes(data[:200_000] + data[201_000:])
    names, messages = run(*BLUR, "-o", "card/", status=1)
    assert names == [BOTH]
    assert len([it for it in messages if "damaged" in it]) == 1


def test_a_turned_picture_is_only_encoded_on_the_card(run, folder, tmp_path):
    exif = Image.Exif()
    exif[0x112] = 6
    Image.open(folder / "a.jpg").save(folder / "a.jpg", exif=exif)
    assert run(*BLUR, "-o", "card/") == (["encoded in/a.jpg"], [])
    run(*BLUR, "--backend", "cpu", "-o", "cpu/")
    assert_alike(tmp_path / "card" / "a.jpg", tmp_path / "cpu" / "a.jpg")


def test_other_kinds_and_damage_go_to_libjpeg(run, folder, tmp_path):
    data, picture = (folder / "a.jpg").read_bytes(), Image.open(folder / "a.jpg")
    picture.save(folder / "progressive.jpg", progressive=True)
    picture.convert("L").save(folder / "gray.jpg")
    (folder / "cut.jpg").write_bytes(data[:-3000])
    (folder / "gap.jpg").write_bytes(data[:9000] + data[12000:])
    names, messages = run(*BLUR, "-o", "card/", status=1)
    assert names == [BOTH]
    assert len([it for it in messages if "damaged" in it]) == 2
    assert messages == run(*BLUR, "--backend", "cpu", "-o", "cpu/", status=1)[1]


@pytest.mark.skipif(IS_REAL, reason="only the stand-in fails on request")
@pytest.mark.parametrize(
    "call", ["CreateEx", "EncoderStateCreate", "JpegStreamParse", "DecodeJpeg", "EncodeImage"]
)
def test_a_failure_is_silent_and_costs_nothing(run, folder, tmp_path, call):
    done = ["encoded in/a.jpg"] if call in ("JpegStreamParse", "DecodeJpeg") else []
    assert run(*BLUR, "-o", "card/", GF_STAND_IN_FAIL=f"nvjpeg{call}") == (done, [])
    run(*BLUR, "--backend", "cpu", "-o", "cpu/")
    assert_alike(tmp_path / "card" / "a.jpg", tmp_path / "cpu" / "a.jpg")
