# SPDX-License-Identifier: GPL-3.0-or-later
"""Running the command, and small files to run it on."""

import json
import subprocess

import numpy as np
import tifffile
from PIL import Image

TIMEOUT = 900


class Command:
    """Runs gpu-filters in `folder`, with the scratch home."""

    def __init__(self, home, folder):
        self.home, self.folder = home, folder

    def start(self, *arguments, prefix=(), **variables):
        return subprocess.Popen(
            [*prefix, self.home.command, *arguments],
            cwd=self.folder,
            env=self.home.environment(**variables),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )

    def __call__(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=TIMEOUT)
        assert process.returncode == status, stderr
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)


def said_about(result, name):
    """The command's messages about one file, joined."""
    prefix = f"gpu-filters: {name}: "
    lines = result.stderr.splitlines()
    return "\n".join(line.removeprefix(prefix) for line in lines if line.startswith(prefix))


def names_in(folder):
    """Hidden files too."""
    return sorted(path.name for path in folder.iterdir())


def noise(shape=(24, 32, 3), dtype=np.uint8, seed=0):
    values = np.random.default_rng(seed).random(shape)
    return (values * np.iinfo(dtype).max if np.dtype(dtype).kind == "u" else values).astype(dtype)


def blobs(height=48, width=64, seed=0):
    """A smooth grey picture between 0 and 1 that is dark at its borders."""
    y, x = np.mgrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    centres = np.random.default_rng(seed).uniform(-0.4, 0.4, (3, 2))
    picture = sum(np.exp(-((x - cx) ** 2 + (y - cy) ** 2) / 0.04) for cx, cy in centres)
    return (picture / picture.max()).astype(np.float32)


def save(path, pixels, **options):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(pixels).save(path, **options)


def load(path):
    with Image.open(path) as image:
        return np.asarray(image)


def save_pages(path, pages):
    with tifffile.TiffWriter(path) as tiff:
        for page in pages:
            tiff.write(page, photometric="rgb" if page.ndim == 3 else "minisblack", metadata=None)


def load_pages(path):
    with tifffile.TiffFile(path) as tiff:
        return [page.asarray() for page in tiff.pages]


def unpack(data, page):
    """A plain page of one strip, whose samples have between 8 and 16 bits."""
    bits, height = page.bitspersample, page.shape[0]
    rows = np.frombuffer(data, np.uint8, page.databytecounts[0], page.dataoffsets[0])
    digits = np.unpackbits(rows.reshape(height, -1), axis=1)[:, : page.size // height * bits]
    return (digits.reshape(*page.shape, bits) @ (1 << np.arange(bits))[::-1]).astype(np.uint16)


def decode_pages(path):
    """With colours last, and of any compression: tifffile alone knows only a few."""
    with tifffile.TiffFile(path) as tiff:
        if tiff.pages[0].compression != 1:
            plain = path.with_suffix(".plain")
            subprocess.run(["tiffcp", "-cnone", path, plain], check=True)
            return decode_pages(plain)
        if 8 < tiff.pages[0].bitspersample < 16:
            return [unpack(path.read_bytes(), page) for page in tiff.pages]
        return [np.moveaxis(p.asarray(), 0, -1 if p.axes[0] == "S" else 0) for p in tiff.pages]


def psnr(actual, expected, peak=1.0):
    error = np.mean((actual.astype(float) - expected) ** 2)
    return 10 * np.log10(peak**2 / error) if error else np.inf


def exiftool(*arguments):
    return subprocess.run(["exiftool", "-q", *arguments], check=True, capture_output=True).stdout


def tags(path):
    """Metadata by names such as "EXIF:Artist"."""
    return json.loads(exiftool("-json", "-G", "-n", path))[0]
