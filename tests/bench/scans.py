# SPDX-License-Identifier: GPL-3.0-or-later
"""`gpu-filters reconstruct` from 16-bit TIFFs to a volume, against reading and writing alone."""

import functools
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tifffile
from measure import Timed, time_call

WHITE = 60000
# Counts are rounded, and the ramp filter amplifies that.
TOLERANCE = 0.02
KEV, MILLIMETRES, PIXEL = 25, 100, 0.001
PREPARING = (
    "--remove-rings 11 --beam-hardening 0.001 --delta-beta 100"
    f" --energy {KEV} --propagation-distance {MILLIMETRES}"
)


def cylinder(size, rows, distance):
    """A view of an upright cylinder on the axis, whose attenuation across is 2, and its density."""
    radius = 0.4 * size
    across, down = np.arange(size) - (size - 1) / 2, np.arange(rows)[:, None] - (rows - 1) / 2
    nearness = 1 / distance if distance else 0
    flat = 1 + (across * nearness) ** 2
    chords = 2 * np.sqrt(np.maximum(radius**2 - across**2 / flat, 0))
    return chords / radius * np.sqrt(1 + (down * nearness) ** 2 / flat), 1 / radius


def write_scan(folder, size, rows, views, distance):
    """Returns the cylinder's density."""
    sums, density = cylinder(size, rows, distance)
    folder.mkdir()
    tifffile.imwrite(folder / "0.tif", np.uint16(np.rint(WHITE * np.exp(-sums))))
    for view in range(1, views):
        shutil.copyfile(folder / "0.tif", folder / f"{view}.tif")
    tifffile.imwrite(folder / "flat.tif", np.full((rows, size), WHITE, np.uint16))
    return density


def only_files(scan, output, size, rows):
    """Reads the projections on every core, and then writes as many bytes as the volume has."""
    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sum(pool.map(lambda path: len(path.read_bytes()), scan.iterdir()))
    one_slice = np.ones((size, size), np.float32)
    with output.open("wb") as file:
        for _ in range(rows):
            one_slice.tofile(file)
    milliseconds = 1000 * (time.perf_counter() - start)
    output.unlink()
    return Timed(milliseconds, one_slice)


def reconstruct(command, scan, output, size, rows, options):
    """The time with the middle slice, and the peak of resident memory in GB."""
    start = time.perf_counter()
    words = [command, "reconstruct", *map(str, options), "-o", output, scan]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    milliseconds = 1000 * (time.perf_counter() - start)
    assert status == 0
    header = output.stat().st_size - 4 * size * size * rows
    middle = np.fromfile(output, np.float32, size * size, offset=header + rows // 2 * 4 * size**2)
    output.unlink()
    return Timed(milliseconds, middle.reshape(size, size)), usage.ru_maxrss * 1024 / 1e9


def geometry_options(distance):
    options = ["--angle-range", 360 if distance else 180, "--center-offset", 0, "--tilt", 0]
    if distance:
        options += ["--source-distance", distance, "--detector-distance", 2 * distance]
        options += ["--pixel-size", 2]
    return options


def scan_row(table, command, folder, size, rows, cone=False, prepared=False):
    scan, output = Path(folder, "scan"), Path(folder, "volume.nrrd")
    distance = 3 * size if cone else 0
    density = write_scan(scan, size, rows, size, distance)
    options = geometry_options(distance)
    if prepared:
        options += [*PREPARING.split(), "--pixel-size", PIXEL]
        density /= PIXEL
    ours, memory = reconstruct(command, scan, output, size, rows, options)
    table.row(
        f"{'Cone' if cone else 'Parallel'} beam, {rows} slices of {size}², in {memory:.1f} GB"
        + ", with rings, hardening and phase" * prepared,
        ours,
        (np.s_[size // 2, 5 * size // 8 : 3 * size // 4], density),
        "files alone",
        only_files(scan, output, size, rows),
        tolerance=TOLERANCE,
        peer_reference=None,
    )
    shutil.rmtree(scan)


def scans(table, tool, build):
    table.heading("Reconstruct, file to file, from as many views as bins; single runs")
    size = 2048 if tool.machine.startswith("GPU") else 512
    command = build / "stage/bin/gpu-filters"
    for rows in (size // 40, size // 4):
        scan_row(table, command, tool.folder, size, rows)
    scan_row(table, command, tool.folder, size, size // 4, prepared=True)
    scan_row(table, command, tool.folder, size // 2, size // 2, cone=True)


def sirt_pass(size, rows, views, distance, count):
    """One pass of ASTRA's SIRT, as the mean of `count`, without its transfers and weights."""
    try:
        import astra
    except ImportError:
        return "not installed"
    angles = np.linspace(0, 2 * np.pi if distance else np.pi, views, endpoint=False)
    if distance:
        beam = astra.create_proj_geom("cone", 2, 2, rows, size, angles, distance, distance)
    else:
        beam = astra.create_proj_geom("parallel3d", 1, 1, rows, size, angles)
    sums = np.float32(cylinder(size, rows, distance)[0])[:, None].repeat(views, 1)
    slices = np.zeros((rows, size, size), np.float32)
    data = {
        "ReconstructionDataId": astra.data3d.link(
            "-vol", astra.create_vol_geom(size, size, rows), slices
        ),
        "ProjectionDataId": astra.data3d.link("-sino", beam, sums),
    }
    job = astra.algorithm.create({"type": "SIRT3D_CUDA", **data})
    _, short, long = (
        time_call(functools.partial(astra.algorithm.run, job, passes), 1).milliseconds
        for passes in (1, 1, 1 + count)
    )
    astra.algorithm.delete(job)
    astra.data3d.delete(list(data.values()))
    return Timed((long - short) / count, None)


def pass_row(table, command, folder, size, rows, views, distance, count):
    """Our time is the difference that `count` more passes make to the whole command."""
    scan, output = Path(folder, "scan"), Path(folder, "volume.nrrd")
    density = write_scan(scan, size, rows, views, distance)
    options = [*geometry_options(distance), "--force", "--method", "iterative", "--smoothing", 50]
    short, long = (
        reconstruct(command, scan, output, size, rows, [*options, "--iterations", passes])[0]
        for passes in (1, 1 + count)
    )
    shutil.rmtree(scan)
    table.row(
        f"{'Cone' if distance else 'Parallel'} beam, {rows} slices of {size}², {views} views",
        Timed((long.milliseconds - short.milliseconds) / count, long.output),
        (np.s_[size // 2, 5 * size // 8 : 3 * size // 4], density),
        "ASTRA's SIRT",
        sirt_pass(size, rows, views, distance, count // 5),
        tolerance=TOLERANCE,
    )


def passes(table, tool, build):
    table.heading("A pass of `iterative`, with `smoothing`")
    command = build / "stage/bin/gpu-filters"
    for case in (512, 512, 512, 1536, 20), (512, 512, 512, 0, 20), (2048, 32, 2048, 0, 8):
        pass_row(table, command, tool.folder, *case)


def paganin(xp, view, delta_beta):
    """With NumPy or CuPy, as a function without arguments that does only each view's work."""
    squared = 1.239841984e-6 / KEV * MILLIMETRES * delta_beta / (4 * np.pi) / PIXEL**2
    pad = 128 * int(np.ceil(10 * np.sqrt(squared) / 128))
    down, across = (2 * np.pi * xp.fft.fftfreq(side + 2 * pad) for side in view.shape)
    response = 1 / (1 + squared * (down[:, None] ** 2 + across[: len(across) // 2 + 1] ** 2))
    response = response.astype(view.dtype)
    return lambda: xp.fft.irfft2(xp.fft.rfft2(xp.pad(view, pad, "edge")) * response)[
        pad:-pad, pad:-pad
    ]


def cupy_paganin(view, delta_beta):
    try:
        import cupy
    except ImportError:
        return "not installed"
    retrieve, repeats = paganin(cupy, cupy.asarray(view), delta_beta), 8

    def batch():
        results = [retrieve() for _ in range(repeats)]
        cupy.cuda.Device().synchronize()
        return results[0]

    timed = time_call(batch, 5)
    return Timed(timed.milliseconds / repeats, timed.output.get()[..., None])


def phase(table, tool, _):
    table.heading("Paganin's filter, for each projection of 2048² on the card")
    noise = np.random.default_rng(1).normal(1, 0.01, (2048, 2048))
    view = np.float32(np.exp(-cylinder(2048, 2048, 3072)[0]) * noise)
    given = f"energy={KEV} propagation-distance={MILLIMETRES} pixel-size={PIXEL}"
    for delta_beta in (100, 2000):
        table.row(
            f"δ/β {delta_beta}",
            tool.run("phase", "reconstruct", view[..., None], f"{given} delta-beta={delta_beta}"),
            (np.s_[..., 0], paganin(np, np.float64(view), delta_beta)()),
            "CuPy",
            cupy_paganin(view, delta_beta),
        )


def volumes(table, tool, _):
    table.heading("Filter and back-projection of a volume, from as many views as bins")
    for title, size, rows, distance in (("Parallel", 2048, 64, 0), ("Cone", 1024, 1024, 3072)):
        view, density = cylinder(size, rows, distance)
        view, arguments = np.float32(view)[..., None], f"source-distance={distance}"
        middle = np.s_[rows // 2, 5 * size // 8 : 3 * size // 4]
        for runner, where in (("volume", "on the card"), ("host-volume", "host to host")):
            table.row(
                f"{title} beam, {rows} slices of {size}², {where}",
                tool.run(runner, "reconstruct", view, arguments),
                (middle, density),
                tolerance=TOLERANCE,
            )
