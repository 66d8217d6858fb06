# SPDX-License-Identifier: GPL-3.0-or-later
"""Flats that change, beam hardening and phase retrieval, each against float64."""

import h5py
import numpy as np
import pytest
import tifffile

from support.phantom import BLACK, WHITE, Scan

GIVEN = ["--angle-range", 180, "--center-offset", 0, "--tilt", 0, "--force"]
KEV, DELTA_BETA, PIXEL = 20, 300, 0.002
WAVELENGTH = 1.239841984e-6 / KEV
PHASE = ["--delta-beta", DELTA_BETA, "--energy", KEV]


def worst(volume, reference):
    return abs(volume - reference).max() / abs(reference).max()


def write_light(scan, folder, light):
    return scan.write(folder, np.float32(BLACK + (WHITE - BLACK) * light))


def from_sums(reconstruct, folder, sums, *options):
    tifffile.imwrite(folder / "sums.tif", np.float32(sums), photometric="minisblack")
    return reconstruct(folder / "sums.tif", "--input", "sum", *options)


@pytest.mark.parametrize("naming", ["words", "numbers", "nxtomo"])
def test_flats_before_and_after(reconstruct, small, tmp_path, naming):
    expected = from_sums(reconstruct, tmp_path, small.sums(), *GIVEN)
    before, after = np.random.default_rng(1).uniform(0.8, 1.2, (2, small.height, small.width))
    times = (np.arange(120)[:, None, None] + 0.5) / 120
    views = (before + times * (after - before)) * np.exp(-small.sums())
    frames = np.float32(WHITE * np.concatenate([[before, before], views, [after]]))
    scan = tmp_path / "scan"
    if naming == "nxtomo":
        with h5py.File(scan := tmp_path / "scan.nx", "w") as file:
            file["entry/instrument/detector/data"] = frames
            file["entry/instrument/detector/image_key"] = [1, 1, *[0] * 120, 1]
    else:
        scan.mkdir()
        names = ["before_1", "before_2", "after_1"] if naming == "words" else [0, 1, 122]
        names = [f"flat_{name}" for name in names]
        for name, frame in zip([*names[:2], *(f"p_{i}" for i in range(2, 122)), names[2]], frames):
            tifffile.imwrite(scan / f"{name}.tif", frame)
    assert worst(reconstruct(scan, *GIVEN), expected) < 1e-4
    assert "Flats: interpolated" in reconstruct.result.stdout


def test_hardening_against_float64(reconstruct, small, tmp_path):
    sums = small.sums()
    expected = from_sums(reconstruct, tmp_path, sums + 0.4 * sums**2, *GIVEN)
    options = [*GIVEN, "--beam-hardening", 0.4]
    assert worst(from_sums(reconstruct, tmp_path, sums, *options), expected) < 1e-5
    folder = write_light(small, tmp_path / "scan", np.exp(-sums))
    assert worst(reconstruct(folder, *options), expected) < 1e-4
    with tifffile.TiffFile(tmp_path / "volume.tif") as file:
        assert "beam-hardening=0.4" in file.pages[0].description
        assert "delta-beta" not in file.pages[0].description


def test_a_hardened_disc(reconstruct, tmp_path):
    """The beam has three energies, and c is fitted to them as it would be to a step wedge."""
    disc = Scan(height=1, balls=[(0.05, 0, 0, 0.9, 1)])
    lengths = disc.sums()
    light = sum(share * np.exp(-mu * lengths) for share, mu in [(0.3, 2), (0.4, 1), (0.3, 0.6)])
    sums = -np.log(light).ravel()
    linear, square = np.linalg.lstsq(np.c_[sums, sums**2], lengths.ravel(), rcond=None)[0]
    folder = write_light(disc, tmp_path / "scan", light)
    y, x = np.mgrid[:96, :96] - 47.5
    inside = np.hypot(x - 2.2, y) < 36

    def errors(c):
        return reconstruct(folder, *GIVEN, "--beam-hardening", c)[0][inside] * linear / disc.density

    assert np.ptp(errors(0)) > 0.1
    assert abs(errors(square / linear) - 1).max() < 0.03


def padded_filter(views, response_of, pad):
    """`response_of` takes k², in radians a pixel. The borders are repeated."""
    padded = np.pad(views, [(0, 0), (pad, pad), (pad, pad)], "edge")
    down, across = (2 * np.pi * np.fft.fftfreq(side) for side in padded.shape[1:])
    spectra = np.fft.fft2(padded) * response_of(down[:, None] ** 2 + across**2)
    return np.fft.ifft2(spectra)[:, pad:-pad, pad:-pad]


def beam_options(scan, distance):
    """For voxels of PIXEL, and fringes as from a parallel beam over this distance."""
    if not scan.distance:
        return [*GIVEN, "--pixel-size", PIXEL, "--propagation-distance", distance]
    source = scan.distance * PIXEL
    magnification = source / (source - distance)
    return [
        *[*GIVEN, "--angle-range", 360, "--pixel-size", PIXEL * magnification],
        *["--source-distance", source, "--detector-distance", source * magnification],
    ]


def ball_scan(is_cone, n_views, **keywords):
    angles = np.arange(n_views) * (360 if is_cone else 180) / n_views
    return Scan(angles, distance=15000 * is_cone, **keywords)


@pytest.mark.parametrize(
    ("is_cone", "distance", "width"), [(0, 0.5, 40), (0, 300, 40), (1, 20, 40), (0, 20, 4400)]
)
def test_phase_against_float64(reconstruct, tmp_path, is_cone, distance, width):
    """The last is wider than one transform."""
    scan = ball_scan(is_cone, 12 if width < 99 else 2, width=width, height=20, radius=0.45 * width)
    light = np.exp(-scan.sums()) * np.random.default_rng(1).uniform(0.9, 1.1, (20, width))
    squared = WAVELENGTH * distance * DELTA_BETA / (4 * np.pi) / PIXEL**2
    sums = -np.log(padded_filter(light, lambda k2: 1 / (1 + squared * k2), 140).real)
    options = beam_options(scan, distance)
    options += ["--first-slice", 3, "--last-slice", 3] * (width > 99)
    expected = from_sums(reconstruct, tmp_path, sums, *options)
    folder = write_light(scan, tmp_path / "scan", light)
    assert worst(reconstruct(folder, *options, *PHASE, "--repair", "none"), expected) < 2e-3


@pytest.mark.parametrize("is_cone", [0, 1])
def test_fringes(reconstruct, tmp_path, is_cone):
    """Fresnel's propagation of a weak sample's wave."""
    scan, distance, strength = ball_scan(is_cone, 90, width=80, height=72, radius=36), 20, 0.01
    sums = padded_filter(strength * scan.sums(), lambda k2: np.exp(-k2 / 2), 8).real
    chirp = WAVELENGTH * distance / (4 * np.pi) / PIXEL**2
    wave = np.exp(-sums / 2 * (1 + 1j * DELTA_BETA))
    light = abs(padded_filter(wave, lambda k2: np.exp(-1j * chirp * k2), 8)) ** 2
    options = beam_options(scan, distance)
    expected = from_sums(reconstruct, tmp_path, sums, *options)
    folder = write_light(scan, tmp_path / "scan", light)
    assert worst(reconstruct(folder, *options), expected) > 0.5
    assert worst(reconstruct(folder, *options, *PHASE), expected) < 0.05


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ([], "also takes: energy, propagation-distance, pixel-size"),
        (["--energy", 20, "--pixel-size", 1], "also takes: propagation-distance"),
        (["--energy", 20, "--propagation-distance", 9], "also takes: pixel-size"),
        (["--source-distance", 90, "--detector-distance", 99, "--pixel-size", 1], "takes: energy"),
        (["--energy", 20, "--propagation-distance", 900, "--pixel-size", 1e-6], "would reach"),
        (["--input", "sum"], "input is sum"),
    ],
)
def test_phase_refusals(reconstruct, scan, options, saying):
    reconstruct.refuses(scan, "--delta-beta", 100, *options, saying=[saying])
    assert "center-offset" not in reconstruct.result.stdout
