# SPDX-License-Identifier: GPL-3.0-or-later
"""Fits what Straighten asks of a photograph, and rewrites its sources.

    PYTHONPATH=tests:tests/bench python3 tests/fit/straighten.py BUILD FOLDER [NAME]...

Searches from the present values of the named #defines, or of all in FITTED. Takes every other
picture of a folder of level ones, so that `scripts/bench defaults --half 1` can judge on the rest.
docs/straighten.md names the pictures that were used. BUILD must have the target gf-engine built.
"""

import ctypes
import sys
from pathlib import Path

import numpy as np
from defaults import load_pictures
from defaults_straighten import LEVEL_WITHIN, rotated
from tunable import Tunable

FITTED = {
    "tilt.c": "LEAST_LEAD LEAD_PER_DEGREE2 SURE_LEAD MOST_DISSENT"
    " HORIZON_CONTRAST HORIZON_SHARPNESS HORIZON_LENGTH",
    "evidence.c": "MOST_CONVERGENCE CONVERGENCE_COST HORIZONTAL_WEIGHT CONVERGING_FIT"
    " RIVAL_DISTANCE HORIZON_EDGE HORIZON_OVER_SKY",
    "sweep.c": "CHANCE_MEDIANS CHANCE_LENGTH",
}
TILTS = (0, 3, -2)  # degrees
HARM = 1  # a picture is spoiled if it ends so many degrees further from level
LEAST_GAIN = 2  # pictures levelled; one may be luck


def main(build, folder, *names):
    engine = Tunable(build, "straighten", FITTED)
    measure = engine.library.gf_probe_rise
    measure.restype = ctypes.c_double
    pictures = load_pictures(Path(folder), half=0).values()
    tilts = np.tile(TILTS, len(pictures))
    examples = [rotated(each, tilt).copy() for each in pictures for tilt in TILTS]

    def score():
        """The tilted pictures that are levelled, and minus the degrees by which any are spoiled."""
        errors = abs(tilts - [measure(each.ctypes, *each.shape) for each in examples])
        harms = errors - abs(tilts)
        return sum(errors[tilts != 0] <= LEVEL_WITHIN), -round(sum(harms[harms > HARM]))

    engine.search(names or " ".join(FITTED.values()).split(), score, [LEAST_GAIN, 0])


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
