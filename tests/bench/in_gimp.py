# SPDX-License-Identifier: GPL-3.0-or-later
"""The wait inside real GIMP 3, for one 24 MP 8-bit RGB layer."""

import statistics
import subprocess
import sys
import time
from operator import itemgetter

import deblurring
import denoising
import numpy as np
import references
from measure import Timed, photograph, time_call

from support.home import Home
from support.session import Gimp

# GIMP's own Gaussian is a recursive approximation.
OWN_GAUSSIAN_TOLERANCE = 0.05
# Lets a finished plug-in's process end, so that it does not slow the next.
SETTLE_SECONDS = 0.5
# Leaves two conversions in babl's cache that GIMP's colour tools leave there.
USE_BABL = """
import ctypes
babl = ctypes.CDLL("libbabl-0.1.so.0")
babl.babl_init()
for target in b"Y float", b"CIE Lab alpha float":
    babl.babl_fish(b"R'G'B' u8", target)
babl.babl_exit()
"""


class Layer:
    """Times Script-Fu on fresh copies of the photograph."""

    def __init__(self, gimp, pixels):
        self.gimp, self.original = gimp, gimp.open(pixels)

    def time(self, code, repeats=3):
        """`code` sees `image` and `layer`."""
        gimp, times = self.gimp, []
        for repeat in range(repeats):
            image = gimp.call("gimp-image-duplicate", self.original)
            script = f"(let ((image {image}) (layer {gimp.layers(image)[0]})) {code} #t)"
            time.sleep(SETTLE_SECONDS)
            times.append(time_call(lambda script=script: gimp.eval(script), 1).milliseconds)
            if repeat == repeats - 1:
                pixels = gimp.read(image).layers[0].pixels
            gimp.call("gimp-image-delete", image)
        return Timed(statistics.median(times), pixels)

    def procedure(self, name, arguments=""):
        return self.time(
            f"({name} #:run-mode RUN-NONINTERACTIVE #:image image "
            f"#:drawables (vector layer) {arguments})",
            5,
        )

    def merge(self, operation, arguments="", repeats=5):
        return self.time(
            f'(gimp-drawable-merge-new-filter layer "{operation}" "" LAYER-MODE-REPLACE 1.0 '
            f"{arguments})",
            repeats,
        )


def _own_filters(layer):
    own = {
        sigma: layer.merge("gegl:gaussian-blur", f"#:std-dev-x {sigma} #:std-dev-y {sigma}", 3)
        for sigma in (4.0, 50.0)
    }
    own["bilateral"] = layer.merge("gegl:bilateral-filter", "#:blur-radius 12.0", 1)
    # It grows the layer by its radius.
    own["bilateral"] = own["bilateral"]._replace(output=own["bilateral"].output[12:, 12:])
    own["fattal"] = layer.merge("gegl:fattal02", repeats=1)
    own["copy"] = layer.procedure("plug-in-bench-copy")
    return own


def _rows(table, layer, pixels, own):
    bilateral = references.bilateral(pixels, 4)
    gaussians = {sigma: references.gaussian(pixels, sigma, srgb=True) for sigma in (4.0, 50.0)}
    layer.merge("gpufilters:gaussian", repeats=1)  # which starts CUDA
    for sigma, reference in gaussians.items():
        ours = layer.merge("gpufilters:gaussian", f"#:sigma-x {sigma} #:sigma-y {sigma}")
        table.row(
            f"Live Gaussian, σ {sigma:g}",
            ours,
            reference,
            "GIMP's own",
            own[sigma],
            peer_tolerance=OWN_GAUSSIAN_TOLERANCE,
        )
    table.row(
        "Live bilateral",
        layer.merge("gpufilters:bilateral"),
        bilateral,
        "GIMP's own",
        own["bilateral"],
        peer_reference=references.gegl_bilateral(pixels, 12),
    )
    scene, tone_mapped = references.tone_map_scene(*pixels.shape[1::-1])
    ours = Layer(layer.gimp, scene).merge("gpufilters:tone-map")
    table.row(
        "Live Tone Map", ours, tone_mapped, "GIMP's Fattal", own["fattal"], peer_reference=None
    )
    for name, reference in (("Gaussian", gaussians[4.0]), ("Bilateral", bilateral)):
        ours = layer.procedure(f"plug-in-gpu-{name.lower()}")
        table.row(
            f"{name} procedure",
            ours,
            reference,
            "copying plug-in",
            own["copy"],
            peer_reference=(reference[0], references.to_unit(pixels[reference[0]])),
        )


def _denoise_rows(table, gimp):
    pixels, reference = denoising.noisy_photograph(6000, 4000)
    layer = Layer(gimp, pixels)
    for job, ours in (
        ("Live Denoise", layer.merge("gpufilters:denoise")),
        ("Denoise procedure", layer.procedure("plug-in-gpu-denoise")),
    ):
        table.row(job, ours, reference, least_psnr=denoising.LEAST_PSNR)


def _deblur_row(table, gimp):
    pixels, reference, least_psnr = deblurring.soft_photograph(2)
    ours = Layer(gimp, pixels).merge("gpufilters:deblur")
    table.row("Live Deblur", ours, reference, least_psnr=least_psnr)


def _used_profile_rows(table, home, pixels):
    """babl keeps the conversions that a process used, and times some of them at every start."""
    for profile in ("fresh", "used"):
        if profile == "used":
            subprocess.run([sys.executable, "-c", USE_BABL], env=home.environment(), check=True)
            assert "CIE Lab" in (home.path / ".cache/babl/babl-fishes").read_text()
        with Gimp(home, GLIBC_TUNABLES="") as gimp:
            layer = Layer(gimp, pixels)
            layer.merge("gpufilters:gaussian", repeats=1)
            # In turns, since a machine's speed drifts by more than the two differ.
            turns = [
                (layer.procedure("plug-in-gpu-gaussian"), layer.merge("gpufilters:gaussian"))
                for _ in range(5)
            ]
            ours, live = (sorted(it, key=itemgetter(0))[2] for it in zip(*turns, strict=True))
            job = f"Gaussian procedure, in a {profile} profile"
            table.row(job, ours, references.gaussian(pixels, 4, srgb=True), "our live filter", live)


def in_gimp(table, tool, build):
    home = Home(tool.folder / "home", build / "stage", 3)
    with open(home.profile / "gimprc", "a") as settings:
        folders = (
            f"${{gimp_dir}}/plug-ins:${{gimp_plug_in_dir}}/plug-ins:{build}/tests/bench/plug-ins"
        )
        print(f'(plug-in-path "{folders}")', file=settings)
    pixels, own = photograph(6000, 4000, 3, np.uint8), None
    table.heading("A procedure in GIMP 3, 24 MP RGB8")
    _used_profile_rows(table, home, pixels)
    for backend in ("gpu", "auto", "cpu") if tool.machine.startswith("GPU") else ("cpu",):
        table.heading(f"In GIMP 3, 24 MP RGB8, back end `{backend}`")
        with Gimp(home, GPU_FILTERS_BACKEND=backend) as gimp:
            layer = Layer(gimp, pixels)
            own = own or _own_filters(layer)
            _rows(table, layer, pixels, own)
            _denoise_rows(table, gimp)
            _deblur_row(table, gimp)
