# SPDX-License-Identifier: GPL-3.0-or-later
"""Takes the manual's pictures of the dialogs. It is no test, so pytest runs it only by name:

GPU_FILTERS_STAGE=build/stage GPU_FILTERS_GIMP_MAJOR=3 pytest tests/dialogs/screenshots.py
"""

import time
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data

from support import camera, tilted
from support.phantom import Scan

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def save(user, name):
    time.sleep(4)  # for the preview and the theme's animations; look at the result
    Image.fromarray(user.look()).save(IMAGES / f"dialog-{name}.jpg", quality=85, subsampling=0)


def test_blurs(user):
    user.show(data.coffee())
    user.open("bilateral")
    user.desktop.press("alt+e", "End", "Up", "Up")
    save(user, "bilateral")
    user.close("alt+c")

    user.show(data.rocket())
    user.open("gaussian")
    user.desktop.press("alt+v")
    save(user, "gaussian")


def test_transforms(user):
    user.show(data.camera())
    user.open("radon")
    user.point(*user.at(0.58, 0.2))
    save(user, "radon")
    user.point(0, 0)
    user.close("alt+c")

    phantom = user.gimp.open(data.shepp_logan_phantom().astype(np.float32))
    sinogram = user.gimp.filter("radon", phantom, bins=440, center_offset=-12.5)[0]
    counts = np.random.default_rng(1).poisson(50000 * np.exp(-8 * user.gimp.read(sinogram).pixels))
    user.show(counts.astype(np.uint16))
    user.open("inverse-radon")
    user.desktop.press("alt+u", "End", "alt+f")
    save(user, "inverse-radon")


def test_denoise(user):
    user.show(camera.shoot(data.astronaut(), camera.CAMERAS["strong JPEG"])[0])
    user.open("denoise")
    user.desktop.press("alt+v")
    save(user, "denoise")


def test_straighten(user):
    user.show(tilted.page(tilted.music, 3.4, "lid"))
    user.open("straighten")
    user.desktop.press("alt+n")
    save(user, "straighten")


def test_frequency_separation(user):
    user.show(data.astronaut())
    user.open("frequency-separation")
    user.enter("i", "1.5")
    user.desktop.press("alt+w", "Down")
    save(user, "frequency-separation")


def test_many_files(user, tmp_path):
    folder = tmp_path / "Documents/Pictures/Summer"  # longer than an entry shows
    folder.mkdir(parents=True)
    for name in ("coffee", "rocket"):
        Image.fromarray(getattr(data, name)()).save(folder / f"{name}.jpg", quality=95)
    user.open_many_files(
        f"[Files]\ninput={folder}\noutput={folder}/Finished\nrecursive=true\n"
        "[Step 1]\nfilter=bilateral\n[Step 2]\nfilter=gaussian\n"
    )
    user.desktop.press("Tab")
    save(user, "many-files")


def test_reconstruct(user, tmp_path):
    random = np.random.default_rng(2)
    grains = np.c_[
        random.uniform(-0.4, 0.4, (30, 3)), random.uniform(0.04, 0.11, 30), random.uniform(1, 2, 30)
    ]
    balls = [(0, 0, 0, 0.9, 1.5), (0.02, 0, 0, 0.82, -1.2), *grains]
    scan = Scan(np.arange(240) * 1.5, 220, 200, offset=7.4, tilt=1.5, radius=100.0, balls=balls)
    samples = tmp_path / "Documents/Tomography/Samples/Grains"  # longer than an entry shows
    samples.mkdir(parents=True)
    folder = scan.write(samples / "scan", random.poisson(scan.counts()).astype(np.uint16))
    user.search("CT scan", "reconstruct")
    user.reset()
    user.enter("a", str(folder))
    user.point(0, 0)
    time.sleep(10)
    save(user, "reconstruct")
