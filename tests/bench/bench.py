# SPDX-License-Identifier: GPL-3.0-or-later
"""Times the filters against their peers in one run, and checks every output that it times."""

import argparse
import functools
import importlib.util
import sys
import tempfile
from pathlib import Path

import cv2
import deblurring
import denoising
import file_kinds
import numpy as np
import references
import skimage.transform
from in_gimp import in_gimp
from looks import looks
from measure import Table, Timed, Tool, photograph, time_call
from previews import previews
from scans import cylinder, passes, phase, scans, volumes
from volume_blurs import volume_blurs
from whole_jobs import whole_jobs

FULL = (6000, 4000)
FORMATS = {
    "Y8": (1, np.uint8),
    "RGB8": (3, np.uint8),
    "RGBA8": (4, np.uint8),
    "RGB16": (3, np.uint16),
    "RGB float": (3, np.float32),
    "RGBA float": (4, np.float32),
}
NPP_MAX_BILATERAL_RADIUS = 32
NPP_MAX_USEFUL_SIGMA = 50
# scikit-image puts the axis half a pixel elsewhere at even sizes, which shows at edges.
SKIMAGE_TOLERANCE = 0.25


def _label(pixel_format, size):
    return pixel_format if size == FULL else f"{pixel_format} {size[0]}×{size[1]}"


def bilateral_row(table, tool, pixel_format, sigma, similarity, size=FULL, quality="exact"):
    image = photograph(*size, *FORMATS[pixel_format])
    arguments = f"spatial-sigma={sigma} similarity={similarity} quality={quality}"
    radius = int(np.ceil(3 * sigma))
    has_peer = radius <= NPP_MAX_BILATERAL_RADIUS
    table.row(
        f"Bilateral {_label(pixel_format, size)}, radius {radius}, `{similarity}`, `{quality}`",
        tool.run("kernel", "bilateral", image, arguments),
        references.bilateral(image, sigma, similarity=similarity),
        "NPP" if has_peer else "",
        tool.run("npp", "bilateral", image, arguments) if has_peer else None,
        approximate=quality == "auto",
        peer_reference=has_peer and references.bilateral(image, sigma, similarity="channel"),
    )


def gaussian_row(table, tool, pixel_format, sigma, size=FULL, srgb=False):
    image = photograph(*size, *FORMATS[pixel_format])
    arguments = f"sigma-x={sigma} sigma-y={sigma}"
    has_peer = sigma <= NPP_MAX_USEFUL_SIGMA
    table.row(
        f"Gaussian {_label(pixel_format, size)}, σ {sigma}" + (", `linear`" if srgb else ""),
        tool.run("kernel", "gaussian", image, arguments, srgb),
        references.gaussian(image, sigma, srgb),
        "NPP" if has_peer else "",
        tool.run("npp", "gaussian", image, arguments) if has_peer else None,
        peer_reference=has_peer and references.gaussian(image, sigma),
    )


def transform_rows(table, tool, size):
    image = photograph(size, size, 1, np.float32)
    for title, name, reference in (
        ("Radon", "radon", references.radon),
        ("Back-projection", "inverse-radon", references.back_projection),
    ):
        ours, peer = (tool.run(runner, name, image) for runner in ("kernel", "baseline"))
        table.row(f"{title}, {size}²", ours, reference(image), "texture", peer)
    ours = tool.run("filter-kernel", "inverse-radon", image)
    table.row(f"FBP's filter, {size}²", ours, references.ramp(image))


def kernels(table, tool, _):
    table.heading("Kernels")
    for similarity in ("channel", "color"):
        bilateral_row(table, tool, "RGB8", 4, similarity)
    for sigma in (6, 10, 32, 100):
        bilateral_row(table, tool, "RGB8", sigma, "color", quality="auto")
    for pixel_format in ("RGBA float", "RGBA8"):
        for sigma in (4, 50, 1500):
            gaussian_row(table, tool, pixel_format, sigma)
    transform_rows(table, tool, 2048)


def sweep(table, tool, _):
    table.heading("Other radii, formats and sizes")
    for sigma, similarity in (
        (0.3, "channel"),
        (0.3, "color"),
        (1, "channel"),
        (2, "channel"),
        (10, "channel"),
    ):
        bilateral_row(table, tool, "RGB8", sigma, similarity)
    for pixel_format in ("Y8", "RGB16", "RGB float"):
        bilateral_row(table, tool, pixel_format, 4, "channel")
    for pixel_format in ("RGB16", "RGB float"):
        bilateral_row(table, tool, pixel_format, 4, "color")
    for size in ((1920, 1080), (256, 256)):
        bilateral_row(table, tool, "RGB8", 4, "channel", size)
    for pixel_format in ("RGBA float", "RGBA8"):
        for sigma in (0.5, 2, 5, 5.9, 6, 7.9, 8, 12, 20, 300):
            gaussian_row(table, tool, pixel_format, sigma)
    for pixel_format in ("Y8", "RGB16", "RGB8"):
        for sigma in (1, 4, 8):
            gaussian_row(table, tool, pixel_format, sigma)
    for sigma in (4, 50):
        gaussian_row(table, tool, "RGB8", sigma, srgb=True)
    for size in ((1920, 1080), (1024, 768), (512, 512), (256, 256)):
        for sigma in (1, 4, 6, 8, 12, 20):
            gaussian_row(table, tool, "RGBA8", sigma, size)
    for size in (512, 4096):
        transform_rows(table, tool, size)


def _cv_cuda(image, sigma):
    if not importlib.util.find_spec("cvcuda") or not importlib.util.find_spec("cupy"):
        return "not installed"
    cupy, cvcuda = map(importlib.import_module, ("cupy", "cvcuda"))
    arrays, repeats = [cupy.asarray(image), cupy.asarray(0 * image)], 10
    source, target = (cvcuda.as_tensor(each, "HWC") for each in arrays)
    range_sigma = 30 if image.dtype == np.uint8 else 30 / 255

    def batch():
        for _ in range(repeats):
            cvcuda.bilateral_filter_into(
                target,
                source,
                2 * round(3 * sigma) + 1,
                range_sigma,
                sigma,
                cvcuda.Border.REPLICATE,
            )
        cupy.cuda.Device().synchronize()

    return Timed(time_call(batch).milliseconds / repeats, arrays[1].get())


def cv_cuda(table, tool, _):
    table.heading("The exact bilateral beside CV-CUDA's, whose window is a disc")
    for pixel_format in ("RGB8", "RGBA8", "RGB float"):
        image = photograph(*FULL, *FORMATS[pixel_format])
        for radius in (1, 2, 3, 4, 5, 6, 8, 12):
            sigma = radius / 3
            table.row(
                f"Bilateral {pixel_format}, radius {radius}",
                tool.run("kernel", "bilateral", image, f"spatial-sigma={sigma} radius={radius}"),
                references.bilateral(image, sigma),
                "CV-CUDA",
                _cv_cuda(image, sigma),
                peer_reference=references.bilateral(image, sigma, similarity="opencv"),
            )


def ladder(table, tool, _):
    table.heading("The classic ladder: 25×25 bilateral on 300×300 RGB8, against the first rung")
    image = photograph(300, 300, 3, np.uint8)
    plain = tool.run("plain", "bilateral", image)
    reference = references.bilateral(image, 4, similarity="channel")
    table.row("Plain C, one core", plain, reference)
    for title, runner in (("Naive kernel", "baseline"), ("Shared-memory kernel", "kernel")):
        rung = tool.run(runner, "bilateral", image, "similarity=channel")
        differences = np.abs(rung.output.astype(int) - plain.output)
        label = (
            f"{title}: {np.count_nonzero(differences)} samples differ, by up to {differences.max()}"
        )
        table.row(label, rung, reference, "plain C", plain)


def _whole_rows(table, tool, backend, opencv=False):
    image = photograph(*FULL, 3, np.uint8)
    peer = time_call(lambda: cv2.bilateralFilter(image, 25, 30, 4)) if opencv else None
    table.row(
        "Bilateral, defaults",
        tool.run(backend, "bilateral", image),
        references.bilateral(image, 4),
        f"OpenCV, {cv2.getNumThreads()} threads" if opencv else "",
        peer,
        peer_reference=references.bilateral(image, 4, similarity="opencv"),
    )
    for sigma in (4, 5.9, 6, 7.9, 10, 50, 1500):
        ours = tool.run(backend, "gaussian", image, f"sigma-x={sigma} sigma-y={sigma}", srgb=True)
        table.row(f"Gaussian, σ {sigma}, `linear`", ours, references.gaussian(image, sigma, True))


def host(table, tool, _):
    table.heading("Host memory to host memory through the GPU, 24 MP RGB8")
    _whole_rows(table, tool, "gpu")


def scale(table, tool, _):
    backend = "gpu" if tool.machine.startswith("GPU") else "cpu"
    table.heading(f"Host to host at 240 MP RGB8, back end `{backend}`, against 10 times 24 MP")
    for name, reference in (("bilateral", references.bilateral), ("gaussian", references.gaussian)):
        large, small = (photograph(*size, 3, np.uint8) for size in ((20000, 12000), FULL))
        ours, peer = (tool.run(backend, name, image) for image in (large, small))
        peer = Timed(10 * peer.milliseconds, peer.output)
        table.row(
            f"{name.capitalize()}, defaults",
            ours,
            reference(large, 4),
            "24 MP × 10",
            peer,
            peer_reference=reference(small, 4),
        )


def _cpu_gaussian_rows(table, tool):
    image = photograph(*FULL, 3, np.uint8)
    for sigma in (0.5, 1, 2, 4, 5.9, 6, 7.9, 12, 20):
        arguments = f"sigma-x={sigma} sigma-y={sigma} light=perceptual"
        peer = functools.partial(
            cv2.GaussianBlur, image, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE
        )
        table.row(
            f"Gaussian, σ {sigma}, `perceptual`",
            tool.run("cpu", "gaussian", image, arguments, srgb=True),
            references.gaussian(image, sigma),
            "OpenCV",
            time_call(peer),
        )


def _fourier_row(table, tool, size=2048):
    view, density = cylinder(size, 1, 0)
    sinogram = np.tile(np.float32(view), (size, 1))[..., None]
    fourier, fbp = (
        tool.run("cpu", "inverse-radon", sinogram, f"input=sum method={method}")
        for method in ("fourier", "fbp")
    )
    inside = np.s_[size // 2, 5 * size // 8 : 3 * size // 4], density
    table.row(f"`fourier`, {size}²", fourier, inside, "our `fbp`", fbp, tolerance=0.002)


def cpu(table, tool, _):
    table.heading("The CPU back end, 24 MP RGB8")
    _whole_rows(table, tool, "cpu", opencv=True)
    _cpu_gaussian_rows(table, tool)
    _fourier_row(table, tool)

    size = 1024
    x, y = np.ogrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    blurred = cv2.GaussianBlur(photograph(size, size, 1, np.float32), (0, 0), 2)
    disc = (blurred * np.clip(0.98 - x * x - y * y, 0, 1)).astype(np.float32)[..., None]
    angles = np.arange(size) * 180 / size
    ours = tool.run("cpu", "radon", disc, f"angles={size} bins={size} scale=sum")
    peer = time_call(lambda: skimage.transform.radon(disc[..., 0], angles).T[..., None], 1)
    table.row(
        f"Radon, {size}²",
        ours,
        references.radon(disc),
        "scikit-image",
        peer,
        peer_tolerance=SKIMAGE_TOLERANCE,
    )
    sinogram = ours.output
    ours = tool.run("cpu", "inverse-radon", sinogram, "input=sum")
    peer = time_call(lambda: skimage.transform.iradon(sinogram[..., 0].T, angles)[..., None], 1)
    table.row(
        f"FBP, {size}²",
        ours,
        references.fbp(sinogram),
        "scikit-image",
        peer,
        peer_tolerance=SKIMAGE_TOLERANCE,
    )


GPU_SECTIONS = {"kernels": kernels, "sweep": sweep, "ladder": ladder, "host": host}
GPU_SECTIONS |= {"phase": phase, "volumes": volumes, "passes": passes}
GPU_SECTIONS |= {"cv-cuda": cv_cuda, "nvjpeg": file_kinds.nvjpeg}
SECTIONS = GPU_SECTIONS | {"scale": scale, "cpu": cpu, "looks": looks, "gimp": in_gimp}
SECTIONS |= {"denoise": denoising.speed, "denoise-quality": denoising.quality, "files": whole_jobs}
SECTIONS |= {"scans": scans, "previews": previews, "deblur": deblurring.speed}
SECTIONS |= {"volume-blurs": volume_blurs, "codecs": file_kinds.codecs}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {', '.join(unknown)}")
    build = options.build.resolve()
    with tempfile.TemporaryDirectory() as folder:
        tool = Tool(build / "tests/bench/gf-bench", Path(folder))
        print(tool.machine, end="\n\n")
        table = Table()
        for name in options.sections or SECTIONS:
            if name in GPU_SECTIONS and not tool.machine.startswith("GPU"):
                table.heading(f"{name}: skipped, as there is no GPU")
            elif name == "gimp" and not (build / "tests/bench/plug-ins").exists():
                table.heading("gimp: skipped, as this build is not for GIMP 3")
            else:
                SECTIONS[name](table, tool, build)
    return int(table.failed)


if __name__ == "__main__":
    sys.exit(main())
