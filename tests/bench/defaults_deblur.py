# SPDX-License-Identifier: GPL-3.0-or-later
"""Deblur's rows in defaults.py. With `--half 0`, its constants were chosen by these."""

import io
import itertools

import numpy as np
from PIL import Image
from scipy import ndimage

from support.camera import CAMERAS, blurred, exposures, psnr

LEAST_PSNR = 32
# The blur's sigma in pixels, and the noise's in 8-bit levels.
DEGRADATIONS = ((1, 1), (1, 4), (2, 1), (2, 4))


def as_jpeg(pixels, quality):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def blockiness(pixels):
    """The mean step across the borders of JPEG's blocks, over that within them."""
    steps = np.abs(np.diff(np.float32(pixels[..., 1]))).mean(axis=0) + 1e-3
    return steps[7::8].mean() / np.delete(steps, np.s_[7::8]).mean()


def _lowest(scores, caption, before, after):
    names = sorted(scores, key=scores.get)
    return [(f"{name}: {caption(scores[name])}", before[name], after[name]) for name in names]


def _changes(before, after):
    """The PSNR of each picture that changed."""
    return {n: psnr(after[n], before[n]) for n in before if not np.array_equal(after[n], before[n])}


def _as_they_are(bench):
    results = bench.filtered("deblur", bench.pictures)
    scores = _changes(bench.pictures, results)
    worst = min(scores.values(), default=np.inf)
    bench.row(
        "Deblur, pictures as they are",
        f"None moves below {LEAST_PSNR} dB",
        f"{len(scores)} change; at worst {worst:.1f} dB",
        worst >= LEAST_PSNR,
        _lowest(scores, "{:.1f} dB".format, bench.pictures, results),
    )


def _soft_background(bench):
    """Only a square in the middle, a ninth of the picture, is left sharp."""
    pictures = {}
    for name, pixels in bench.pictures.items():
        height, width = pixels.shape[:2]
        subject = np.zeros((height, width, 1), np.float32)
        subject[height // 3 : -height // 3, width // 3 : -width // 3] = 1
        subject = ndimage.gaussian_filter(subject, (4, 4, 0))
        pictures[name] = np.uint8(np.rint(subject * pixels + (1 - subject) * blurred(pixels, 3, 1)))
    results = bench.filtered("deblur", pictures)
    scores = _changes(pictures, results)
    n_moved = sum(score < LEAST_PSNR for score in scores.values())
    bench.row(
        "Deblur, a sharp middle in a soft picture",
        f"None moves below {LEAST_PSNR} dB",
        f"{n_moved} do; at worst {min(scores.values(), default=np.inf):.1f} dB",
        n_moved == 0,
        _lowest(scores, "{:.1f} dB".format, pictures, results),
    )


def _degraded(bench, sigma, noise):
    soft = {name: blurred(pixels, sigma, noise) for name, pixels in bench.pictures.items()}
    told, untold = (bench.filtered(f"deblur --sigma {size}", soft) for size in (sigma, 0))
    told_gains, gains = (
        {n: psnr(results[n], truth) - psnr(soft[n], truth) for n, truth in bench.pictures.items()}
        for results in (told, untold)
    )
    told_gain, gain = (np.mean(list(each.values())) for each in (told_gains, gains))
    bench.row(
        f"Deblur, blur σ {sigma} and noise σ {noise}",
        "Untold, it gains at least half as much as told",
        f"{gain:.2f} dB of {told_gain:.2f}; at worst {min(gains.values()):.2f}",
        gain >= told_gain / 2 > 0,
        _lowest(gains, "gains {:.1f} dB".format, soft, untold),
    )


def _jpeg_blocks(bench):
    soft = {name: as_jpeg(blurred(pixels, 1.5), 60) for name, pixels in bench.pictures.items()}
    results = bench.filtered("deblur", soft)
    ratios = {name: blockiness(soft[name]) / blockiness(results[name]) for name in soft}
    worst = 1 / min(ratios.values())
    bench.row(
        "Deblur, soft JPEGs of quality 60",
        "Blocks stand out at most 10% more",
        f"{1 / np.median(list(ratios.values())):.2f} times as much; at worst {worst:.2f}",
        worst <= 1.1,
        _lowest(ratios, lambda ratio: f"{1 / ratio:.2f} times as blocky", soft, results),
    )


def _cameras(bench):
    """Each picture is shot out of focus with one of the cameras, whose noise is not white."""
    random = np.random.default_rng(1)
    soft = {
        name: next(exposures(blurred(pixels, 2.5), camera, random))
        for (name, pixels), camera in zip(bench.pictures.items(), itertools.cycle(CAMERAS.values()))
    }
    results = bench.filtered("deblur", soft)
    gains = {
        n: psnr(results[n], truth) - psnr(soft[n], truth) for n, truth in bench.pictures.items()
    }
    bench.row(
        "Deblur, soft shots from simulated cameras",
        "None loses more than 0.5 dB",
        f"{np.mean(list(gains.values())):.2f} dB gained; at worst {min(gains.values()):.2f}",
        min(gains.values()) >= -0.5,
        _lowest(gains, "gains {:.1f} dB".format, soft, results),
    )


def judge(bench):
    _as_they_are(bench)
    _soft_background(bench)
    for sigma, noise in DEGRADATIONS:
        _degraded(bench, sigma, noise)
    _jpeg_blocks(bench)
    _cameras(bench)
