# SPDX-License-Identifier: GPL-3.0-or-later
"""Scans as scanners and people save them, and scans that are faulty."""

import shutil

import h5py
import numpy as np
import pytest
import tifffile
from PIL import Image

from support.phantom import BLACK, WHITE, Scan

CENTER = ["--center-offset", 0]


@pytest.fixture
def expected(reconstruct, scan):
    return reconstruct(scan, *CENTER)


def level(small, value, count=2):
    return np.full((count, small.height, small.width), value, np.uint16)


def test_it_says_what_it_understood(reconstruct, scan):
    assert reconstruct.run("scan", "--pixel-size", 0.05).stdout.splitlines() == [
        "Projections: 120 of 64 × 3 pixels; flats: 1; darks: 1; other files passed over: 0",
        "Angles: from 0° over 180°, without the end, in steps of 1.5°",
        "Geometry: a parallel beam",
        "scan: center-offset 0.000",
        "scan: tilt 0.000",
        "Volume: slices 0 to 2, of 64 × 64 voxels of 0.05 mm; attenuation in 1/mm",
    ]


@pytest.mark.parametrize(
    ("projection", "flat", "dark"),
    [
        ("object_{}.tif", "OB_1.TIF", "Dc_1.tiff"),
        ("raw/{}.png", "Flats/1.png", "darks/1.png"),
        ("p{}.tif", "ref_1.tif", "dark_ref_1.tif"),
        ("Zähne {} of 120.tif", "DarkRoom white.tif", "white lamp darkfield.tif"),
    ],
)
def test_usual_names(reconstruct, small, expected, tmp_path, projection, flat, dark):
    frames = {projection.format(i): view for i, view in enumerate(small.counts())}
    frames |= {flat: level(small, WHITE)[0], dark: level(small, BLACK)[0]}
    for name, frame in frames.items():
        (tmp_path / "named" / name).parent.mkdir(exist_ok=True, parents=True)
        Image.fromarray(frame).save(tmp_path / "named" / name)
    assert np.array_equal(reconstruct("named", *CENTER), expected)


def test_patterns(reconstruct, scan, expected, tmp_path):
    (scan / "flat.tif").rename(tmp_path / "beam.tif")
    (scan / "dark.tif").rename(scan / "off.tif")
    for path in list(scan.glob("proj*")):
        shutil.copy(path, scan / path.name.replace("proj", "white"))
        path.rename(scan / path.name.replace("proj", "dark_oak"))
    reconstruct.refuses(scan, out="other.tif", saying=["projections"])
    patterns = ["--projections", "dark_oak*", "--flats", "../beam.*", "--darks", "off.tif;off.*"]
    assert np.array_equal(reconstruct(scan, *patterns, *CENTER), expected)
    reconstruct.refuses(scan, "--flats", "nothing*", saying=["nothing*"])


def test_stray_files_are_counted(reconstruct, scan, expected):
    reconstruct.run(scan, *CENTER, out=scan)
    reconstruct.run(scan, *CENTER, out=scan / "earlier.tif")
    for name in ["scan.log", "Thumbs.db", "._proj_0001.tif"]:
        (scan / name).write_text("stray")
    for name in ["overview.png", *(f"thumb_{i}.png" for i in range(200))]:
        Image.new("L", (8, 8)).save(scan / name)
    assert np.array_equal(reconstruct(scan, *CENTER), expected)
    assert "passed over: 208" in reconstruct.result.stdout


def test_flats_of_unusual_names_are_pointed_out(reconstruct, scan):
    (scan / "flat.tif").rename(scan / "io000000.tif")
    reconstruct.refuses(scan, saying=["io000000.tif is passed over", "flats"])


def test_two_series_are_asked_about(reconstruct, small, scan):
    small.write(scan, name="proj_again_{}.tif")
    reconstruct.refuses(scan, saying=["proj_0000.tif", "proj_again_0.tif"])


@pytest.mark.parametrize("name", ["run{}/p{{:03}}.tif", "scan{}_{{:03}}.tif", "take {}/{{}}.tif"])
def test_two_runs_are_listed(reconstruct, small, tmp_path, name):
    for run, count in [(1, 120), (2, 20)]:
        path = tmp_path / "scan" / name.format(run)
        small.write(path.parent, small.counts()[:count], path.name)
    reconstruct.refuses("scan", saying=[name.format(run).format(0) for run in (1, 2)])


@pytest.mark.parametrize(
    ("own", "other", "flat"),
    [
        ("oak.tif", "elm.tif", "elm_flat.tif"),
        ("scan_1.tif", "scan_2.tif", "flat_2.tif"),
        ("oak.tif", "elm/views.tif", "elm/flat.tif"),
    ],
)
def test_a_neighbours_flats_are_asked_about(reconstruct, small, tmp_path, own, other, flat):
    (tmp_path / "elm").mkdir()
    for name, frames in [(own, small.counts()), (other, small.counts()), (flat, level(small, 9))]:
        tifffile.imwrite(tmp_path / name, frames)
    reconstruct.refuses(own, saying=[flat, other, "flats"])
    reconstruct.refuses(".", saying=[own, other])
    (tmp_path / flat).rename(tmp_path / "flat.tif")
    tifffile.imwrite(tmp_path / "flat.tif", level(small, WHITE))
    assert "flats: 2" in reconstruct.run(own).stdout


@pytest.mark.parametrize(
    ("before", "after", "named"),
    [([BLACK, WHITE, WHITE], [], "s0001"), ([WHITE], [], "s0001"), ([], [BLACK] * 3, "s0120")],
)
def test_flats_and_darks_in_the_series(reconstruct, small, tmp_path, before, after, named):
    ends = [[level(small, value)[0] for value in end] for end in (before, after)]
    frames = np.random.default_rng(1).poisson([*ends[0], *small.counts(), *ends[1]])
    (tmp_path / "scan").mkdir()
    for index, frame in enumerate(np.uint16(frames)):
        tifffile.imwrite(tmp_path / "scan" / f"s{index:04}.tif", frame)
    reconstruct.refuses("scan", "--angle-range", 180, *CENTER, saying=["s0", "Flats or darks"])
    assert before[:1] == [BLACK] or named in reconstruct.result.stderr


@pytest.mark.parametrize(
    ("name", "is_sorted"),
    [
        ("t_{a:.3f}_{i:03}.tif", False),
        ("t_{a:.3f}_{i:03}.tif", True),
        ("t_{i}_{a:.0f}.tif", False),
        ("t_{a:.0f}_{i}.tif", False),
    ],
)
def test_angles_in_names(reconstruct, tmp_path, name, is_sorted):
    scan = Scan(np.arange(180.0) * 67 % 180, width=64, radius=29)
    folder = scan.write(tmp_path / "scan")
    for index, angle in enumerate(scan.angles):
        (folder / f"proj_{index:04}.tif").rename(folder / name.format(a=angle, i=index))
    np.savetxt(folder / "angles.txt", np.sort(scan.angles) if is_sorted else scan.angles)
    assert scan.density_error(reconstruct(folder, *CENTER)) < 0.01


@pytest.mark.parametrize(("mode", "name"), [("RGB", "JPG"), ("RGB", "png"), ("L", "jpeg")])
def test_photographs(reconstruct, small, tmp_path, mode, name):
    light = 0.8 * np.exp(-small.sums())
    exif = Image.Exif()
    exif[0x010F] = "A camera's maker"
    (tmp_path / "scan").mkdir()
    for index, view in enumerate(np.uint8(np.round(255 * (1.055 * light ** (1 / 2.4) - 0.055)))):
        options = {"exif": exif.tobytes()} if mode == "L" else {}
        path = tmp_path / "scan" / f"IMG_{index:04}.{name}"
        Image.fromarray(view).convert(mode).save(path, quality=100, **options)
    assert small.density_error(reconstruct("scan")) < 0.03
    assert small.density_error(reconstruct("scan", "--white-level", 231)) < 0.03


def test_jpeg_previews_are_passed_over(reconstruct, small, scan, expected):
    for index in range(120):
        Image.new("L", (small.width, small.height)).save(scan / f"proj_{index:04}.jpg")
    Image.new("L", (8, 8)).save(scan / "on white.jpg")
    assert np.array_equal(reconstruct(scan, *CENTER), expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_counts_are_the_stored_numbers(reconstruct, small, tmp_path, dtype):
    counts = np.round(250 * np.exp(-small.sums())).astype(dtype)
    for name in ["minisblack", "miniswhite"]:
        tifffile.imwrite(tmp_path / f"{name}.tif", counts, photometric=name)
    expected = reconstruct("minisblack.tif")
    assert np.array_equal(reconstruct("miniswhite.tif"), expected)
    ramp = np.uint16([np.arange(256) * 257] * 3)
    tifffile.imwrite(tmp_path / "palette.tif", np.uint8(counts), colormap=ramp)
    assert reconstruct("palette.tif") == pytest.approx(expected, abs=1e-5)


def test_one_tiff(reconstruct, small, scan, expected):
    tifffile.imwrite(scan / "stack.tif", small.counts(), compression="zlib")
    assert np.array_equal(reconstruct(scan / "stack.tif", *CENTER), expected)


def test_attenuations(reconstruct, small, expected, tmp_path):
    (tmp_path / "sums").mkdir()
    tifffile.imwrite(tmp_path / "sums" / "all.tif", np.float32(small.sums()))
    assert reconstruct("sums", "--input", "sum") == pytest.approx(expected, abs=1e-4)
    assert "input to sum" not in reconstruct.result.stderr
    reconstruct.refuses("sums", out="o", saying=["input to sum"])


def data_exchange(file, small):
    file.create_dataset("exchange/data", data=small.counts(), compression="gzip")
    file["exchange/data_white"] = level(small, WHITE)
    file["exchange/data_dark"] = level(small, BLACK)[0]
    file["exchange/theta"] = np.radians(small.angles)


def nxtomo(file, small):
    frames = [level(small, BLACK), level(small, 1), small.counts()[::-1], level(small, WHITE)]
    entry = file.create_group("entry0000")
    entry["instrument/detector/data"] = np.concatenate(frames)
    entry["instrument/detector/image_key"] = [2, 2, 3, 3, *[0] * 120, 1, 1]
    entry["sample/rotation_angle"] = np.radians([0, 0, 0, 0, *small.angles[::-1], 0, 0])
    entry["sample/rotation_angle"].attrs["units"] = "rad"


@pytest.mark.parametrize("layout", [data_exchange, nxtomo])
def test_hdf5(reconstruct, small, expected, tmp_path, layout):
    path = tmp_path / "scan.data"
    with h5py.File(path, "w") as file:
        layout(file, small)
    assert reconstruct(path, *CENTER) == pytest.approx(expected, abs=1e-6)
    path.write_bytes(path.read_bytes()[:-3000])
    reconstruct.refuses(path, saying=["scan.data", "truncated"])


def test_compression_filter_is_used_or_named(reconstruct, small, tmp_path):
    with h5py.File(tmp_path / "scan.h5", "w") as file:
        file.create_dataset("exchange/data", data=small.counts(), compression="lzf")
    saying = ["scan.h5", "lzf", "bitshuffle"]
    reconstruct.refuses("scan.h5", saying=saying, HDF5_PLUGIN_PATH=str(tmp_path))
    assert "120 of 64" in reconstruct.run("scan.h5").stdout


def test_other_hdf5(reconstruct, tmp_path):
    with h5py.File(tmp_path / "other.h5", "w") as file:
        file["data"] = np.zeros((4, 4, 4))
    reconstruct.refuses("other.h5", saying=["other.h5", "exchange/data", "image_key"])


ANGLE_FILES = {
    "header": lambda angles: "# by hand\nViews: 120\nangle\n" + "\n".join(map(str, angles)),
    "windows": lambda angles: "\ufeff" + "".join(f"{it}\r\n\r\n" for it in angles),
    "index": lambda angles: "".join(f"{i + 1}\t{it}\n" for i, it in enumerate(angles)),
    "csv": lambda angles: (
        "n,ms,Angle (°)\n" + "".join(f"{i},{i * i},{it:g}\n" for i, it in enumerate(angles))
    ),
    "commas": lambda angles: "".join(f"{it}\n" for it in angles).replace(".", ","),
    "german": lambda angles: (
        "Nr;Winkel\n" + "".join(f"{i};{it:g}\n" for i, it in enumerate(angles)).replace(".", ",")
    ),
    "names": lambda angles: "".join(f'"p{i}.tif", {it}°\n' for i, it in enumerate(angles)),
    "preamble": lambda angles: (
        "Views\tFrames\tms\n120\t1\t500\nView\tAngle(deg)\tTime (s)\n"
        + "".join(f"{i + 1}\t{it}\t{i * 0.51:.2f}\n" for i, it in enumerate(angles))
    ),
    "notes": lambda angles: (
        "index,angle,note\n0,0,beam dump\n1,1.5,\n"
        + "".join(f"{i},{it},ok\n" for i, it in enumerate(angles) if i > 1)
    ),
    "sparse-notes": lambda angles: (
        'n;note;angle;more\n0;"2 refills, 8 ms";0;x y\n'
        + "".join(f"{i};;{it}\n" for i, it in enumerate(angles) if i > 0)
    ),
    "one-line": lambda angles: ",".join(map(str, angles)),
}


@pytest.mark.parametrize("style", ANGLE_FILES)
def test_angle_files(reconstruct, small, scan, expected, tmp_path, style):
    encoding = {"csv": "cp1252", "index": "utf-16"}.get(style, "utf-8")
    (tmp_path / "list").write_bytes(ANGLE_FILES[style](small.angles).encode(encoding))
    assert np.array_equal(reconstruct(scan, "--angles-file", "list", *CENTER), expected)


@pytest.mark.parametrize(
    ("lines", "last"),
    [([f"{i},{2 * i}" for i in range(120)], "238°"), ([f"{i},0" for i in range(120)], "119°")],
)
def test_a_comma_parts_columns_or_decimals(reconstruct, scan, lines, last):
    (scan / "angles.txt").write_text("\n".join(lines))
    assert f"between 0° and {last}" in reconstruct.run(scan, *CENTER, "--force").stdout


@pytest.mark.parametrize(
    ("angles", "saying"),
    [
        (np.arange(119), "119 angles for 120"),
        (np.linspace(0, np.pi, 120), "radians"),
        ([*range(70), "oops", *range(49)], "Line 71"),
        ([5] * 120, "alike"),
        ([], "no angles"),
        (["index,angle", *(f"{i}," for i in range(120))], "which column"),
        (["n,angle", *(f"{i},{i * 1.5:g}" for i in range(120)), "Total,9"], "Line 122"),
        ([f"{i} {i * i} {i * 1.5}" for i in range(120)], "which column"),
    ],
)
def test_bad_angles(reconstruct, scan, angles, saying):
    (scan / "angles.txt").write_text("\n".join(map(str, angles)))
    reconstruct.refuses(scan, saying=["angles.txt", saying])


def test_missing_projection(reconstruct, small, scan):
    (scan / "proj_0017.tif").unlink()
    reconstruct.refuses(scan, saying=["proj_0016.tif", "17", "missing"])
    np.savetxt(scan / "angles.txt", np.delete(small.angles, 17))
    assert small.density_error(reconstruct(scan)) < 0.01


@pytest.mark.parametrize("name", ["proj_0000.tif", "proj_0060.tif", "flat.tif"])
@pytest.mark.parametrize("fault", ["cut", "empty", "size"])
def test_faulty_frame(reconstruct, scan, name, fault):
    path = scan / name
    if fault == "size":
        tifffile.imwrite(path, np.ones((3, 60), np.uint16))
    else:
        path.write_bytes(path.read_bytes()[:-100] if fault == "cut" else b"")
    reconstruct.refuses(scan, saying=[name])


@pytest.mark.parametrize("value", [0, np.nan])
def test_blank_projection(reconstruct, scan, value):
    tifffile.imwrite(scan / "proj_0033.tif", np.full((3, 64), value, np.float32))
    reconstruct.refuses(scan, saying=["proj_0033.tif"])
    reconstruct.refuses(scan, "--repair", "none", saying=["proj_0033.tif"])


def test_flats_no_brighter_than_darks(reconstruct, scan):
    shutil.copy(scan / "dark.tif", scan / "flat.tif")
    reconstruct.refuses(scan, saying=["flats are no brighter than the darks"])


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--source-distance 90 --detector-distance 50 --pixel-size 1", "nearer than the axis"),
        ("--source-distance 90 --pixel-size 1", "both"),
        ("--source-distance 90 --detector-distance 99", "pixel-size"),
        ("--source-distance 90 --detector-distance 99 --pixel-size 50", "in mm"),
        ("--center-offset 40", "misses the detector"),
        ("--last-slice 3", "slices 0 to 2"),
        ("--binning 4", "at most 3"),
    ],
)
def test_impossible_settings(reconstruct, scan, options, saying):
    reconstruct.refuses(scan, *options.split(), saying=[saying])


def test_usage(reconstruct, scan):
    reconstruct.refuses(scan, scan, saying=["one SCAN"], status=2)
    reconstruct.refuses(scan, "--then", "gaussian", saying=["reconstruct"], status=2)
    reconstruct.refuses("nowhere", saying=["nowhere"])
