# SPDX-License-Identifier: GPL-3.0-or-later
"""The installed package in a GIMP for Windows, against the build for Linux in the GIMP here."""

import functools
import subprocess
import time

import numpy as np
import pytest
import wine_support as wine
from batch_support import load, names_in, save
from desktop import Desktop, wait_until
from PIL import Image
from samples import PROFILE, SMOOTH

from support import reference, xcf
from support.contract import ARGUMENTS
from support.home import Home
from support.phantom import Scan

GIMP = wine.SYSROOT / "gimp/prefix"
CONSOLE = GIMP / "bin/gimp-console-3.0.exe"
BATCH = ["-i", "-d", "-f", "--batch-interpreter=plug-in-script-fu-eval", "--quit", "-b"]
PREVIEW_TIME = 8
LIVE = ["bilateral", "deblur", "denoise", "gaussian", "tone-map"]
PICTURE = (
    np.asarray(Image.fromarray(SMOOTH).resize((172, 148))) // 2
    + reference.noise((148, 172, 3)) // 8
)

OPEN = """(define image (car (gimp-file-load RUN-NONINTERACTIVE "in.xcf")))
          (define layers (car (gimp-image-get-layers image)))"""
PREPARE = {"background-blur": "(gimp-image-select-rectangle image CHANNEL-OP-ADD 40 40 60 60)"}


def call(name, mode="RUN-NONINTERACTIVE", arguments=""):
    return f"""{OPEN} {PREPARE.get(name, "")}
        (plug-in-gpu-{name} #:run-mode {mode} #:image image #:drawables layers {arguments})"""


def keep(name):
    """Saves the newest image."""
    newest = "(apply max (vector->list (car (gimp-get-images))))"
    return f'(gimp-xcf-save RUN-NONINTERACTIVE {newest} "{name}.xcf")'


def live(how, name):
    arguments = '"sigma" 1.5' if name == "deblur" else ""
    return f"""{OPEN} (gimp-drawable-{how}-new-filter (vector-ref layers 0) "gpufilters:{name}"
                                                      "live" LAYER-MODE-REPLACE 1 {arguments})
               (gimp-image-flatten image)"""


CASES = {name: call(name) for name in ARGUMENTS} | {
    f"{how}-{name}": live(how, name) for how in ("merge", "append") for name in LIVE
}
CASES["told-deblur"] = call("deblur", arguments="#:sigma 1.5")
CASES["lens"] = call("background-blur", arguments='#:aperture "disc" #:highlights 50 #:focus 20')
CASES["steps"] = call("filter", arguments='#:steps "gaussian sigma=2 then deblur"')
CASES["reconstruct"] = """(plug-in-gpu-reconstruct #:run-mode RUN-NONINTERACTIVE #:scan "scan"
                                                   #:output "volume.tif")"""


def lay_out(folder, script):
    folder.mkdir(exist_ok=True)
    xcf.write(folder / "in.xcf", xcf.Picture([xcf.Layer(PICTURE)]))
    Scan().write(folder / "scan")
    (folder / "script.scm").write_text(script)
    return [*BATCH, '(load "script.scm")']


@pytest.fixture(scope="module", autouse=True)
def installed():
    wine.forget_user()
    wine.run(CONSOLE, *BATCH, "1", WINEPATH="")  # makes the profile
    wine.install()
    with wine.gimp_registered(GIMP):
        yield
    wine.forget_user()


@pytest.fixture
def command(tmp_path):
    return functools.partial(
        wine.run, wine.INSTALLED / "bin/gpu-filters.exe", cwd=tmp_path, WINEPATH=""
    )


@pytest.fixture(scope="module")
def linux(tmp_path_factory):
    return Home(tmp_path_factory.mktemp("home"), wine.STAGE.parents[1] / "gimp3/stage", 3)


@pytest.fixture(scope="module")
def results(tmp_path_factory, linux):
    """A folder for each system, with an XCF for each case."""
    top = tmp_path_factory.mktemp("results")
    script = "\n".join(code + keep(name) for name, code in CASES.items())
    wine.run(CONSOLE, *lay_out(top / "Окна", script), cwd=top / "Окна", WINEPATH="")
    arguments = [linux.console, *lay_out(top / "linux", script)]
    subprocess.run(arguments, cwd=top / "linux", env=linux.environment(), check=True)
    return top / "Окна", top / "linux"


@pytest.mark.parametrize("name", CASES)
def test_result_is_that_on_linux(results, name):
    actual, expected = (xcf.read(folder / f"{name}.xcf").layers for folder in results)
    assert len(actual) == len(expected)
    for ours, theirs in zip(actual, expected):
        step = 1 / 255 if ours.pixels.dtype == np.uint8 else 1e-4
        np.testing.assert_allclose(
            reference.numbers(ours.pixels), reference.numbers(theirs.pixels), 0, step * 1.01
        )


@pytest.mark.parametrize("name", ["told-deblur", "merge-deblur", "append-deblur", "lens", "steps"])
def test_the_picture_changes(results, name):
    pixels = xcf.read(results[0] / f"{name}.xcf").pixels
    assert np.abs(pixels[..., :3] - np.int16(PICTURE)).max() > 8


def test_info_asks_gimp(command):
    assert "CPU" in command("info").stdout


def test_the_command_speaks_german(command):
    assert "Datei" in command("--help", LANGUAGE="de").stdout


def test_the_command_has_gimp_read_and_write(command, tmp_path):
    save(tmp_path / "Фото 写真.bmp", PICTURE)
    (tmp_path / "плохой.bmp").write_bytes(b"BM, and then nothing of use")
    result = command("gaussian", "-o", "出力\\", "*.bmp", status=1)
    assert "плохой.bmp" in result.stderr and "??" not in result.stderr
    assert names_in(tmp_path / "出力") == ["Фото 写真.bmp"]
    decode = reference.srgb_to_linear
    expected = reference.gaussian(PICTURE, decode)
    reference.assert_matches(load(tmp_path / "出力/Фото 写真.bmp"), decode, expected)


def test_the_command_follows_a_profile(command, tmp_path):
    save(tmp_path / "in.png", PICTURE, icc_profile=PROFILE)
    command("gaussian", "-o", "out.png", "in.png")
    decode = reference.srgb_to_linear
    reference.assert_matches(
        load(tmp_path / "out.png"), decode, reference.gaussian(PICTURE, decode)
    )


def test_the_script_filters_many_files(tmp_path):
    """The plug-in reads the PNG itself, and starts another GIMP for the BMP."""
    for name in ("ä.png", "ö.bmp"):
        save(tmp_path / "in" / name, PICTURE)
    script = '(script-fu-gpu-filters-batch "in/*" "out" "gaussian" "" "" FALSE)'
    wine.run(CONSOLE, *lay_out(tmp_path, script), cwd=tmp_path, WINEPATH="")
    decode = reference.srgb_to_linear
    for name in ("ä.png", "ö.bmp"):
        expected = reference.gaussian(PICTURE, decode)
        reference.assert_matches(load(tmp_path / "out" / name), decode, expected)


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    subprocess.run(["wineserver", "--kill"])  # it has settled on having no display
    screen = Desktop(tmp_path_factory.mktemp("desktop"))
    yield screen
    subprocess.run(["wineserver", "--kill"])
    screen.close()


def test_dialogs_open_and_apply(desktop, tmp_path):
    """Leaves a picture of each for a person to look at."""
    pictures = wine.STAGE.parent / "dialogs"
    pictures.mkdir(exist_ok=True)
    script = "\n".join(call(name, "RUN-INTERACTIVE") + keep(name) for name in ARGUMENTS)
    gimp = wine.start(
        CONSOLE, *lay_out(tmp_path, script), cwd=tmp_path, WINEPATH="", DISPLAY=desktop.display
    )

    def find_dialog(name):
        assert gimp.poll() is None
        return desktop.windows(name.split("-")[0])

    for name in ARGUMENTS:
        window = wait_until(functools.partial(find_dialog, name), name)[0]
        time.sleep(PREVIEW_TIME)
        Image.fromarray(desktop.screenshot(window)).save(pictures / f"{name}.png")
        # GTK finds no keyboard layout under Wine, so OK is clicked.
        x, y, width, height = desktop.geometry(window)
        desktop.xdotool("mousemove", x + width - 259, y + height - 59, "sleep", 0.3, "click", 1)
        wait_until((tmp_path / f"{name}.xcf").exists, f"the result of {name}")
    assert gimp.wait(wine.TIMEOUT) == 0
    decode = reference.srgb_to_linear
    blurred = xcf.read(tmp_path / "gaussian.xcf").pixels
    reference.assert_matches(blurred, decode, reference.gaussian(PICTURE, decode))
