# SPDX-License-Identifier: GPL-3.0-or-later
"""The command from its start to its end, each job beside the least that it could take."""

import functools
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import references
import tifffile
from measure import Table, Timed, Tool, photograph, time_call

from support import tilted
from support.home import Home

N_PHOTOGRAPHS = 32
N_SINOGRAMS = 64
REPEATS = 3

# The command's own encoder settings: quality 95, and 4:4:4, which OpenCV before 4.7 lacks.
ENCODING = [cv2.IMWRITE_JPEG_QUALITY, 95, getattr(cv2, "IMWRITE_JPEG_SAMPLING_FACTOR", 7), 0x111111]
# What that encoding may do to a pixel. Whether the command's result is right is judged without it.
JPEG_TOLERANCE = 0.06

OPENCV_SCRIPT = f"""
import cv2, os
from concurrent.futures import ThreadPoolExecutor
def blur(name):
    cv2.imwrite("out/" + name, cv2.GaussianBlur(cv2.imread("in/" + name), (0, 0), 4), {ENCODING})
list(ThreadPoolExecutor(os.cpu_count()).map(blur, os.listdir("in")))
"""


class Jobs:
    """Times work that turns the files in `inputs` into files in `outputs`."""

    def __init__(self, home: Home, folder: Path) -> None:
        self.home, self.folder = home, folder
        self.inputs, self.outputs = folder / "in", folder / "out"
        shutil.rmtree(self.inputs, ignore_errors=True)
        self.inputs.mkdir()

    def time(self, work: Callable[[], object]) -> float:
        times = []
        for _ in range(REPEATS):
            shutil.rmtree(self.outputs, ignore_errors=True)
            self.outputs.mkdir()
            os.sync()
            times.append(time_call(work, 1).milliseconds)
        return statistics.median(times)

    def run(self, *arguments: str | Path) -> None:
        # The tests' huge pages are not what a user has.
        variables = self.home.environment(GLIBC_TUNABLES=os.environ.get("GLIBC_TUNABLES", ""))
        subprocess.run(arguments, cwd=self.folder, env=variables, check=True, capture_output=True)

    def time_command(self, *arguments: str) -> float:
        return self.time(lambda: self.run(self.home.command, *arguments, "-o", "out", "in"))

    def read_jpeg(self) -> np.ndarray:
        """The first output. The card and the cores encode differently, so they may differ."""
        outputs = list(self.outputs.iterdir())
        assert len(outputs) == len(list(self.inputs.iterdir()))
        first, *others = map(cv2.imread, {it.read_bytes(): str(it) for it in outputs}.values())
        assert all(cv2.absdiff(first, it).max() <= 2 * JPEG_TOLERANCE * 255 for it in others)
        return first

    def filter_jpegs(self, *arguments: str) -> Timed:
        """The time, and the pixels that were encoded."""
        milliseconds = self.time_command(*arguments)
        written = self.read_jpeg()
        self.run(self.home.command, *arguments, "--overwrite", "-o", "plain.tif", "in/0.jpg")
        pixels = np.ascontiguousarray(tifffile.imread(self.folder / "plain.tif")[..., ::-1])
        assert cv2.absdiff(written, pixels).max() <= 2 * JPEG_TOLERANCE * 255
        return Timed(milliseconds, pixels)


def _write_jpegs(jobs: Jobs, count: int, width: int, height: int) -> np.ndarray:
    cv2.imwrite(str(jobs.inputs / "0.jpg"), photograph(width, height, 3, np.uint8), ENCODING)
    for number in range(1, count):
        shutil.copy(jobs.inputs / "0.jpg", jobs.inputs / f"{number}.jpg")
    return cv2.imread(str(jobs.inputs / "0.jpg"))


def photographs(table: Table, jobs: Jobs, has_card: bool) -> None:
    def recode(path: Path) -> None:
        cv2.imwrite(str(jobs.outputs / path.name), cv2.imread(str(path)), ENCODING)

    pixels = _write_jpegs(jobs, N_PHOTOGRAPHS, 6000, 4000)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        floor = Timed(jobs.time(lambda: list(pool.map(recode, jobs.inputs.iterdir()))), pixels)
    title = f"{N_PHOTOGRAPHS} JPEGs of 24 MP"
    as_floor = {"peer_reference": references.unchanged(pixels), "peer_tolerance": JPEG_TOLERANCE}
    floor = floor._replace(output=jobs.read_jpeg())

    if has_card:
        ours, expected = jobs.filter_jpegs("bilateral"), references.bilateral(pixels, 4)
        job = f"{title}, bilateral, on the card"
        table.row(job, ours, expected, "decoding and encoding", floor, **as_floor)
        script = jobs.time(lambda: jobs.run(sys.executable, "-c", OPENCV_SCRIPT))
        table.row(
            job,
            ours,
            expected,
            "OpenCV's Gaussian script",
            Timed(script, jobs.read_jpeg()),
            peer_reference=references.gaussian(pixels, 4),
            peer_tolerance=JPEG_TOLERANCE,
        )
    ours = jobs.filter_jpegs("gaussian", "--backend=cpu")
    job, expected = f"{title}, Gaussian, on the CPU", references.gaussian(pixels, 4, srgb=True)
    table.row(job, ours, expected, "decoding and encoding", floor, **as_floor)


def sinograms(table: Table, jobs: Jobs) -> None:
    source, target = jobs.inputs / "stack.tif", jobs.outputs / "stack.tif"

    def copy(flush: bool) -> None:
        with target.open("wb") as file, tifffile.TiffFile(source) as stack:
            with tifffile.TiffWriter(file) as writer:
                for page in stack.pages:
                    writer.write(page.asarray(), contiguous=True)
            if flush:
                os.fsync(file)

    def last_page(milliseconds: float) -> Timed:
        return Timed(milliseconds, tifffile.imread(target, key=N_SINOGRAMS - 1)[..., None])

    sinogram = cv2.GaussianBlur(photograph(2048, 2048, 1, np.float32), (0, 0), 2)[..., None]
    tifffile.imwrite(source, np.broadcast_to(sinogram[..., 0], (N_SINOGRAMS, 2048, 2048)))
    ours = last_page(jobs.time_command("inverse-radon", "--input=sum"))
    for flush, name in ((False, "reading and writing"), (True, "the same, flushed as ours is")):
        table.row(
            f"A TIFF of {N_SINOGRAMS} sinograms of 2048², to slices, on the card",
            ours,
            references.fbp(sinogram),
            name,
            last_page(jobs.time(lambda flush=flush: copy(flush))),
            peer_reference=references.unchanged(sinogram),
        )


def small_file(table: Table, jobs: Jobs) -> None:
    start = (jobs.home.console, "-idf", "--batch-interpreter=plug-in-script-fu-eval")
    pixels = _write_jpegs(jobs, 1, 640, 480)
    jobs.run(*start, "-b", "(gimp-quit 0)")  # the first start fills GIMP's and babl's caches
    ours = jobs.filter_jpegs("gaussian")
    table.row(
        "One JPEG of 640×480, Gaussian",
        ours,
        references.gaussian(pixels, 4, srgb=True),
        "starting GIMP",
        Timed(jobs.time(lambda: jobs.run(*start, "-b", "(gimp-quit 0)")), None),
    )


def scanned_page(table: Table, jobs: Jobs) -> None:
    source, rise = jobs.inputs / "page.png", 2.3
    page = tilted.page(tilted.text, rise, "frame", width=2480)
    cv2.imwrite(str(source), page)
    measure = [jobs.home.command, "straighten", "--measure-only", "--backend=cpu", source]
    printed = time_call(lambda: subprocess.run(measure, check=True, capture_output=True).stdout)
    angle = np.float32([printed.output.split()[-1]])
    floor = jobs.time_command("gaussian", "--sigma=0", "--backend=cpu")
    table.row(
        "Loading an A4 page of 300 dpi and measuring its tilt, on the CPU",
        printed._replace(output=angle),
        (0, np.float64(-rise)),
        "loading and saving it as PNG",
        Timed(floor, page),
        tolerance=0.1 / rise,
        peer_reference=None,
    )


@functools.cache
def home_of(tool: Tool, build: Path) -> Home:
    major = int((build / "gimp-major").read_text())
    return Home(tool.folder / "command-home", build / "stage", major)


def whole_jobs(table: Table, tool: Tool, build: Path) -> None:
    home = home_of(tool, build)
    has_card = tool.machine.startswith("GPU")
    table.heading(f"The command, from start to end, on {os.cpu_count()} cores")
    photographs(table, Jobs(home, tool.folder), has_card)
    if has_card:
        sinograms(table, Jobs(home, tool.folder))
    small_file(table, Jobs(home, tool.folder))
    scanned_page(table, Jobs(home, tool.folder))
