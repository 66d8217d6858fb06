# SPDX-License-Identifier: GPL-3.0-or-later
"""Prints the errors by which the strength of `smoothing` was set, and those of real scans.

    PYTHONPATH=tests/tomography python3 tests/fit/smoothing.py TOMOGRAPHY-TOOL [DATA]

The constants in solve/iterative.c were chosen on the phantom, so that 50 is near the best of each
row. The real scans, in the tests' data folder, are judged against FBP of all their views.
"""

import sys
from pathlib import Path

import numpy as np
import tifffile
from engine_tool import Engine
from skimage import data, transform

STRENGTHS = (0, 25, 50, 75, 100)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def print_errors(engine, title, scan, truth, unit, **arguments):
    slices = [
        engine.inverse(scan, method="iterative", smoothing=it, **arguments) for it in STRENGTHS
    ]
    print(f"{title:44}", *(f"{rms(it - truth) / unit:.4f}" for it in slices), flush=True)
    return slices


def phantoms(engine):
    for size in 128, 256, 400:
        truth = transform.resize(data.shepp_logan_phantom(), (size, size))
        exact = engine.radon(truth, angles=30, bins=size, scale="sum")
        for noise, clipped in (0, True), (0, False), (0.01, True):
            scan = exact + np.random.default_rng(1).normal(0, noise * exact.max(), exact.shape)
            title = f"Phantom of {size}, noise {noise}, non-negative {clipped}"
            print_errors(engine, title, scan, truth, 1, input="sum", non_negative=clipped)


def real_scan(engine, path, degrees_apart, every, **geometry):
    scan = tifffile.imread(path)

    def angles(views, step):
        return {"angle_range": (len(views) - 1) * step, "include_end": True}

    geometry["input"] = "transmission"
    truth = engine.inverse(scan, filter="hann", **angles(scan, degrees_apart), **geometry)
    few = scan[::every]
    geometry |= angles(few, every * degrees_apart)
    title = f"{path.stem}, {len(few)} views"
    return truth, *print_errors(
        engine, title, few, truth, rms(truth), non_negative=True, **geometry
    )


if __name__ == "__main__":
    tool = Engine(sys.argv[1], "cpu")
    print(f"{'smoothing':44}", *(f"{it:6}" for it in STRENGTHS))
    phantoms(tool)
    for folder in map(Path, sys.argv[2:]):
        tooth, rods = (
            folder / "scans/tooth_transmission.tif",
            folder / "scans/full_turn_sinogram.tif",
        )
        real_scan(tool, tooth, 180 / 181, 5, white_level=1, center_offset=-23.5)
        real_scan(
            tool, rods, 360 / 458, 11, white_level=46904, center_offset=-6.05, remove_rings=11
        )
