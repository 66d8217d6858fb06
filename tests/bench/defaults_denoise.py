# SPDX-License-Identifier: GPL-3.0-or-later
"""Denoise's rows in defaults.py."""

import numpy as np
from scipy import ndimage

from support import camera
from support.camera import with_white_noise

LEVEL = 12
# Mean PSNR in dB that must be kept, on the Kodak photographs.
KODAK = {15: 34.27, 25: 31.54}
CAMERAS = 32.34


def psnr(pixels, truth):
    with np.errstate(divide="ignore"):
        return min(camera.psnr(pixels, truth), 99)


def _clean(bench):
    pictures = bench.pictures
    results = bench.filtered("denoise", pictures)
    scores = sorted((psnr(results[name], pictures[name]), name) for name in pictures)
    n_changed = sum(score < 38 for score, _ in scores)
    bench.row(
        "Denoise, clean pictures",
        "None under 33 dB from its input, and at most 2 under 38",
        f"At worst {scores[0][0]:.1f} dB; {n_changed} under 38",
        scores[0][0] >= 33 and n_changed <= 2,
        [(f"{name}: {score:.1f} dB", pictures[name], results[name]) for score, name in scores],
    )


# Each of these returns a picture that holds some of the noisy one, and masks of that part in both.


def with_margin(noisy, _):
    """Light paper above and below, with a trace of noise."""
    rows = len(noisy) // 6
    picture = with_white_noise(np.full((len(noisy) + 2 * rows, *noisy.shape[1:]), 235), 0.7)
    picture[rows:-rows] = noisy
    return picture, np.s_[rows:-rows], np.s_[:]


def with_stroke(noisy, _):
    """A wavy white stroke of a soft brush."""
    y, x = np.indices(noisy.shape[:2]) / len(noisy)
    cover = np.clip(1.5 - 8 * abs(y - 0.5 - 0.18 * np.sin(8 * x)), 0, 1)
    opacity = 0.97 * cover**2 * (3 - 2 * cover)
    picture = np.rint(noisy + opacity[..., None] * (255 - noisy)).astype(np.uint8)
    return picture, cover == 0, cover == 0


def with_quiet_quarter(noisy, clean):
    rows = len(noisy) * 3 // 4
    return np.vstack([noisy[:rows], with_white_noise(clean[rows:], 3)]), np.s_[:rows], np.s_[:rows]


def _loss_row(bench, title, most, losses, before, after):
    names = sorted(losses, key=losses.get, reverse=True)
    mean, n_over = np.mean(list(losses.values())), sum(x > most for x in losses.values())
    bench.row(
        f"Denoise, σ {LEVEL}, {title}",
        f"Within {most} dB of that part alone, on average",
        f"{mean:.2f} dB worse; {n_over} over {most}, at worst {losses[names[0]]:.2f}",
        mean <= most,
        [(f"{n}: {losses[n]:.2f} dB worse", before[n], after[n]) for n in names],
    )


def _uneven(bench):
    clean = bench.pictures
    noisy = {name: with_white_noise(clean[name], LEVEL, i + 2) for i, name in enumerate(clean)}
    alone = bench.filtered("denoise", noisy)
    for title, change, most in [
        ("a clean margin", with_margin, 0.5),
        ("a painted stroke", with_stroke, 0.5),
        ("at σ 3", with_quiet_quarter, 1),
    ]:
        cases = {name: change(noisy[name], clean[name]) for name in clean}
        mixed = {name: case[0] for name, case in cases.items()}
        results = bench.filtered("denoise", mixed)
        losses = {}
        for name, (_, part, source) in cases.items():
            truth = clean[name][source]
            losses[name] = psnr(alone[name][source], truth) - psnr(results[name][part], truth)
        _loss_row(bench, f"beside a quarter of the frame {title}", most, losses, mixed, results)

    parts = {name: np.s_[case[1].stop :] for name, case in cases.items()}
    alone = bench.filtered("denoise", {name: mixed[name][parts[name]] for name in parts})
    for name, part in parts.items():
        truth = clean[name][part]
        losses[name] = psnr(alone[name], truth) - psnr(results[name][part], truth)
    _loss_row(bench, "that quarter itself", 1, losses, mixed, results)


def _gains(bench, pairs):
    """For each pair of a noisy and a true picture: the PSNR, its rise, and the sheet's entry."""
    results = bench.filtered("denoise", {name: noisy for name, (noisy, _) in pairs.items()})
    rows = []
    for name, (noisy, truth) in pairs.items():
        score = psnr(results[name], truth)
        gain = score - psnr(noisy, truth)
        rows.append((score, gain, (f"{name}: {gain:.1f} dB better", noisy, results[name])))
    return zip(*sorted(rows, key=lambda row: row[1]))


def _grain(bench):
    pairs = {}
    for i, (name, pixels) in enumerate(bench.pictures.items()):
        gray = np.rint(pixels @ camera.LUMA)
        grain = ndimage.gaussian_filter(np.random.default_rng(i).normal(size=gray.shape), 0.6)
        noisy = np.rint(np.clip(gray + LEVEL / grain.std() * grain, 0, 255)).astype(np.uint8)
        pairs[name] = np.dstack([noisy] * 3), gray[..., None]
    _, gains, worst = _gains(bench, pairs)
    bench.row(
        f"Denoise, film grain of σ {LEVEL} in grey",
        "4 dB better on average, and none worse",
        f"{np.mean(gains):.1f} dB better; at worst {gains[0]:.1f}",
        np.mean(gains) >= 4 and gains[0] >= 0,
        worst,
    )


def _kodak(bench):
    scenes = list(enumerate(camera.kodak()))
    sets = {
        f"σ {level}": (least, {i: (with_white_noise(each, level, i), each) for i, each in scenes})
        for level, least in KODAK.items()
    }
    shots = {
        f"{name} {i}": camera.shoot(each, model, i)
        for name, model in camera.CAMERAS.items()
        for i, each in scenes
    }
    sets["simulated cameras"] = CAMERAS, shots
    for title, (least, pairs) in sets.items():
        scores, _, worst = _gains(bench, pairs)
        mean = round(np.mean(scores), 2)
        bench.row(f"Denoise, Kodak, {title}", f"{least} dB", f"{mean:.2f} dB", mean >= least, worst)


def judge(bench):
    for rows in (_clean, _uneven, _grain):
        rows(bench)
    if camera.kodak():
        _kodak(bench)
