# SPDX-License-Identifier: GPL-3.0-or-later
"""Right, or ask: geometries that the views contradict, correct or leave open."""

import re
from dataclasses import replace

import numpy as np
import pytest

from support.phantom import BALLS, BLACK, WHITE, Scan

TURN = np.arange(180) * 2.0
HALF = Scan(offset=1.5)
FULL = Scan(TURN, offset=-2.2)
FAN = Scan(TURN, offset=1.4, distance=140)
SHORT = Scan(np.arange(154) * -1.5, offset=1.3, distance=170)
BEADS = [(0.6 * np.cos(i * i), 0.6 * np.sin(i * i), 0.17 * i - 0.5, 0.09, 4) for i in range(7)]
LOW = Scan(TURN, height=65, distance=160, source_offset=18, balls=[BALLS[0], *BEADS])
GEAR = [(0.6 * np.cos(a), 0.6 * np.sin(a), 0, 0.2, 1) for a in np.radians([10, 130, 250])]


def noisy(scan, seed=1):
    """With rings, hardening and a beam that flickers."""
    random = np.random.default_rng(seed)
    sums = scan.sums()
    light = np.exp(0.05 * sums**2 - sums) * random.normal(1, 0.01, sums.shape[1:])
    light *= random.normal(1, 0.01, (len(sums), 1, 1))
    return np.uint16(BLACK + random.poisson((WHITE - BLACK) * light))


@pytest.mark.parametrize(
    ("scan", "options", "saying"),
    [
        (FAN, ["--angle-range", -360, *FAN.cone_options()], "other direction.*angle-range as 360"),
        (SHORT, ["--angle-range", 231, *SHORT.cone_options()], "angle-range as -231"),
        (FAN, [], "source is about 1[2-5]. pixels.*source-distance"),
        (SHORT, [], "distance"),
        (FAN, replace(FAN, distance=600).cone_options(), "source-distance"),
        (FULL, ["--angle-range", 180], "angle-range as 360"),
        (FULL, ["--angle-range", 720], "angle-range"),
        (HALF, ["--angle-range", 360, "--center-offset", 1.5], "angle-range as 180"),
        (HALF, ["--angle-range", 180, "--center-offset", -2], r"center-offset as 1\.[45]"),
        (Scan(TURN, height=65, tilt=4), ["--tilt", 0], r"tilt as (3\.9|4\.0)"),
        (Scan(height=96), ["--axis", "horizontal"], "axis to vertical"),
        (Scan(TURN, distance=4e5), Scan(distance=4e5).cone_options(), "which way"),
        (Scan(np.linspace(0, 120, 100)), [], "how far.*angle-range"),
        (Scan(TURN, balls=GEAR), [], "360° and 1080°"),
        (LOW, [*LOW.cone_options(), "--source-offset", -18], "source-offset.* 18"),
        (LOW, LOW.cone_options(), "source-offset.* (1[5-9]|2[01])"),
    ],
    ids=lambda value: re.sub(r"\W+", "-", value) if isinstance(value, str) else "",
)
def test_a_doubt_is_named_and_nothing_is_written(reconstruct, tmp_path, scan, options, saying):
    folder = scan.write(tmp_path / "scan", noisy(scan))
    reconstruct.refuses(folder, *options, saying=["force"])
    assert re.search(saying, reconstruct.result.stderr)
    reconstruct(folder, *options, "--force")
    assert re.search(saying, reconstruct.result.stderr)


@pytest.mark.parametrize("degrees", [270, 340, 400, 720])
def test_another_range_is_used(reconstruct, tmp_path, degrees):
    scan = Scan(np.arange(0, degrees, 1.25), offset=1.5)
    assert scan.density_error(reconstruct(scan.write(tmp_path / "scan"))) < 0.01
    assert f"over {degrees}°, without" in reconstruct.result.stdout


@pytest.mark.parametrize(("scan", "factor"), [(SHORT, -1), (FAN, -1), (FULL, 0.5)])
def test_listed_angles_are_corrected_unless_forced(reconstruct, tmp_path, scan, factor):
    folder = scan.write(tmp_path / "scan")
    np.savetxt(folder / "angles.txt", factor * scan.angles)
    assert scan.density_error(reconstruct(folder, *scan.cone_options())) < 0.01
    assert f"multiplied by {1 / factor:g}" in reconstruct.result.stdout
    assert scan.density_error(reconstruct(folder, *scan.cone_options(), "--force")) > 0.05


def test_jitter_is_asked_about(reconstruct, tmp_path):
    shifts = np.random.default_rng(2).uniform(-2, 2, len(TURN))
    views = [Scan(np.array([a]), offset=shift).counts()[0] for a, shift in zip(TURN, shifts)]
    folder = FULL.write(tmp_path / "scan", views)
    reconstruct.refuses(folder, "--angle-range", 360, saying=["sideways by about 1."])


def test_views_out_of_order_are_asked_about(reconstruct, tmp_path):
    folder = HALF.write(tmp_path / "scan", np.random.default_rng(2).permutation(HALF.counts()))
    reconstruct.refuses(folder, "--angle-range", 180, "--center-offset", 1.5, saying=["order"])


@pytest.mark.parametrize("scan", [HALF, FULL, FAN, SHORT, LOW], ids=lambda it: str(len(it.angles)))
@pytest.mark.parametrize("radius", [44, 80])
def test_faults_and_a_wide_sample_are_no_contradiction(reconstruct, tmp_path, scan, radius):
    scan = replace(scan, radius=radius)
    folder = scan.write(tmp_path / "scan", noisy(scan))
    np.savetxt(folder / "angles.txt", scan.angles)
    reconstruct(folder, *scan.cone_options(), "--source-offset", scan.source_offset)
    assert reconstruct.printed("center-offset") == pytest.approx(scan.offset, abs=0.3)
    assert "The projections" not in reconstruct.result.stdout


def test_a_round_sample_contradicts_no_geometry(reconstruct, tmp_path):
    scan = replace(FAN, offset=0, balls=[(0, 0, 0, 0.9, 1)])
    given = ["--angle-range", 360, "--center-offset", 0, *scan.cone_options()]
    assert scan.density_error(reconstruct(scan.write(tmp_path / "scan"), *given)) < 0.01


def test_a_low_source_keeps_the_density_of_beads(reconstruct, tmp_path):
    volume = reconstruct(LOW.write(tmp_path / "scan"), *LOW.cone_options(), "--source-offset", 18)
    for x, y, z, _, density in BEADS[1:6]:
        place = np.rint(LOW.radius * np.array([z, -y, x]) + [32, 47.5, 47.5]).astype(int)
        assert volume[tuple(place)] == pytest.approx((1 + density) * LOW.density, rel=0.13)


def test_a_stated_source_on_the_wrong_side_is_moved(reconstruct, tmp_path):
    folder = tmp_path / "scan"
    LOW.write(folder, name="part{:05}.tif")
    (folder / "part.pca").write_text(
        f"[Geometry]\nFOD=160\nFDD=320\nVoxelSizeX=1\ncy=14\n[Image]\nFreeRay={WHITE}\n"
        "[CT]\nNumberImages=180\nRotationSector=360\n"
    )
    reconstruct(folder)
    assert "other side, so source-offset is 18" in reconstruct.result.stdout


def test_the_air_around_a_sample_that_fills_the_cone_stays_empty(reconstruct, tmp_path):
    scan = Scan(TURN, offset=1.5, distance=300, radius=54)
    middle = reconstruct(scan.write(tmp_path / "scan"), *scan.cone_options())[1]
    x = np.arange(96) - 47.5
    assert abs(middle[np.hypot(x, x[:, None]) > 45.5]).max() < 0.1 * scan.density
