# SPDX-License-Identifier: GPL-3.0-or-later
"""The wait for each dialog's first picture after a slider moves."""

import os
import subprocess
from urllib.parse import quote

from measure import Timed, photograph
from scans import write_scan

SIZE = (6000, 4000)
MOVES = {
    "bilateral": ("spatial-sigma=4", "spatial-sigma=4.2"),
    "gaussian": ("sigma-x=10 sigma-y=10", "sigma-x=11 sigma-y=11"),
    "denoise": ("luminance=100", "luminance=110"),
    "deblur": ("sigma=1.5", "sigma=1.6"),
    "background-blur": ("sigma=15", "sigma=16"),
    "background-blur lens": ("aperture=disc highlights=50", "aperture=disc highlights=55"),
    "tone-map": ("compression=50", "compression=55"),
    "frequency-separation": ("sigma=8", "sigma=9"),
    "straighten": ("find-angle=false angle=2", "find-angle=false angle=3"),
    "radon": ("start-angle=0", "start-angle=5"),
    "inverse-radon": ("method=fourier center-offset=0", "method=fourier center-offset=1"),
}


def previews(table, tool, build):
    table.heading("Previews of 24 MP on two cores, to the first picture; beside it, to the last")
    pixels, scan = tool.folder / "photograph", tool.folder / "previewed-scan"
    photograph(*SIZE, 3, "u1").tofile(pixels)
    write_scan(scan, 2048, 16, 720, 0)
    given = f"scan={quote(str(scan))} find-angles=false find-center=false find-tilt=false"
    moves = MOVES | {"reconstruct": [f"{given} center-offset={offset}" for offset in (0, 1)]}
    program = build / "tests/bench/gf-bench-previews"
    for name, settings in moves.items():
        times = subprocess.run(
            [program, pixels, *map(str, SIZE), name.split()[0], *settings],
            env=os.environ | {"GPU_FILTERS_BACKEND": "cpu"},
            preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2]),
            stdout=subprocess.PIPE,
            check=True,
        ).stdout.split()
        for view, pair in (("fitted", times[:2]), ("at 100%", times[2:])):
            first, last = (Timed(float(time), None) for time in pair)
            table.row(f"{name}, {view}", first, None, "last picture", last)
