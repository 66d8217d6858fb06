# SPDX-License-Identifier: GPL-3.0-or-later
"""The transforms against scikit-image, and on real data. Needs no GIMP.

GPU_FILTERS_TOMOGRAPHY_TOOL names the built tool, and GPU_FILTERS_TEST_BACKEND is cpu or gpu.
"""

import os
import subprocess

import numpy as np
import pytest
import tifffile
from engine_tool import Engine
from sart import sart
from skimage import data, io, transform

TOOL_SKIPPED = 77
SIZE = 161
SCIKIT_LAYOUT = {"layout": "columns", "input": "sum"}
TOOTH_OFFSET = -23.5
FULL_TURN = {"angle_range": 360, "include_end": True, "width": 401, "height": 401}
FULL_TURN_COUNTS = {"input": "transmission", "white_level": 46904, **FULL_TURN}


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def half_turn(angles):
    return np.linspace(0, 180, angles, endpoint=False)


@pytest.fixture(scope="module")
def engine():
    engine = Engine(
        os.environ["GPU_FILTERS_TOMOGRAPHY_TOOL"], os.environ["GPU_FILTERS_TEST_BACKEND"]
    )
    try:
        engine.radon(np.ones((1, 1)))
    except subprocess.CalledProcessError as failure:
        if failure.returncode == TOOL_SKIPPED:
            pytest.skip("there is no GPU")
        raise
    return engine


@pytest.fixture(scope="module")
def phantom():
    return transform.resize(data.shepp_logan_phantom(), (SIZE, SIZE))


@pytest.fixture(scope="module")
def tooth(test_data):
    return tifffile.imread(test_data / "scans" / "tooth_transmission.tif")


def test_radon_agrees(engine, phantom):
    ours = engine.radon(phantom, angles=SIZE, bins=SIZE, scale="sum", layout="columns")
    theirs = transform.radon(phantom, half_turn(SIZE), circle=True)
    assert rms(ours - theirs) < 0.01 * rms(theirs)


@pytest.mark.parametrize("name", ["ramp", "shepp-logan", "cosine", "hamming", "hann"])
def test_fbp_is_as_good(engine, phantom, name):
    their_scan = transform.radon(phantom, half_turn(SIZE), circle=True)
    our_scan = engine.radon(phantom, angles=SIZE, bins=SIZE, scale="sum", layout="columns")
    theirs = transform.iradon(their_scan, half_turn(SIZE), filter_name=name)
    for scan in their_scan, our_scan:
        ours = engine.inverse(scan, filter=name, **SCIKIT_LAYOUT)
        assert rms(ours - phantom) <= 1.05 * rms(theirs - phantom)
        assert rms(ours - theirs) < 0.03 * rms(theirs)


def test_even_sizes_map_as_documented(engine, phantom):
    scan = transform.radon(np.pad(phantom, (1, 0)), half_turn(SIZE), circle=True)
    theirs = transform.iradon(scan, half_turn(SIZE))[1:, 1:]
    ours = engine.inverse(scan, center_offset=0.5, width=SIZE, height=SIZE, **SCIKIT_LAYOUT)
    assert rms(ours - theirs) < 0.01 * rms(theirs)


def test_iterative_beats_two_passes_of_sart(engine, phantom):
    angles = half_turn(30)
    scan = transform.radon(phantom, angles, circle=True)
    theirs = transform.iradon_sart(scan, angles, image=transform.iradon_sart(scan, angles))
    ours = engine.inverse(scan, method="iterative", non_negative=True, **SCIKIT_LAYOUT)
    assert rms(ours - phantom) < rms(theirs - phantom)
    assert rms(ours - phantom) <= rms(engine.inverse(scan, **SCIKIT_LAYOUT) - phantom) / 2


@pytest.mark.parametrize(("scale", "smoothing"), [(1, 50), (1e-20, 100), (1e20, 20)])
def test_smoothing_agrees_with_float64_at_any_scale(engine, phantom, scale, smoothing):
    scan = transform.radon(transform.resize(phantom, (49, 49)), half_turn(21)).T
    expected = sart(scan, 3, smoothing)
    ours = engine.inverse(
        scan * scale,
        input="sum",
        layout="rows",
        method="iterative",
        iterations=3,
        smoothing=smoothing,
    )
    assert abs(ours / scale - expected).max() < 1e-5 * expected.max()


def test_smoothing_helps_a_tooth_with_every_fifth_view(engine, tooth):
    counts = {"input": "transmission", "white_level": 1, "center_offset": TOOTH_OFFSET}
    truth = engine.inverse(tooth, filter="hann", **counts)
    few = {"angle_range": 180 * 180 / 181, "include_end": True, "method": "iterative", **counts}
    rough, smooth = (
        engine.inverse(tooth[::5], non_negative=True, smoothing=it, **few) for it in (0, 50)
    )
    assert rms(smooth - truth) < 0.85 * rms(rough - truth)


@pytest.mark.parametrize("rings", [0, 11])
def test_tooth_center(engine, tooth, rings):
    engine.inverse(tooth, input="transmission", find_center=True, remove_rings=rings)
    assert engine.center_offset == pytest.approx(TOOTH_OFFSET, abs=1)


def test_tooth_slice(engine, tooth):
    size = 593  # puts the axis on the middle bin, where scikit-image wants it
    ours = engine.inverse(
        tooth,
        input="transmission",
        white_level=1,
        center_offset=TOOTH_OFFSET,
        width=size,
        height=size,
    )
    theirs = transform.iradon(-np.log(tooth[:, :size]).T, half_turn(len(tooth)))
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.999


@pytest.fixture(scope="module")
def full_turn(test_data):
    """Counts, and the slice that Algotom makes of them with bins 314 and 346 interpolated."""
    scans = test_data / "scans"
    counts = tifffile.imread(scans / "full_turn_sinogram.tif").astype(float)
    return counts, tifffile.imread(scans / "references" / "full_turn.tif")


@pytest.mark.parametrize("center", [{"center_offset": -6.05}, {"find_center": True}])
def test_bins_that_drop_out(engine, full_turn, center):
    counts, theirs = full_turn

    # Bin 139 also fails, behind the densest rod, and the reference keeps the arc that it draws.
    fault = np.zeros_like(counts)
    fault[:, 139] = np.log(np.sqrt(counts[:, 138] * counts[:, 140]) / counts[:, 139])
    arc = engine.inverse(fault, input="sum", center_offset=-6.05, **FULL_TURN)

    ours = engine.inverse(counts, remove_rings=11, **center, **FULL_TURN_COUNTS)
    assert rms(ours - (theirs - arc)) < 0.03 * rms(theirs)


@pytest.mark.parametrize("center", [{"center_offset": 102.45}, {"find_center": True}])
def test_offset_axis(engine, full_turn, center):
    counts, theirs = full_turn
    ours = engine.inverse(counts[:, :286], **center, **FULL_TURN_COUNTS)
    assert rms(ours - theirs) < 0.1 * rms(theirs)


def test_photograph_comes_back(engine, test_data):
    photo = io.imread(test_data / "photos" / "ashim_dsilva.jpg", as_gray=True)
    photo = transform.resize(transform.downscale_local_mean(photo, (4, 4)), (167, 400))
    back = engine.inverse(engine.radon(photo), width=400, height=167)
    assert -20 * np.log10(rms(back - photo)) >= 30
