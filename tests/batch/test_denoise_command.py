# SPDX-License-Identifier: GPL-3.0-or-later
"""Denoise through the command, and how it measures difficult pictures."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
import tifffile
from batch_support import load, save, save_pages
from numpy.testing import assert_allclose
from skimage import data

from support import tilted
from support.camera import CAMERAS, LUMA, psnr, shoot, with_white_noise

SCENE = data.astronaut()[20:220, 100:356] // 2 + 64


def printed_levels(result):
    lines = [re.fullmatch(r"(.+): noise-level (\S+)", line) for line in result.stdout.splitlines()]
    return {line[1]: float(line[2]) for line in lines if line}


def denoised(command, pixels, *steps):
    """The pixels, and the level that is printed."""
    save_pages(command.folder / "in.tif", [pixels])
    result = command(*(steps or ["denoise"]), "-o", "out.tif", "in.tif")
    output = tifffile.imread(command.folder / "out.tif")
    (command.folder / "out.tif").unlink()
    return output, printed_levels(result)["in.tif"]


def test_each_file_has_its_own_level(command):
    for level in (6, 20):
        save(command.folder / "in" / f"{level}.png", with_white_noise(SCENE, level))
    found = printed_levels(command("denoise", "-o", "out/", "in"))

    assert found == pytest.approx({"in/6.png": 6, "in/20.png": 20}, rel=0.07)
    assert psnr(load(command.folder / "out" / "20.png"), SCENE) > 32


def test_in_a_chain_it_measures_what_reaches_it(command):
    # Floats, so that the file between the separate steps is not rounded. Grey ones would be
    # measurements, whose levels differ from file to file.
    noisy = with_white_noise(SCENE, 12).astype(np.float32) / 255
    sharpen = ("gaussian", "--sigma", "1", "--amount", "-50")
    _, level = denoised(command, noisy)
    assert denoised(command, noisy, "denoise", "--then", *sharpen)[1] == level

    chained, chained_level = denoised(command, noisy, *sharpen, "--then", "denoise")
    command(*sharpen, "-o", "sharp.tif", "in.tif")
    separate, separate_level = denoised(command, tifffile.imread(command.folder / "sharp.tif"))
    assert chained_level == pytest.approx(separate_level, abs=0.02)
    assert chained_level > 1.3 * level
    assert_allclose(chained, separate, atol=0.5 / 255)


def test_a_page_keeps_its_letters(command):
    page = tilted.page(tilted.text, 0, width=1600)[400:700, 300:700]
    noisy = with_white_noise(page, 5)
    assert psnr(denoised(command, noisy)[0], page) > psnr(noisy, page) + 2


@pytest.mark.parametrize("camera", [None, "smoothed JPEG"])
def test_a_clean_margin_does_not_weaken_it(command, camera):
    noisy, truth = shoot(SCENE, CAMERAS[camera]) if camera else (with_white_noise(SCENE, 12), SCENE)
    framed = with_white_noise(np.full((296, 256, 3), 235), 0.7)
    framed[48:-48] = noisy
    alone = psnr(denoised(command, noisy)[0], truth)
    assert psnr(denoised(command, framed)[0][48:-48], truth) > alone - 0.5


def picture(name):
    path = Path(os.environ.get("GPU_FILTERS_TEST_DATA", ""), "pictures", name)
    if not path.exists():
        pytest.skip("GPU_FILTERS_TEST_DATA has no pictures/")
    return load(path)


@pytest.mark.parametrize("name", ["3571065.jpg", "1570264.jpg", "208560.jpg"])
def test_a_lawn_and_walls_that_it_was_not_trained_on_stay(command, name):
    pixels = picture(name)
    gray = np.uint8(np.rint(pixels @ LUMA))
    assert psnr(denoised(command, pixels)[0], pixels) > 38
    assert psnr(denoised(command, gray)[0], gray) > 33


@pytest.mark.parametrize("level", [3, 12])
def test_a_noisy_lawn_is_not_smeared(command, level):
    lawn = picture("3571065.jpg")
    for truth in (lawn, np.uint8(np.rint(lawn @ LUMA))):
        noisy = with_white_noise(truth, level)
        assert psnr(denoised(command, noisy)[0], truth) > psnr(noisy, truth) - 0.5


def test_quiet_grass_below_a_noisy_sky_stays(command):
    truth = np.dstack([data.camera()[:, 256:]] * 3)
    noisy = np.vstack([with_white_noise(truth[:320], 12), with_white_noise(truth[320:], 3)])
    grass = np.s_[384:]
    assert psnr(denoised(command, noisy)[0][grass], truth[grass]) > psnr(noisy[grass], truth[grass])


def test_noise_that_the_camera_has_reduced_needs_no_more_strength(command):
    noisy, truth = shoot(data.rocket()[150:400, 200:520], CAMERAS["heavily reduced JPEG"])
    usual, stronger = (
        psnr(denoised(command, noisy, "denoise", "--luminance", percent)[0], truth)
        for percent in ("100", "140")
    )
    assert usual > stronger - 0.1
