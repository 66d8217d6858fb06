# SPDX-License-Identifier: GPL-3.0-or-later
"""The blurs across slices. Slice z of each volume is a photograph from its row z on, and around."""

import importlib.util
import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import scipy.ndimage
from measure import Table, Timed, Tool, photograph, time_call

RANGE_SIGMA = 30 / 255
N_PLACES = 20
HEADER = "NRRD0004\ntype: float\ndimension: 3\nsizes: {} {} {}\nendian: little\nencoding: raw\n\n"

Reference = tuple[tuple[np.ndarray, ...], np.ndarray]


def _picture(side: int) -> np.ndarray:
    picture: np.ndarray = photograph(side, side, 1, np.float32)
    return picture


def _reference(side: int, depth: int, sigma: float, range_sigma: float = np.inf) -> Reference:
    """At some places of the middle slice, with the edges clamped."""
    picture = _picture(side)[..., 0].astype(np.float64)
    radius = int(np.ceil((6 if range_sigma == np.inf else 3) * sigma))
    offsets = np.arange(-radius, radius + 1)
    taps = np.exp(-0.5 * (offsets / sigma) ** 2)
    slices = np.clip(depth // 2 + offsets, 0, depth - 1)
    places = np.random.default_rng(1).integers(side, size=(2, N_PLACES))
    values = []
    for y, x in places.T:
        rows = (slices[:, None] + np.clip(y + offsets, 0, side - 1)) % side
        row_weights = np.bincount(rows.ravel(), np.outer(taps, taps).ravel(), side)
        near = picture[:, np.clip(x + offsets, 0, side - 1)]
        differences = (near - picture[(depth // 2 + y) % side, x]) / range_sigma
        weights = np.outer(row_weights, taps) * np.exp(-0.5 * differences**2)
        values.append([(weights * near).sum() / weights.sum()])
    return tuple(places), np.array(values)


def _cupy(side: int, sigma: float) -> Timed | str:
    if not importlib.util.find_spec("cupy"):
        return "not installed"
    cupy = importlib.import_module("cupy")
    blur = importlib.import_module("cupyx.scipy.ndimage").gaussian_filter
    picture = cupy.asarray(_picture(side)[..., 0])
    volume = cupy.stack([cupy.roll(picture, -z, 0) for z in range(side)])
    timed: Timed = time_call(
        lambda: blur(volume, sigma, mode="nearest")[side // 2, ..., None].get()
    )
    return timed


def kernels(table: Table, tool: Tool) -> None:
    for sigma in (1, 2, 4, 5.9, 6, 8, 16, 50):
        ours = tool.run(
            "blur-volume", "gaussian", _picture(1024), f"sigma-x={sigma} sigma-y={sigma}"
        )
        peer = _cupy(1024, sigma) if sigma in (2, 8) else None
        job = f"Gaussian, 1024³ floats, σ {sigma}"
        table.row(job, ours, _reference(1024, 1024, sigma), "CuPy" if peer else "", peer)
    for sigma in (1, 2, 4):
        arguments, width = f"spatial-sigma={sigma}", 6 * sigma + 1
        ours = tool.run("blur-volume", "bilateral", _picture(512), arguments)
        flat = tool.run("kernel", "bilateral", photograph(6000, 4000, 1, np.float32), arguments)
        table.row(
            f"Bilateral, 512³ floats, radius {3 * sigma}",
            ours,
            _reference(512, 512, sigma, RANGE_SIGMA),
            "as many taps in 2-D",
            Timed(flat.milliseconds * 512**3 * width / 24e6, None),
        )


def _write(path: Path, side: int, depth: int) -> None:
    with path.open("wb") as file:
        file.write(HEADER.format(side, side, depth).encode())
        for z in range(depth):
            file.write(np.roll(_picture(side), -z, 0).data)
        os.fsync(file)


def _blur(command: Path, source: Path, side: int, depth: int, *options: str) -> tuple[Timed, float]:
    """The time with the middle slice, and the peak of resident memory in GB."""
    target, start = source.with_name("result.nrrd"), time.perf_counter()
    words = [str(command), "gaussian", "--volume", *options, "-o", str(target), str(source)]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    milliseconds = 1000 * (time.perf_counter() - start)
    assert status == 0
    offset = target.stat().st_size - (depth - depth // 2) * 4 * side**2
    middle = np.fromfile(target, np.float32, side**2, offset=offset).reshape(side, side, 1)
    target.unlink()
    return Timed(milliseconds, middle), usage.ru_maxrss * 1024 / 1e9


def _copy(source: Path) -> Timed:
    target, start = source.with_name("copy.nrrd"), time.perf_counter()
    with source.open("rb") as old, target.open("wb") as new:
        shutil.copyfileobj(old, new, 1 << 22)
        os.fsync(new)
    milliseconds = 1000 * (time.perf_counter() - start)
    target.unlink()
    return Timed(milliseconds, None)


def files(table: Table, folder: Path, command: Path, side: int, depth: int) -> None:
    source = folder / "volume.nrrd"
    _write(source, side, depth)
    for sigma in (2, 8):
        ours, memory = _blur(command, source, side, depth, f"--sigma={sigma}")
        job = f"Gaussian, σ {sigma}, {depth} slices of {side}², file to file, in {memory:.1f} GB"
        table.row(job, ours, _reference(side, depth, sigma), "a flushed copy", _copy(source))
    source.unlink()


def on_the_cpu(table: Table, folder: Path, command: Path, side: int = 512) -> None:
    source, target = folder / "volume.nrrd", folder / "peer.raw"
    _write(source, side, side)

    def peer() -> np.ndarray:
        volume = np.fromfile(source, np.float32, offset=len(HEADER.format(side, side, side)))
        result = scipy.ndimage.gaussian_filter(volume.reshape(side, side, side), 2, mode="nearest")
        with target.open("wb") as file:
            file.write(result.data)
            os.fsync(file)
        middle: np.ndarray = result[side // 2, ..., None]
        return middle

    runs = [_blur(command, source, side, side, "--sigma=2", "--backend=cpu")[0] for _ in range(3)]
    table.row(
        f"Gaussian, σ 2, {side}³, file to file on the CPU, median of three",
        sorted(runs, key=lambda run: run.milliseconds)[1],
        _reference(side, side, 2),
        "SciPy",
        time_call(peer),
    )
    source.unlink()
    target.unlink()


def volume_blurs(table: Table, tool: Tool, build: Path) -> None:
    command, has_card = build / "stage/bin/gpu-filters", tool.machine.startswith("GPU")
    table.heading("The blurs with --volume; files are single runs")
    if has_card:
        kernels(table, tool)
    for depth in (100, 1000):
        files(table, tool.folder, command, 1024 if has_card else 256, depth)
    on_the_cpu(table, tool.folder, command)
