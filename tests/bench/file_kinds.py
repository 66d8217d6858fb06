# SPDX-License-Identifier: GPL-3.0-or-later
"""The command on each kind of file of 24 MP, beside the fastest other way to do the same."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import references
import tifffile
from measure import Table, Timed, Tool, photograph
from PIL import Image, ImageDraw
from whole_jobs import ENCODING, JPEG_TOLERANCE, Jobs, home_of

N_JPEGS, N_TIFFS = 256, 8
BLUR = ("gaussian", "--sigma=4", "--light=perceptual")
LOSSY = {"tolerance": JPEG_TOLERANCE, "peer_tolerance": JPEG_TOLERANCE}


@functools.cache
def scene() -> np.ndarray:
    """Under uneven light, as a codec would find the tiles' repeats."""
    light = np.linspace(0.6, 1, 6000, dtype=np.float32)[:, None]
    return np.uint8(photograph(6000, 4000, 3, np.uint8) * light + 0.5)


def _fill(jobs: Jobs, first: Path, count: int) -> None:
    for number in range(1, count):
        os.link(first, jobs.inputs / f"{number}{first.suffix}")


def _last_output(jobs: Jobs, milliseconds: float) -> Timed:
    outputs = sorted(jobs.outputs.iterdir())
    assert len(outputs) == len(list(jobs.inputs.iterdir()))
    return Timed(milliseconds, cv2.imread(str(outputs[-1])))


def _megabytes(jobs: Jobs) -> str:
    return f"{next(jobs.outputs.iterdir()).stat().st_size / 1e6:.1f} MB"


def jpeg_folder(table: Table, jobs: Jobs, tool: Tool, build: Path) -> None:
    """They are subsampled, as a camera's are."""
    source = jobs.inputs / "0.jpg"
    cv2.imwrite(str(source), scene(), [cv2.IMWRITE_JPEG_QUALITY, 95])
    _fill(jobs, source, N_JPEGS)
    pixels, cores = cv2.imread(str(source)), sorted(os.sched_getaffinity(0))
    title = f"{N_JPEGS} JPEGs of {source.stat().st_size / 1e6:.0f} MB"

    def alone(n_threads: int) -> Timed | str:
        program = build / "tests/bench/gf-nvjpeg-alone"
        words = [program, str(n_threads), "6000", "4000", jobs.outputs, *jobs.inputs.iterdir()]
        try:
            return _last_output(jobs, jobs.time(lambda: jobs.run(*words)))
        except subprocess.CalledProcessError:
            return "not installed"

    for count in sorted({min(len(cores), 4), len(cores)}):
        os.sched_setaffinity(0, cores[:count])
        table.row(
            f"{title}, bilateral, on {count} cores",
            _last_output(jobs, jobs.time_command("bilateral")),
            references.bilateral(pixels, 4),
            "nvJPEG alone",
            alone(min(count, 8)),
            peer_reference=references.unchanged(pixels),
            **LOSSY,
        )
    ours = Timed(jobs.time_command("denoise"), None)
    kernels = Timed(N_JPEGS * tool.run("kernel", "denoise", pixels).milliseconds, None)
    table.row(f"{title}, Denoise", ours, None, "its kernels alone", kernels)


def screenshot() -> np.ndarray:
    """Windows of text, with a photograph in one."""
    screen = Image.new("RGB", (6000, 4000), (236, 238, 240))
    draw, lines = ImageDraw.Draw(screen), Path(__file__).read_text().splitlines()
    for left in range(0, 6000, 750):
        draw.rectangle((left + 8, 30, left + 740, 3990), "white", "gray")
        for row in range(280):
            text = lines[(row + left) % len(lines)].encode("ascii", "replace")
            draw.text((left + 20, 40 + 14 * row), text, (row % 3 * 60, 20, row % 5 * 40))
    screen.paste(Image.fromarray(photograph(1000, 700, 3, np.uint8)), (800, 600))
    return np.asarray(screen)


def one_file(table: Table, jobs: Jobs, name: str, title: str, pixels: np.ndarray) -> None:
    """The peers are timed within Python, so their start does not count, and ours does."""
    source, target, is_png = jobs.inputs / name, jobs.outputs / name, name.endswith(".png")
    options = [] if is_png else ENCODING
    cv2.imwrite(str(source), pixels, options)
    pixels = cv2.imread(str(source))

    def opencv() -> None:
        image = cv2.imread(str(source))
        image = cv2.GaussianBlur(image, (0, 0), 4, borderType=cv2.BORDER_REPLICATE)
        cv2.imwrite(str(target), image, options)

    ours = _last_output(jobs, jobs.time_command(*BLUR))
    job, expected = f"{title}, Gaussian, to {_megabytes(jobs)}", references.gaussian(pixels, 4)
    peer = _last_output(jobs, jobs.time(opencv))
    table.row(job, ours, expected, f"OpenCV, {_megabytes(jobs)}", peer, **{} if is_png else LOSSY)
    if is_png:
        peer = Timed(jobs.time(lambda: Image.open(source).save(target, compress_level=1)), None)
        table.row(job, ours, expected, "Pillow, loading and saving", peer)


def tiffs(table: Table, jobs: Jobs, compression: str, count: int) -> None:
    """A folder goes through a `vips` on each core."""
    source, pixels = jobs.inputs / "0.tif", scene()
    codes = {"deflate": 8, "lzw": 5}
    cv2.imwrite(str(source), pixels, [cv2.IMWRITE_TIFF_COMPRESSION, codes[compression]])
    _fill(jobs, source, count)
    ours = _last_output(jobs, jobs.time_command(*BLUR))
    with tifffile.TiffFile(jobs.outputs / "0.tif") as tiff:
        assert tiff.pages[0].compression == codes[compression]
    job = f"{count} × {compression} TIFF, Gaussian, to {_megabytes(jobs)}"
    line = f"vips gaussblur in/{{}} out/{{}}[compression={compression}] 4 --min-ampl=0.002"
    script = f"ls in | xargs -P {len(os.sched_getaffinity(0))} -I {{}} {line}"
    peer: Timed | str = "not installed"
    if shutil.which("vips"):
        peer = _last_output(jobs, jobs.time(lambda: jobs.run("sh", "-c", script)))
    expected = references.gaussian(pixels, 4)
    table.row(job, ours, expected, f"libvips, {_megabytes(jobs)}", peer, peer_tolerance=0.03)


def codecs(table: Table, tool: Tool, build: Path) -> None:
    home, pixels = home_of(tool, build), scene()
    table.heading(f"Files of 24 MP, on {len(os.sched_getaffinity(0))} cores")
    one_file(table, Jobs(home, tool.folder), "0.png", "A photograph as PNG", pixels)
    one_file(table, Jobs(home, tool.folder), "0.png", "A screenshot as PNG", screenshot())
    one_file(table, Jobs(home, tool.folder), "0.jpg", "A JPEG", pixels)
    for compression, count in ("deflate", 1), ("lzw", 1), ("deflate", N_TIFFS), ("lzw", N_TIFFS):
        tiffs(table, Jobs(home, tool.folder), compression, count)


def nvjpeg(table: Table, tool: Tool, build: Path) -> None:
    table.heading("A folder of JPEGs of 24 MP, on the card")
    jpeg_folder(table, Jobs(home_of(tool, build), tool.folder), tool, build)
