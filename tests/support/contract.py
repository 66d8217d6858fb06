# SPDX-License-Identifier: GPL-3.0-or-later
"""The released arguments, in order, with their defaults.

Written out apart from the engine's table, so that a change that would break scripts fails a test.
"""

_SCAN = {"start-angle": 0.0, "angle-range": 180.0, "include-end": False}
_DETECTOR = {"bin-width": 1.0, "center-offset": 0.0, "layout": "rows"}

ARGUMENTS = {
    "bilateral": {
        "spatial-sigma": 4.0,
        "range-sigma": 30.0,
        "radius": 0,
        "similarity": "color",
        "quality": "auto",
        "iterations": 1,
        "edge": "clamp",
        "affect": "all",
        "amount": 100.0,
    },
    "gaussian": {
        "sigma-x": 4.0,
        "sigma-y": 4.0,
        "light": "linear",
        "edge": "clamp",
        "amount": 100.0,
    },
    "radon": {"angles": 0, **_SCAN, "bins": 0, **_DETECTOR, "scale": "display"},
    "inverse-radon": {
        "geometry": "recorded",
        **_SCAN,
        **_DETECTOR,
        "input": "display",
        "width": 0,
        "height": 0,
        "white-level": 0.0,
        "black-level": 0.0,
        "find-center": False,
        "remove-rings": 0,
        "method": "fbp",
        "filter": "ramp",
        "cutoff": 1.0,
        "iterations": 20,
        "non-negative": False,
        "stretch": False,
    },
    "denoise": {
        "luminance": 100.0,
        "color": 100.0,
        "noise-level": 0.0,
        "amount": 100.0,
        "method": "wiener",
    },
    "background-blur": {"sigma": 15.0, "map": -1, "invert": False, "dither": True},
    "tone-map": {"compression": 50.0, "detail": 0.0, "exposure": 0.0, "highlights": 100.0},
    "frequency-separation": {
        "sigma": 8.0,
        "fine-sigma": 0.0,
        "method": "gaussian",
        "range-sigma": 30.0,
    },
    "straighten": {
        "max-angle": 15.0,
        "crop": False,
        "measure-only": False,
        "find-angle": True,
        "angle": 0.0,
    },
    "deblur": {"sigma": 0.0, "denoise": 100.0, "amount": 100.0},
}

# Added since. They go last in GIMP 3, and 2.10 takes them only by name.
SECOND_REVISION = {
    "gaussian": {"dither": False},
    "denoise": {"hot-pixels": False},
    "background-blur": {
        "focus": 0.0,
        "focus-depth": 0.0,
        "aperture": "gaussian",
        "highlights": 0.0,
    },
    "reconstruct": {
        "source-offset": 0.0,
        "force": False,
        **dict.fromkeys(["beam-hardening", "delta-beta", "energy", "propagation-distance"], 0.0),
        "smoothing": 0.0,
    },
    "inverse-radon": {"smoothing": 0.0, "force": False},
}

# It takes no image, so it is called differently from the others.
RECONSTRUCT = {
    **dict.fromkeys(["scan", "output", "projections", "flats", "darks"], ""),
    "input": "transmission",
    "white-level": 0.0,
    "black-level": 0.0,
    "angles-file": "",
    "find-angles": True,
    **_SCAN,
    "axis": "vertical",
    "find-center": True,
    "center-offset": 0.0,
    "find-tilt": True,
    "tilt": 0.0,
    "pixel-size": 0.0,
    "source-distance": 0.0,
    "detector-distance": 0.0,
    "repair": "auto",
    "binning": 1,
    "first-slice": 0,
    "last-slice": -1,
    "remove-rings": 0,
    "method": "fbp",
    "filter": "ramp",
    "cutoff": 1.0,
    "iterations": 20,
    "non-negative": False,
    "overwrite": False,
}
