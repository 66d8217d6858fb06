# SPDX-License-Identifier: GPL-3.0-or-later
"""Background Blur, Tone Map and the Gaussian's dither, at 24 MP in 8-bit sRGB."""

import functools
import subprocess

import numpy as np
import references
import tifffile
from measure import Timed, photograph, time_call

WIDTH, HEIGHT = 6000, 4000
SIGMA = 15
# The largest disc that is summed at full size, the default, and a large one.
DISC_SIGMAS = (6, 15, 60)
LEAST_DISC_PSNR = 48
# Dither moves a result by up to half a level more.
DITHER = {"tolerance": 3e-4 + 0.5 / 255}


def _maps():
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    outside = (np.hypot((x - WIDTH / 2) / 0.6, y - HEIGHT / 2) - 1700).astype(np.float32)
    return {
        "hard selection": outside > 0,
        "antialiased selection": outside,
        "selection feathered by 50 px": outside / 50,
        "depth map": np.broadcast_to(1.3 - 1.4 * y / HEIGHT, outside.shape),
    }


def _lens_blur(folder, image, grey, radius):
    """GIMP's, less the time that GEGL takes to load both files, combine them and save."""
    tifffile.imwrite(folder / "lens.tif", image)
    tifffile.imwrite(folder / "map.tif", grey)

    def milliseconds(*operation):
        words = ["gegl", "lens.tif", "-o", "lens.ppm", "--", *operation]
        words += ["aux=[", "load", "path=map.tif", "]"]
        run = functools.partial(subprocess.run, words, cwd=folder, check=True, capture_output=True)
        return time_call(run, 1).milliseconds

    return Timed(milliseconds("lens-blur", f"radius={radius}") - milliseconds("over"), None)


def _rows(table, tool, runner):
    image = photograph(WIDTH, HEIGHT, 3, np.uint8)
    arguments = f"sigma-x={SIGMA} sigma-y={SIGMA}"
    exact = references.gaussian(image, SIGMA, srgb=True)
    plain = tool.run(runner, "gaussian", image, arguments, srgb=True)
    dithered = tool.run(runner, "gaussian", image, f"{arguments} dither=true", srgb=True)
    table.row(f"Gaussian, σ {SIGMA}, `dither`", dithered, exact, "our Gaussian", plain, **DITHER)

    for name, values in _maps().items():
        grey = np.rint(255 * np.clip(values, 0, 1)).astype(np.uint8)
        run = functools.partial(
            tool.run, runner, "background-blur", image, srgb=True, grey_map=grey
        )
        for sigma in DISC_SIGMAS:
            disc = run(f"sigma={sigma} aperture=disc")
            peers = {"`gaussian`": run(f"sigma={sigma}")}
            if runner == "cpu":
                peers["GIMP's Lens Blur"] = _lens_blur(tool.folder, image, grey, 2 * sigma)
            reference = references.background_blur(image, grey, sigma, "disc")
            for peer, timed in peers.items():
                table.row(
                    f"Background Blur, {name}, `disc`, σ {sigma}",
                    disc,
                    reference,
                    peer,
                    timed,
                    peer_reference=None,
                    least_psnr=LEAST_DISC_PSNR,
                )
        table.row(
            f"Background Blur, {name}",
            run(),
            references.background_blur(image, grey, SIGMA),
            "our Gaussian",
            plain,
            peer_reference=exact,
            **DITHER,
        )

    scene, expected = references.tone_map_scene(WIDTH, HEIGHT)
    table.row("Tone Map", tool.run(runner, "tone-map", scene, srgb=True), expected)


def looks(table, tool, _):
    headings = {
        "kernel": "kernels, with the upload of the map",
        "gpu": "host to host",
        "cpu": "CPU",
    }
    for runner, heading in headings.items():
        if runner == "cpu" or tool.machine.startswith("GPU"):
            table.heading(f"Background Blur and Tone Map, 24 MP RGB8: {heading}")
            _rows(table, tool, runner)
