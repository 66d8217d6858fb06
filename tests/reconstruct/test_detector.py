# SPDX-License-Identifier: GPL-3.0-or-later
"""The faults of real detectors, and real scans."""

import numpy as np
import pytest
import tifffile
from scipy.ndimage import gaussian_filter

from support.phantom import BLACK, WHITE, Scan

GIVEN = ["--angle-range", 180, "--center-offset", 0]
CONE = [
    *["--axis", "horizontal", "--pixel-size", 1.48105],
    *["--source-distance", 308.7, "--detector-distance", 457.7],
]


def distance(volume, reference, sigma=0):
    """Relative RMS, of slices that are first smoothed."""
    volume, reference = (gaussian_filter(it, (0, sigma, sigma)) for it in (volume, reference))
    return np.sqrt(np.mean((volume - reference) ** 2) / np.mean(reference**2))


def spots(counts, random):
    counts[random.random(counts.shape) < 0.001] = 65535


def clusters(counts, random):
    for view in counts:
        column = random.integers(60)
        view[1:3, column : column + 2] = 60000


def dead_pixels(counts, random):
    counts[:, 1, 20] = counts[:, :, 41:43] = 0


def erratic_pixel(counts, random):
    counts[:, 1, 25] = counts[:, 1, 25] * random.choice([0.3, 1, 1.7], len(counts))


def drift(counts, random):
    counts[:] = BLACK + (counts - BLACK) * random.uniform(0.7, 1.1, (len(counts), 1, 1))


def shadowed_ends(counts, random):
    counts[:, :, :3] = counts[:, :, -3:] = BLACK + 30


@pytest.mark.parametrize(
    "fault", [spots, clusters, dead_pixels, erratic_pixel, drift, shadowed_ends]
)
def test_repair(reconstruct, tmp_path, fault):
    scan = Scan(height=5, radius=40)
    counts = scan.counts()
    clean = reconstruct(scan.write(tmp_path / "clean"), *GIVEN, "--repair", "none")
    fault(counts, np.random.default_rng(1))
    folder = scan.write(tmp_path / "faulty", counts)
    assert distance(reconstruct(folder, *GIVEN), clean) < 0.02
    if fault is not dead_pixels:
        assert "Repair: " in reconstruct.result.stdout
        assert distance(reconstruct(folder, *GIVEN, "--repair", "none"), clean) > 0.02


def test_repair_keeps_a_wire_and_a_crack(reconstruct, small, tmp_path):
    counts = np.repeat(small.counts(), 3, axis=1)
    for view, angle in zip(counts, np.radians(small.angles)):
        view[:, round(32 + 9 * np.cos(angle))] //= 2
        view[:, round(32 - 7 * np.sin(angle))] += 4000
    folder = small.write(tmp_path / "scan", counts)
    untouched = reconstruct(folder, *GIVEN, "--repair", "none")
    assert distance(reconstruct(folder, *GIVEN), untouched) < 0.002


@pytest.mark.parametrize("density", [-1, 12])
def test_repair_keeps_pores_and_beads(reconstruct, tmp_path, density):
    """They are a pixel or two across, in a ball that is dense enough to make them stand out."""
    places = np.random.default_rng(3).uniform(-0.4, 0.4, (12, 3)) * [1, 1, 0.2]
    small = [(*place, 0.04, 5 * density) for place in places]
    scan = Scan(width=48, height=9, radius=22, balls=[(0, 0, 0, 0.8, 1), *small])
    folder = scan.write(tmp_path / "scan")
    untouched = reconstruct(folder, *GIVEN, "--repair", "none")
    assert distance(reconstruct(folder, *GIVEN), untouched) < 0.002


def ellipse(angles, width, long, short, shift=0):
    """Chords, by view and bin, through an ellipse whose centre is `shift` off the axis."""
    angles = np.radians(angles)[:, None]
    across = np.arange(width) - (width - 1) / 2 - shift * np.cos(angles)
    squared = (long * np.cos(angles)) ** 2 + (short * np.sin(angles)) ** 2
    return 2 * long * short / squared * np.sqrt(np.maximum(squared - across**2, 0))


@pytest.mark.parametrize("darkest", [0.03, 1])
@pytest.mark.parametrize(
    "shape", [(150, 150), (300, 200), (300, 12), (40, 20), (28, 28, 9), (60, 60, 20)], ids=str
)
def test_a_wide_sample_is_no_drift(reconstruct, small, tmp_path, shape, darkest):
    chords = ellipse(small.angles, small.width, *shape)
    light = np.exp(-darkest * chords / chords.max())[:, None].repeat(small.height, axis=1)
    folder = small.write(tmp_path / "scan", np.float32(BLACK + (WHITE - BLACK) * light))
    untouched = reconstruct(folder, *GIVEN, "--force", "--repair", "none")
    assert distance(reconstruct(folder, *GIVEN, "--force"), untouched) < 0.02


def test_flats_are_combined_by_their_median(reconstruct, small, scan, tmp_path):
    gains = np.random.default_rng(2).uniform(0.6, 1.4, (small.height, small.width))
    folder = small.write(tmp_path / "uneven", np.float32(BLACK + (small.counts() - BLACK) * gains))
    flat = np.float32(BLACK + (WHITE - BLACK) * gains)
    tifffile.imwrite(folder / "flat.tif", [flat, 3 * flat, flat], photometric="minisblack")
    assert distance(reconstruct(folder, *GIVEN), reconstruct(scan, *GIVEN)) < 1e-4


def test_levels_stand_in_for_flats_and_darks(reconstruct, scan):
    expected = reconstruct(scan, *GIVEN)
    without = [*GIVEN, "--flats", "none", "--darks", "none", "--black-level", BLACK]
    assert distance(reconstruct(scan, *without, "--white-level", WHITE), expected) < 1e-5
    assert distance(reconstruct(scan, *without), expected) < 1e-5
    assert "Open beam: estimated as 30000" in reconstruct.result.stdout


def test_rings(reconstruct, tmp_path):
    """The ball is off the axis, since an edge along a circle is a ring too."""
    small = Scan(balls=[(0.2, 0.1, 0.0, 0.65, 1.0)])
    scan = small.write(tmp_path / "scan")
    counts = small.counts()
    counts[:, :, [20, 37]] = 0.9 * counts[:, :, [20, 37]]
    folder, clean = small.write(tmp_path / "striped", counts), reconstruct(scan, *GIVEN)
    ringed = distance(reconstruct(folder, *GIVEN), clean)
    assert distance(reconstruct(folder, *GIVEN, "--remove-rings", 3), clean) < ringed / 3


def test_rings_at_golden_angles(reconstruct, tmp_path):
    """Each stretch of such a scan sees all directions, and a bead's trace must not be a stripe."""
    balls = [(0.2, 0.1, 0, 0.65, 1), (0.3, 0.2, 0, 0.05, 9)]
    scan = Scan(np.arange(640) * 111.246 % 180, height=1, balls=balls)
    folder = scan.write(tmp_path / "scan")
    np.savetxt(folder / "angles.txt", scan.angles, "%.3f")
    clean = reconstruct(folder, "--center-offset", 0)
    assert distance(reconstruct(folder, "--center-offset", 0, "--remove-rings", 7), clean) < 0.02


def reference(test_data, name):
    slices = tifffile.imread(test_data / "scans" / "references" / f"{name}.tif")
    return slices.reshape(-1, *slices.shape[-2:])


@pytest.mark.parametrize("name", ["tooth", "tooth.h5"])
def test_tooth(reconstruct, test_data, name):
    volume = reconstruct(test_data / "scans" / name, "--center-offset", -24.5, "--repair", "none")
    assert distance(volume[:1, 120:520, 120:520], reference(test_data, "tooth_row0")) < 0.02


def test_neutron(reconstruct, test_data):
    volume = reconstruct(test_data / "scans" / "neutron")
    assert distance(volume[2:3], reference(test_data, "neutron_row2"), 1.5) < 0.07


def test_cone_as_given(reconstruct, test_data):
    given = ["--angle-range", -360, "--center-offset", 0.46, "--tilt", 0, "--white-level", 47990]
    volume = reconstruct(test_data / "scans" / "cone", *CONE, *given, "--repair", "none")
    # The reference's corners lie outside the field of view, where FDK has a false shell.
    inside = np.hypot(*np.ogrid[-32:33, -32:33]) < 42
    expected = inside * reference(test_data, "cone_no_tilt")
    assert distance(inside * volume[10:77, 11:76, 11:76], expected) < 0.03


def test_cone_as_found(reconstruct, test_data):
    volume = reconstruct(test_data / "scans" / "cone", *CONE)[[17, 31, 43], 11:76, 11:76]
    assert distance(volume, reference(test_data, "cone_slices_17_31_43"), 1) < 0.08
