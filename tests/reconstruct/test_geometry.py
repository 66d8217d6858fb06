# SPDX-License-Identifier: GPL-3.0-or-later
"""Exact projections of balls, with the geometry left to be found."""

import numpy as np
import pytest

from support.phantom import Scan

TURN = np.arange(120) * 3.0
SHORT = np.arange(150) * 1.5
LOOSE = [(0.4, 0.3, 0.0, 0.3, 1), (-0.5, 0.2, 0.3, 0.15, 2), (0.1, -0.6, -0.35, 0.15, 2)]
GIVEN = ["--angle-range", 180, "--center-offset", 0]
FOURIER = ["--method", "fourier", "--backend", "cpu"]

EVEN = {
    "half-turn": Scan(offset=2.3),
    "half-turn-with-end": Scan(np.linspace(0, 180, 121), offset=-1.7),
    "full-turn": Scan(TURN, offset=1.2),
    "full-turn-with-end": Scan(np.linspace(0, 360, 151), offset=-3.2),
    "tilted": Scan(height=65, offset=2.3, tilt=-3),
    "cone": Scan(TURN, height=65, offset=-2.3, tilt=-0.8, distance=200),
    "cone-clockwise": Scan(-TURN, height=65, offset=1.3, tilt=2, distance=150),
    "fan": Scan(TURN, height=1, offset=1.4, distance=120),
    "offset-axis": Scan(np.arange(240) * 1.5, offset=-30, radius=75),
    "offset-cone": Scan(TURN, height=49, offset=30, tilt=0.5, radius=70, distance=300),
}
LISTED = {
    "golden-angle": Scan(np.arange(150) * 111.246 % 180, height=65, offset=2.3, tilt=0.7),
    "many-turns": Scan(np.arange(150) * 137.508, offset=-0.6),
    "uneven": Scan(np.r_[np.arange(0, 60, 0.5), np.arange(60, 180, 2.0)], offset=1.1),
    "repeated": Scan(np.r_[SHORT[:120], [30.0] * 40]),
    "short-cone": Scan(40 - SHORT, height=65, offset=1.3, tilt=0.5, distance=200),
    "short-cone-of-loose-balls": Scan(
        SHORT, height=65, offset=1.3, tilt=-0.6, distance=150, balls=LOOSE
    ),
    "short-fan": Scan(SHORT, height=1, offset=1.4, distance=130),
}


@pytest.mark.parametrize("name", [*EVEN, *LISTED])
def test_geometry_is_found(reconstruct, tmp_path, name):
    scan = (EVEN | LISTED)[name]
    folder = scan.write(tmp_path / "scan")
    if name in LISTED:
        np.savetxt(folder / "angles.txt", scan.angles)
    volume = reconstruct(folder, *scan.cone_options())
    assert reconstruct.printed("center-offset") == pytest.approx(scan.offset, abs=0.1)
    assert reconstruct.printed("tilt") == pytest.approx(scan.tilt, abs=0.15)
    assert ("with the end" in reconstruct.result.stdout) == name.endswith("with-end")
    assert scan.density_error(volume) < 0.01
    assert volume.shape[1] in ([156, 158] if name.startswith("offset") else [96])
    assert "scan:" not in reconstruct.result.stderr


@pytest.mark.parametrize(
    "scan",
    [EVEN["half-turn"], EVEN["fan"], EVEN["offset-axis"], Scan(TURN, height=17, distance=200)],
    ids=["parallel", "fan", "offset-axis", "cone"],
)
def test_iterative(reconstruct, tmp_path, scan):
    options = ["--method", "iterative", "--iterations", 8, *scan.cone_options()]
    assert scan.density_error(reconstruct(scan.write(tmp_path / "scan"), *options)) < 0.02


def test_iterative_beats_fbp_with_few_angles(reconstruct, tmp_path):
    truth = reconstruct(Scan().write(tmp_path / "full"))
    few = Scan(np.arange(15) * 12.0).write(tmp_path / "few")
    streaked = reconstruct(few, *GIVEN)
    clean = reconstruct(few, *GIVEN, "--method", "iterative", "--non-negative")
    assert clean.min() >= 0
    assert np.std(clean - truth) < np.std(streaked - truth) / 2


def test_a_cone_is_smoothed_across_slices(reconstruct, tmp_path):
    """With its source so far away, nothing else sets it apart from a parallel beam."""
    scan = Scan(np.arange(21) * 360 / 21, 48, 1, distance=1e5, radius=22)
    noisy = np.random.default_rng(1).poisson(scan.counts().repeat(9, axis=1))
    folder = scan.write(tmp_path / "scan", np.uint16(noisy))
    options = ["--angle-range", 360, "--center-offset", 0, "--force", "--method", "iterative"]
    cone, parallel = (
        np.median(
            abs(
                np.diff(reconstruct(folder, *options, "--smoothing", 100, *beam), axis=0)[
                    :, 14:34, 14:34
                ]
            )
        )
        for beam in (scan.cone_options(), [])
    )
    assert cone < 0.7 * parallel


@pytest.mark.parametrize("distance", [0, 150], ids=["parallel", "cone"])
def test_iterating_a_wide_sample_leaves_no_bright_rim(reconstruct, tmp_path, distance):
    scan = Scan(TURN, 48, 9, distance=distance, radius=60)
    options = [*scan.cone_options(), "--angle-range", 360, "--center-offset", 0, "--force"]
    volume = reconstruct(scan.write(tmp_path / "scan"), *options, "--method", "iterative")
    assert volume.max() < 1.15 * 2 * scan.density
    assert np.median(volume[:, 20:28, 20:28]) == pytest.approx(scan.density, rel=0.15)


def test_tilt_straightens_a_ball_far_from_the_middle_row(reconstruct, tmp_path):
    balls = [(0.5, 0.2, 0.55, 0.12, 1.0)]
    upright = reconstruct(Scan(height=65, balls=balls).write(tmp_path / "a"), *GIVEN, "--tilt", 0)
    folder = Scan(height=65, tilt=5, balls=balls).write(tmp_path / "b")
    assert np.std(reconstruct(folder, *GIVEN, "--tilt", 5) - upright) < 0.15 * np.std(upright)
    assert np.std(reconstruct(folder, *GIVEN, "--tilt", 0) - upright) > 0.4 * np.std(upright)


def test_horizontal_axis(reconstruct, small, scan, tmp_path):
    lying = small.write(tmp_path / "lying", small.counts().transpose(0, 2, 1))
    assert np.array_equal(reconstruct(lying, "--axis", "horizontal"), reconstruct(scan))


def test_binning_keeps_unbinned_arguments_and_values(reconstruct, tmp_path):
    fine = Scan(width=193, height=6, radius=88, offset=4.3)
    volume = reconstruct(fine.write(tmp_path / "scan"), "--binning", 2, "--first-slice", 2)
    assert reconstruct.printed("center-offset") == pytest.approx(4.3, abs=0.1)
    assert volume.shape == (2, 96, 96)
    assert Scan().density_error(2 * volume[:1]) < 0.01


def test_missing_directions_get_a_warning(reconstruct, tmp_path):
    reconstruct(
        Scan(SHORT[:80]).write(tmp_path / "scan"), "--angle-range", 120, "--center-offset", 0
    )
    assert "Some directions are missing" in reconstruct.result.stderr


def test_a_noisy_half_turn_is_recognised(reconstruct, tmp_path):
    scan = Scan(np.arange(600) * 0.3, offset=2.3)
    counts = np.uint16(20 * np.random.default_rng(3).poisson(scan.counts() / 20))
    reconstruct(scan.write(tmp_path / "scan", counts))
    assert "over 180°" in reconstruct.result.stdout
    assert reconstruct.printed("center-offset") == pytest.approx(2.3, abs=0.25)


@pytest.mark.parametrize("name", ["tilted", "full-turn-with-end", "offset-axis"])
def test_fourier(reconstruct, tmp_path, name):
    folder = EVEN[name].write(tmp_path / "scan")
    by_fbp, volume = reconstruct(folder), reconstruct(folder, *FOURIER)
    assert EVEN[name].density_error(volume) < 0.01
    assert np.std(volume - by_fbp) < 0.05 * np.std(by_fbp)
    some = reconstruct(folder, *FOURIER, "--first-slice", 1, "--last-slice", 2)
    np.testing.assert_array_equal(some, volume[1:3])


def test_fourier_takes_listed_angles_that_are_even(reconstruct, tmp_path):
    scan = Scan(np.r_[SHORT[:120:2], SHORT[1:120:2]] + np.resize([0, 0.02, -0.03], 120))
    folder = scan.write(tmp_path / "scan")
    np.savetxt(folder / "angles.txt", scan.angles)
    assert scan.density_error(reconstruct(folder, *FOURIER)) < 0.01


@pytest.mark.parametrize(
    ("name", "words"), [("uneven", "evenly spaced"), ("short-fan", "parallel beams")]
)
def test_fourier_refuses_other_scans(reconstruct, tmp_path, name, words):
    folder = LISTED[name].write(tmp_path / "scan")
    np.savetxt(folder / "angles.txt", LISTED[name].angles)
    reconstruct.refuses(folder, *FOURIER, *LISTED[name].cone_options(), saying=["fourier", words])


def test_a_source_further_than_floats_reach_gives_parallel_rays(reconstruct, tmp_path):
    scan = Scan(TURN)
    cone = ["--source-distance", 100, "--detector-distance", 100, "--pixel-size", 1e-33]
    given = ["--angle-range", 360, "--center-offset", 0, "--tilt", 0]
    assert (
        scan.density_error(reconstruct(scan.write(tmp_path / "scan"), *cone, *given) * 1e-33) < 0.01
    )
