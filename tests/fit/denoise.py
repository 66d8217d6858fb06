# SPDX-License-Identifier: GPL-3.0-or-later
"""Fits Denoise to clean pictures with simulated noise, and rewrites its sources.

    PYTHONPATH=tests python3 tests/fit/denoise.py BUILD FOLDER LARGE texture
    PYTHONPATH=tests python3 tests/fit/denoise.py BUILD FOLDER LARGE constants [NAME]...

`texture` trains texture-weights.h. `constants` searches from the present values of the named
#defines, or of all in FITTED_FILES, for the best mean PSNR. Both take every other picture of
FOLDER, from the first by name, so that `scripts/bench defaults --half 1` can judge on the rest; and
all of the folder LARGE, reduced so that their own noise goes. docs/denoise.md names the pictures
that were used. BUILD must have the target gf-engine built.
"""

import sys
import textwrap
from pathlib import Path

import noisy_pictures
import numpy as np
import perceptron
from PIL import Image
from scipy import fft
from tunable import ROOT, Tunable

FITTED_FILES = ["regions.c", "noise.c", "tuning.c"]

MOST_REGIONS, N_FEATURES, HIDDEN_SIZES = 256, 34, (24, 12)
WEIGHT_OF_ONE = 256
N_EXAMPLES, N_STEPS = 12000, 40000
LARGE_SIDE = 1024
OWN_NOISE = 0.6  # of a clean picture, in levels

N_SCORED, LEAST_GAIN = 160, 0.02  # the last in dB
# In squared levels; so that it gains nothing to come ever closer to clean pictures.
UNSEEN_ERROR = 2


class Engine(Tunable):
    def describe(self, pixels):
        pixels = np.ascontiguousarray(pixels)
        features, places = (np.zeros((MOST_REGIONS, n), np.float32) for n in (N_FEATURES, 3))
        count = self.library.gf_probe_describe(
            pixels.ctypes, *pixels.shape, features.ctypes, places.ctypes
        )
        known = np.isfinite(places[:count, 2]).nonzero()
        return features[known], places[known]

    def denoise(self, pixels):
        pixels = np.ascontiguousarray(pixels)
        result = np.empty_like(pixels)
        self.library.gf_probe_denoise(pixels.ctypes, *pixels.shape, result.ctypes)
        return result


def noise_by_block(shots):
    """The noise's part of each 8 × 8 block's `detail`, in squared levels."""
    count = len(shots[0]) // 8
    noise = (shots[0].astype(np.float32) - shots[1])[: 8 * count, : 8 * count]
    spectra = fft.dctn(noise.reshape(count, 8, count, 8, -1), axes=(1, 3), norm="ortho")
    is_detail = np.hypot(*np.indices((8, 8))) ** 2 > 6
    return (spectra**2).mean(4).transpose(0, 2, 1, 3)[..., is_detail].mean(2) / 2


def label(engine, pixels, noise):
    """Each region's features, and the logarithm of the noise in its middle over its detail."""
    features, places = engine.describe(pixels)
    middles = np.rint(places[:, :2] / 8).astype(int)
    variances = np.array([noise[y - 2 : y + 2, x - 2 : x + 2].mean() for x, y in middles])
    floor = np.minimum(OWN_NOISE**2, np.exp(places[:, 2]))
    return features, (np.log(np.maximum(variances, floor)) - places[:, 2]).astype(np.float32)


def write_weights(layers):
    numbers = ", ".join(
        str(round(WEIGHT_OF_ONE * each)) for layer in layers for each in layer.T.flat
    )
    (ROOT / "engine/filters/denoise/texture-weights.h").write_text(f"""\
/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Written by tests/fit/denoise.py. */

#pragma once

enum
{{
  FIRST_LAYER = {layers[0].shape[1]},
  SECOND_LAYER = {layers[1].shape[1]},
  WEIGHT_OF_ONE = {WEIGHT_OF_ONE}
}};

/* clang-format off */
static const short texture_weights[] = {{
{textwrap.fill(numbers, 100, initial_indent="  ", subsequent_indent="  ")}
}};
/* clang-format on */
""")


def draw_examples(pictures, seeds):
    textures = noisy_pictures.collect_textures(pictures)
    for seed in seeds:
        yield noisy_pictures.draw_shots(np.random.default_rng(seed), pictures, textures)


def fit_texture(engine, pictures):
    examples = [
        label(engine, shots[0], noise_by_block(shots))
        for shots in draw_examples(pictures, range(N_EXAMPLES))
    ]
    features, targets = map(np.concatenate, zip(*examples))
    write_weights(perceptron.train(features, targets, HIDDEN_SIZES, N_STEPS))


def score(engine, examples):
    """The mean PSNR of all the examples, and of the noisy ones. Second shots stand in for the
    pictures without noise, since a shot's own noise only adds its variance to the error."""
    scores, noisy = [], []
    for first, second in examples:
        variance = np.mean((first - np.float32(second)) ** 2) / 2
        error = np.mean((engine.denoise(first) - np.float32(second)) ** 2) - variance
        scores.append(10 * np.log10(255**2 / (max(error, 0) + 0.02 * variance + UNSEEN_ERROR)))
        noisy.append(variance > UNSEEN_ERROR)
    return np.mean(scores), np.mean(scores, where=noisy)


def fit_constants(engine, pictures, names):
    """On examples that the perceptron has not seen. The noisy ones must gain, as merely doing less
    always suits the clean ones."""
    examples = list(draw_examples(pictures, range(N_EXAMPLES, N_EXAMPLES + N_SCORED)))
    names = names or [name for name in engine.files if "CAUTION" not in name]
    engine.search(names, lambda: score(engine, examples), [0, LEAST_GAIN])


def main(build, folder, large, what, *names):
    pictures = [Image.open(path).convert("RGB") for path in sorted(Path(folder).iterdir())[::2]]
    for path in sorted(Path(large).iterdir()):
        picture = Image.open(path)
        picture.thumbnail((LARGE_SIDE, LARGE_SIDE), Image.LANCZOS)
        pictures.append(picture.convert("RGB"))
    engine = Engine(build, "denoise", FITTED_FILES)
    if what == "texture":
        fit_texture(engine, pictures)
    else:
        fit_constants(engine, pictures, names)


if __name__ == "__main__":
    if len(sys.argv) < 5 or sys.argv[4] not in ("texture", "constants"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
