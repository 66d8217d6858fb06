# SPDX-License-Identifier: GPL-3.0-or-later
"""Deblur's speed. The error of a row is its PSNR against the sharp picture."""

import numpy as np
import skimage.data

from support.camera import blurred, psnr

SIGMAS = (1, 2, 8)
LEAST_GAIN = 1  # dB over the blurred picture


def soft_photograph(sigma):
    """Also gives a sharp corner of it as a reference, and the PSNR that a result must reach."""
    sharp = np.pad(skimage.data.astronaut(), ((0, 512), (0, 512), (0, 0)), "symmetric")
    image = np.ascontiguousarray(np.tile(blurred(sharp, sigma, 2), (4, 6, 1))[:4000, :6000])
    corner = np.s_[:500, :500]
    return image, (corner, sharp[corner] / 255), psnr(image[corner], sharp[corner]) + LEAST_GAIN


def speed(table, tool, _):
    table.heading("Deblur, 24 MP RGB8")
    for sigma in SIGMAS:
        image, reference, least_psnr = soft_photograph(sigma)
        arguments = f"sigma={sigma}" if sigma > 2 else ""
        for runner in ("kernel", "gpu", "cpu") if tool.machine.startswith("GPU") else ("cpu",):
            table.row(
                f"σ {sigma}, {'told' if arguments else 'measured'}, `{runner}`",
                tool.run(runner, "deblur", image, arguments, srgb=True),
                reference,
                "Denoise",
                tool.run(runner, "denoise", image),
                peer_reference=None,
                least_psnr=least_psnr,
            )
