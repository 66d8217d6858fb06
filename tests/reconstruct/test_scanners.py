# SPDX-License-Identifier: GPL-3.0-or-later
"""Folders of lab scanners, with their settings files, and what NXtomo states."""

import re
import shutil

import h5py
import numpy as np
import pytest
import tifffile

from support.phantom import BLACK, WHITE, Scan

# Voxels of 0.05 mm, magnified 4 times.
SETTINGS = {
    "part.xtekct": """[XTekCT]
Name=part
InputFolderName=
SrcToObject=6.0
SrcToDetector=24.0
DetectorPixelsX=64
DetectorPixelsY=3
DetectorPixelSizeX=0.2
DetectorPixelSizeY=0.2
WhiteLevel=30000
Projections=120
InitialAngle=0
AngularStep=3
""",
    "bone_.log": """[System]
Scanner=SkyScan1275
Camera Pixel Size (um)=100
[Acquisition]
Data Directory=C:\\Zähne
Filename Prefix=bone_
Filename Index Length=8
Number Of Files=  120
Number Of Rows= 3
Number Of Columns= 64
Camera binning=2x2
Optical Axis (line)= 1
Object to Source (mm)=6.0
Camera to Source (mm)=24.0
Image Pixel Size (um)=50.0
Rotation Step (deg)=2.0
Rotation Direction=CW
[Reconstruction]
Sub-scan post alignment [0]=-2.0
; a remark
""",
    "Dark plug2.pca": """[Geometry]
FDD=24.0
FOD=6.0
VoxelSizeX=0.05
cy=1.0
[CT]
NumberImages=120
RotationSector=360
[CalibValue]
NumberImages=18
[Image]
DimX=64
DimY=3
FreeRay=30000
""",
}
NIKON, BRUKER, WAYGATE = SETTINGS
VIEWS = {
    NIKON: (np.arange(120) * -3.0, "part_{:04}.tif", 1),
    BRUKER: (np.arange(120) * -2.0, "bone_{:08}.tif", 0),
    WAYGATE: (np.arange(121) * 3.0, "Dark plug2{:05}.tif", 1),
}
CONE = Scan(width=64, radius=27, distance=120)


def write_scan(folder, settings):
    angles, name, first = VIEWS[settings]
    folder.mkdir(parents=True, exist_ok=True)
    sums = Scan(angles, width=64, radius=27, distance=120).sums()
    for index, view in enumerate(np.uint16(np.round(WHITE * np.exp(-sums)))):
        tifffile.imwrite(folder / name.format(first + index), view)
    for other in ["bone_arc.tif", "plug_bright_60kV.tif", "plug_Dark_3000.tif"]:
        tifffile.imwrite(folder / other, np.full((3, 64), 900, np.uint16))
    (folder / settings).write_text(SETTINGS[settings], encoding="latin-1")
    return folder / settings


def edit(path, pattern, replacement):
    text = re.sub(pattern, replacement, path.read_text("latin-1"), flags=re.MULTILINE)
    path.write_text(text, "latin-1")


@pytest.mark.parametrize("name", SETTINGS)
def test_a_folder_needs_nothing_said(reconstruct, tmp_path, name):
    path = write_scan(tmp_path / "scan", name)
    volume = reconstruct("scan")
    assert CONE.density_error(volume * 0.05) < 0.02
    assert f"From {name}: source-distance 6 (" in reconstruct.result.stdout
    assert "Projections: 120 of 64 × 3 pixels; flats: 0; darks: 0" in reconstruct.result.stdout
    assert "passed over" not in reconstruct.result.stderr
    with tifffile.TiffFile(tmp_path / "volume.tif") as tiff:
        record = tiff.pages[0].description
    assert "source-distance=6 detector-distance=24 " in record
    assert f"angle-range={120 * VIEWS[name][0][1]:g} " in record

    text = re.sub(r"(?<=\d)\.(?=\d)", ",", SETTINGS[name]).upper().replace("=", " = ")
    path.write_text(text.strip(), "utf-8-sig", newline="\r\n")
    assert np.array_equal(reconstruct(path), volume)


def test_named_arguments_win(reconstruct, tmp_path):
    path = write_scan(tmp_path / "scan", NIKON)
    edit(path, "^SrcToObject=.*", "")
    reconstruct.run("scan", "--source-distance", 12, "--white-level", 0)
    assert "voxels of 0.1 mm" in reconstruct.result.stdout
    assert "Open beam: estimated" in reconstruct.result.stdout


def test_a_distance_of_0_means_a_parallel_beam(reconstruct, tmp_path):
    path = write_scan(tmp_path / "scan", NIKON)
    for index, view in enumerate(Scan(VIEWS[NIKON][0], width=64, radius=27).counts()):
        tifffile.imwrite(path.with_name(f"part_{index + 1:04}.tif"), view)
    printed = reconstruct.run("scan", "--source-distance", 0).stdout
    assert "a parallel beam" in printed
    assert "voxels of 0.05 mm" in printed


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "said"),
    [
        (NIKON, "InitialAngle=0", "InitialAngle=400", "start-angle -40 (InitialAngle)"),
        (NIKON, "^Name=part", "DetectorOffsetY=0.1", "source-offset 0.5 (DetectorOffsetY)"),
        (BRUKER, r"\(line\)= 1", "(line)=0", "source-offset -1 (Optical Axis (line))"),
        (BRUKER, r"(?s)1275(.*)120", r"1172\g<1>121", "Projections: 120"),
        (WAYGATE, "cy=1.0", "cy=1.5", "source-offset 0.5 (cy)"),
    ],
)
def test_other_keys(reconstruct, tmp_path, name, pattern, replacement, said):
    edit(write_scan(tmp_path / "scan", name), pattern, replacement)
    assert said in reconstruct.run("scan").stdout


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "key"),
    [
        (NIKON, "^SrcToDetector.*", "", "SrcToDetector"),
        (NIKON, "=24.0", "=2.4", "SrcToDetector"),
        (NIKON, "=6.0", "=0", "SrcToObject"),
        (NIKON, "=120", "=130", "Projections is 130"),
        (NIKON, "X=64", "X=128", "DetectorPixelsX is 128"),
        (NIKON, "Y=0.2", "Y=0.4", "DetectorPixelSizeY"),
        (NIKON, "Step=3", "Step=three", "AngularStep"),
        (NIKON, "Step=3\n", "Step=2.", "AngularStep"),
        (BRUKER, r"(?s)Rotation Step.*", "", "Rotation Step"),
        (BRUKER, r"(?s)\[Acq.*", "", "Number Of Files"),
        (BRUKER, "=  120", "=121", "Number Of Files is 121"),
        (BRUKER, "Rows= 3", "Rows=6", "Number Of Rows is 6"),
        (WAYGATE, "00\n", "", "FreeRay"),
        (WAYGATE, "=120", "=60", "NumberImages is 60"),
        (WAYGATE, "(?s).*", "", "NumberImages"),
    ],
)
def test_faulty_settings(reconstruct, tmp_path, name, pattern, replacement, key):
    edit(write_scan(tmp_path / "scan", name), pattern, replacement)
    reconstruct.refuses("scan", saying=[name, key])


def test_the_extra_image_counts_where_the_user_counts_it(reconstruct, tmp_path):
    write_scan(tmp_path / "scan", WAYGATE)
    np.savetxt(tmp_path / "list", VIEWS[WAYGATE][0])
    for options, count in [
        ("--angle-range 360", 120),
        ("--angle-range 360 --include-end", 121),
        ("--angles-file list", 121),
    ]:
        assert CONE.density_error(reconstruct("scan", *options.split()) * 0.05) < 0.02
        assert f"Projections: {count} " in reconstruct.result.stdout


def test_copies_of_the_settings_and_subfolders(reconstruct, tmp_path):
    path = write_scan(tmp_path / "scan", NIKON)
    expected = reconstruct("scan")
    (tmp_path / "scan" / "Views").mkdir()
    for view in list(path.parent.glob("part_*.tif")):
        view.rename(path.parent / "Views" / view.name)
    edit(path, "FolderName=", r"FolderName=Views\\")
    edit(shutil.copy(path, path.with_name("part_01.xtekct")), "=6.0", "=7.0")
    path.with_name("other.log").write_text("[Acquisition]\nExposure=1\n")
    assert np.array_equal(reconstruct("scan"), expected)


@pytest.mark.parametrize("second", ["", "second"])
def test_two_scans_are_listed(reconstruct, tmp_path, second):
    expected = reconstruct(write_scan(tmp_path / "scan", NIKON).parent)
    write_scan(tmp_path / "scan" / second, BRUKER)
    reconstruct.refuses("scan", out="other.tif", saying=[NIKON, BRUKER])
    assert np.array_equal(reconstruct(f"scan/{NIKON}"), expected)
    assert np.array_equal(reconstruct("scan", "--projections", "part_*"), expected)


def test_a_second_scan_without_settings(reconstruct, small, tmp_path):
    small.write(write_scan(tmp_path / "scan", NIKON).parent)
    reconstruct.refuses("scan", saying=["proj_0000.tif", "second scan"])
    assert "a cone beam" in reconstruct.run(f"scan/{NIKON}").stdout
    assert "a parallel beam" in reconstruct.run("scan", "--projections", "proj*", out="o").stdout


def write_entry(file, small, entry="entry", detector="detector", angles="sample/rotation_angle"):
    """A dark, a flat, the views and two more for alignment."""
    views = small.counts()
    levels = [np.full_like(views[:1], level) for level in (BLACK, WHITE)]
    group = file.create_group(f"{entry}/instrument/{detector}")
    group["data"] = np.concatenate([*levels, views, views[[7, 3]]])
    group["image_key"] = [2, 1, *[0] * 122]
    group["image_key_control"] = [2, 1, *[0] * 120, -1, -1]
    file[f"{entry}/{angles}"] = [0, 0, *small.angles, 90, 0]
    return group


@pytest.mark.parametrize(("size", "units"), [(6.5, "µm"), (6.5e-6, np.bytes_("m")), (0.0065, "mm")])
def test_what_nxtomo_states(reconstruct, small, tmp_path, size, units):
    with h5py.File(tmp_path / "scan.nx", "w") as file:
        detector = write_entry(file, small)
        for name, value, unit in [
            ("x_pixel_size", size, units),
            ("distance", [5.0] * 124, "cm"),
            ("/entry/instrument/beam/incident_energy", 19000, "eV"),
        ]:
            detector.create_dataset(name, data=value).attrs["units"] = unit
    assert small.density_error(reconstruct("scan.nx") * 0.0065) < 0.01
    for words in ["Projections: 120 ", "propagation-distance 50 (distance)", "energy 19 ("]:
        assert words in reconstruct.result.stdout
    assert "per pixel" in reconstruct.run("scan.nx", "--pixel-size", 0, out="other.tif").stdout


def test_a_size_without_units_is_not_guessed(reconstruct, small, tmp_path):
    with h5py.File(tmp_path / "scan.nx", "w") as file:
        write_entry(file, small)["x_pixel_size"] = 6.5
    assert "per pixel" in reconstruct.run("scan.nx").stdout
    assert "x_pixel_size is not used" in reconstruct.result.stderr


def test_diamonds_layout_and_two_entries(reconstruct, small, tmp_path):
    with h5py.File(tmp_path / "scan.nxs", "w") as file:
        write_entry(file, small, "first", "imaging", "imaging/gts_theta_value")
        write_entry(file, Scan(width=48, radius=20), "second")
    reconstruct.refuses("scan.nxs", saying=["first, second"])
    assert small.density_error(reconstruct("scan.nxs", "--projections", "first")) < 0.01
    assert "from scan.nxs" in reconstruct.result.stdout


@pytest.mark.parametrize("link", ["virtual", "nested", "external"])
def test_a_missing_source_is_named(reconstruct, small, tmp_path, link):
    def virtual(group, source, shape):
        layout = h5py.VirtualLayout(shape, "u2")
        layout[:] = h5py.VirtualSource(source, "data", shape)
        group.create_virtual_dataset("data", layout)

    (tmp_path / "in").mkdir()
    with h5py.File(tmp_path / "in" / "scan.nx", "w") as file:
        detector = write_entry(file, small)
        frames = detector.pop("data")[:]
        with h5py.File(tmp_path / "in" / "frames.h5", "w") as source:
            source["data"] = frames
        with h5py.File(tmp_path / "in" / "middle.h5", "w") as middle:
            virtual(middle, "frames.h5", frames.shape)
        if link == "external":
            detector["data"] = h5py.ExternalLink("frames.h5", "data")
        else:
            virtual(detector, "middle.h5" if link == "nested" else "./frames.h5", frames.shape)
    assert small.density_error(reconstruct("in/scan.nx")) < 0.01
    (tmp_path / "in" / "frames.h5").unlink()
    reconstruct.refuses("in/scan.nx", out="other.tif", saying=["frames.h5", "missing"])
