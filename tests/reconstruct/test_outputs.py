# SPDX-License-Identifier: GPL-3.0-or-later
"""Volumes as other programs read them, whole or not at all, and in ranges."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
import tifffile

from support.phantom import Scan

MANUAL = Path(__file__).parents[2] / "docs" / "tomography.md"
IMAGEJ = Path("/usr/share/java/ij.jar")
CONE = ["--source-distance", 100, "--detector-distance", 400, "--pixel-size", 0.2]
GIVEN = ["--angle-range", 360, "--center-offset", 0.3, "--tilt", 1.5, "--force"]


def test_tiff_in_imagej(reconstruct, scan, tmp_path):
    if not IMAGEJ.exists() or not shutil.which("xvfb-run"):
        pytest.skip("ImageJ is not installed")
    volume = reconstruct(scan, *CONE, *GIVEN)
    (tmp_path / "read.ijm").write_text(
        "open(getArgument()); getVoxelSize(x, y, z, unit); setSlice(3);"
        "print(nSlices, x, y, z, unit, d2s(getPixel(30, 20), 8));"
    )
    command = ["xvfb-run", "-a", "java", f"-Duser.home={tmp_path}", "-jar", IMAGEJ, "-batch"]
    files = [tmp_path / "read.ijm", tmp_path / "volume.tif"]
    printed = subprocess.run([*command, *files], capture_output=True, text=True, timeout=300)
    *shape, value = printed.stdout.split()
    assert shape == ["3", "0.05", "0.05", "0.05", "mm"]
    assert float(value) == pytest.approx(volume[2, 20, 30], abs=1e-7)


def test_nrrd_in_teem(reconstruct, scan, tmp_path):
    volume = reconstruct(scan, *CONE, *GIVEN)
    reconstruct.run(scan, *CONE, *GIVEN, "--first-slice", 1, out="volume.nrrd")
    command = ["teem-unu", "save", "-i", tmp_path / "volume.nrrd", "-f", "nrrd", "-e", "ascii"]
    header, values = subprocess.check_output(command, text=True).split("\n\n", 1)
    assert "sizes: 64 64 2" in header
    steps_and_origin = np.float64(re.findall(r"\((\S+),(\S+),(\S+)\)", header))
    assert steps_and_origin == pytest.approx(0.05 * np.vstack([np.eye(3), [0, 0, 1]]))
    assert 'space units: "mm" "mm" "mm"' in header
    assert np.float32(values.split()) == pytest.approx(volume[1:].ravel(), rel=1e-6)


def test_the_record_makes_the_volume_again(reconstruct, tmp_path):
    folder = Scan(height=33, offset=1.7, tilt=2).write(tmp_path / "scan")
    volume = reconstruct(folder, "--filter", "hann")
    with tifffile.TiffFile(tmp_path / "volume.tif") as tiff:
        record = tiff.pages[0].description.split("GPU Filters volume v1: ")[1]
    options = []
    for name, value in (pair.split("=") for pair in record.split()):
        options += {"true": [f"--{name}"], "false": [f"--no-{name}"]}.get(
            value, [f"--{name}", value]
        )
    assert "find-center=false" in record
    assert np.array_equal(reconstruct(folder, *options), volume)


@pytest.mark.parametrize("beam", [[], CONE], ids=["parallel", "cone"])
def test_ranges_side_by_side_equal_the_whole(reconstruct, tmp_path, beam):
    Scan(np.arange(140) * 2.5, width=48, height=20, radius=20).write(tmp_path / "scan")
    options = [*beam, *GIVEN, "--remove-rings", 3]
    reconstruct.run("scan", *options, out="whole")
    processes = [
        reconstruct.command.start(
            *map(str, ["reconstruct", *options, "--first-slice", first, "--last-slice", last]),
            *["-o", "parts/", "scan"],
        )
        for first, last in [(0, 0), (1, 12), (13, 19)]
    ]
    for process in processes:
        errors = process.communicate()[1]
        assert process.returncode == 0, errors
    whole, parts = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in ["whole", "parts"]
    )
    assert sorted(whole) == [f"slice_{i:04}.tif" for i in range(20)]
    assert parts == whole


@pytest.mark.parametrize("tasks", [[""], ["0", "1", "0"]], ids=["parallel", "slurm"])
def test_the_manuals_ranges(reconstruct, home, tmp_path, tasks):
    """For a scan of 8 rows where the manual has 2048."""
    script = re.findall("```sh\n(.*?)```", MANUAL.read_text(), re.DOTALL)[len(tasks) > 1]
    script = script.replace("2047", "7").replace("256", "4").replace("255", "3")
    Scan(width=48, height=8, radius=18, offset=3.25).write(tmp_path / "scan")
    whole = reconstruct("scan", "--center-offset", 3.25, "--tilt", 0.12, "--backend", "cpu")
    path = f"{home.command.parent}{os.pathsep}{os.environ['PATH']}"
    for task in tasks:
        variables = home.environment(PATH=path, SLURM_ARRAY_TASK_ID=task, GPU_FILTERS_BACKEND="cpu")
        subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=variables, check=True)
    assert np.array_equal(tifffile.imread(sorted((tmp_path / "slices").iterdir())), whole)


@pytest.mark.parametrize("out", ["volume.tif", "volume.nrrd", "slices"])
def test_whole_or_not_at_all(reconstruct, scan, out):
    reconstruct.refuses(scan, out=out, prefix=["prlimit", "--fsize=9000"], saying=[out])
    reconstruct.run(scan, out=out)
    reconstruct.refuses(scan, out=out, saying=[out, "overwrite"])
    assert "Volume" not in reconstruct.run(scan, "--skip-existing", out=out).stdout


@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
@pytest.mark.parametrize("out", ["volume.tif", "volume.nrrd"])
def test_room_is_reserved_where_the_disk_allows(reconstruct, scan, tmp_path, out):
    reconstruct.run(scan, out=out)
    whole, log = (tmp_path / out).read_bytes(), tmp_path / "calls"
    refuse = ["strace", "-fo", log, "-e", "fallocate", "-e", "inject=fallocate:error=EOPNOTSUPP"]
    reconstruct.run(scan, "--overwrite", out=out, prefix=refuse)
    assert (tmp_path / out).read_bytes() == whole
    (size,) = re.findall(r"KEEP_SIZE, 0, (\d+)", log.read_text())
    assert 0.9 * len(whole) < int(size) <= len(whole)


def test_a_failed_overwrite_puts_the_old_slices_back(reconstruct, scan, tmp_path):
    reconstruct.run(scan, out="slices")
    first, second, last = sorted((tmp_path / "slices").iterdir())
    old = first.read_bytes()
    second.unlink()
    last.unlink()
    last.mkdir()
    reconstruct.refuses(scan, "--overwrite", "--filter", "hann", out="slices", saying=[last.name])
    assert first.read_bytes() == old


def test_two_volumes_never_share_a_folder(reconstruct, scan, tmp_path):
    """Not after binning, which makes fewer slices, nor after a kill at any renaming."""
    reconstruct.run(scan, out="slices")
    reconstruct.refuses(
        scan, "--overwrite", "--binning", 2, out="slices", saying=["another volume"]
    )
    if not shutil.which("strace"):
        pytest.skip("strace is not installed")
    old = {path: path.read_bytes() for path in (tmp_path / "slices").iterdir()}
    for count in range(2, 8):
        kill = ["strace", "-fo", os.devnull, "-e", f"inject=renameat2:signal=KILL:when={count}"]
        options = ["--overwrite", "--filter", "hann"]
        reconstruct.run(scan, *options, out="slices", prefix=kill, status=-signal.SIGKILL)
        assert len({path.read_bytes() == old[path] for path in old if path.exists()}) < 2
        for path, contents in old.items():
            path.write_bytes(contents)


@pytest.mark.parametrize("out", ["volume.tif", "slices"])
def test_of_two_runs_to_one_output_one_fails(reconstruct, scan, out):
    slow = ["--method", "iterative", "--iterations", "100", "--backend", "cpu"]
    first = reconstruct.command.start("reconstruct", *slow, "-o", out, "scan")
    next(line for line in first.stdout if line.startswith("Volume"))
    first.send_signal(signal.SIGSTOP)
    try:
        reconstruct.run(scan, out=out)
    finally:
        first.send_signal(signal.SIGCONT)
    first.communicate()
    assert first.returncode == 1


@pytest.mark.parametrize(("folder", "files"), [(0o700, 0o600), (0o755, 0o600), (0o700, 0o644)])
def test_a_volume_is_as_private_as_its_scan(reconstruct, scan, tmp_path, folder, files):
    for path in scan.iterdir():
        path.chmod(files)
    scan.chmod(folder)
    reconstruct.run(scan)
    reconstruct.run(scan, out="slices")
    reconstruct.run(scan, out="new/newer/volume.tif")
    for name in ["slices", "new", "new/newer"]:
        assert (tmp_path / name).stat().st_mode & 0o077 & ~folder == 0
    for path in [tmp_path / "volume.tif", *(tmp_path / "slices").iterdir()]:
        assert path.stat().st_mode & 0o777 == 0o600


def test_two_slices_in_tifffile(reconstruct, scan, tmp_path):
    volume = reconstruct(scan, "--pixel-size", 1)
    reconstruct.run(scan, "--pixel-size", 1, "--first-slice", 1, out="two.tif")
    assert np.array_equal(tifffile.imread(tmp_path / "two.tif"), volume[1:])


def test_other_names_are_refused(reconstruct, scan, small):
    reconstruct.refuses(scan, out="volume.png", saying=[".nrrd"])
    reconstruct.refuses(
        scan, "--overwrite", out=scan / "proj_0003.tif", saying=["part of the scan"]
    )


def test_interrupt_leaves_nothing(reconstruct, scan, tmp_path):
    endless = ["--method", "iterative", "--iterations", "1000", "--backend", "cpu"]
    process = reconstruct.command.start("reconstruct", *endless, "-o", "volume.tif", "scan")
    next(line for line in process.stdout if line.startswith("Volume"))
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == -signal.SIGINT
    assert [path.name for path in tmp_path.iterdir()] == ["scan"]


@pytest.mark.parametrize(
    ("options", "saying"),
    [([], "disk space"), (["--method", "iterative", *CONE[:4], "--pixel-size", 0.001], "binning")],
)
def test_too_large_is_refused_at_once(reconstruct, tmp_path, options, saying):
    with h5py.File(tmp_path / "huge.h5", "w") as file:
        file.create_dataset("exchange/data", (30000, 30000, 30000), "u2", chunks=(1, 100, 100))
    reconstruct.refuses("huge.h5", *options, saying=[saying])
