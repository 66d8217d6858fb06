# SPDX-License-Identifier: GPL-3.0-or-later
"""Works GIMP's window and our dialogs as a person would."""

import contextlib
import re
from pathlib import Path

import numpy as np
from desktop import HEIGHT, WIDTH, find, poll, wait_until

# The title of each dialog, and its mnemonics in the menu.
DIALOGS = {
    "bilateral": ("Bilateral Blur", "b"),
    "gaussian": ("Gaussian Blur", "g"),
    "denoise": ("Denoise", "d"),
    "deblur": ("Deblur [(]Sharpen[)]", "l"),
    "radon": ("Radon Transform", "mr"),
    "inverse-radon": ("Inverse Radon Transform", "mi"),
    "frequency-separation": ("Frequency Separation", "f"),
    "straighten": ("Straighten", "s"),
    "background-blur": ("Background Blur", "a"),
    "tone-map": ("Tone Map", "t"),
    "reconstruct": ("Reconstruct Scan", "ms"),
}

# From the top of the Filters menu. In 2.10 ours follows Animation, and in 3 it comes last.
SUBMENU = {2: ("i", "Left", "Down"), 3: ("End",)}
MENU_SECONDS = 20

NOT_OURS = (
    "Unable to locate theme engine",  # 2.10's theme wants one that distributions only recommend
    "gimp_flush(): error: Broken pipe",  # GIMP 3 may hang up before libgimp has said goodbye
)


class User:
    def __init__(self, home, desktop, gimp):
        self.home, self.desktop, self.gimp = home, desktop, gimp
        self.dialog = None
        self.main_window = wait_until(lambda: desktop.windows("GIMP|GNU Image"), "GIMP")[0]

    def show(self, picture):
        """Opens a picture in GIMP's window, and returns the image."""
        image = self.gimp.open(picture)
        self.gimp.call("gimp-display-new", image)
        self.wait_for_window(image)
        return image

    def wait_for_window(self, image):
        wait_until(lambda: self.desktop.windows(f"[-]{image}[.][0-9]+ "), "the image's window")

    def press_in_gimp(self, *keys):
        self.desktop.focus(self.main_window)
        self.desktop.press(*keys)

    def wait_for_dialog(self, title):
        self.dialog = wait_until(lambda: self.desktop.windows(f"^{title}$"), title)[0]
        self.desktop.focus(self.dialog)

    def open(self, name):
        self.open_from_menu(*DIALOGS[name])

    def open_from_menu(self, title, mnemonics):
        """Goes through Filters ▸ GPU Filters, and again if a busy GIMP lost a key."""

        def choose():
            self.desktop.xdotool("mousemove", WIDTH - 1, HEIGHT - 1)  # or it selects an item
            self.press_in_gimp("alt+r", *SUBMENU[self.gimp.major], "Right", *mnemonics)
            if not (started := poll(self.plug_in_is_running, MENU_SECONDS)):
                self.desktop.press("Escape", "Escape", "Escape")
            return started

        wait_until(choose, "the plug-in to start")
        self.wait_for_dialog(title)

    def open_many_files(self, last_run=None):
        """`last_run` replaces the text in which the dialog keeps that."""
        if last_run is not None:
            (self.home.profile / "gpu-filters-many-files.ini").write_text(last_run)
        self.show(np.zeros((8, 8), np.uint8))  # for the keys that lead through the menu
        self.open_from_menu("Filter Many Files", "y")

    def search(self, words, name):
        """Opens a dialog as the first match in GIMP's search for commands."""
        self.press_in_gimp("slash")
        wait_until(lambda: not self.desktop.has_focus(self.main_window), "the search")
        self.desktop.type(words)
        self.desktop.press("Return")
        self.wait_for_dialog(DIALOGS[name][0])

    def reshow(self, name):
        self.press_in_gimp("ctrl+shift+f")
        self.wait_for_dialog(DIALOGS[name][0])

    def enter(self, mnemonic, text):
        self.desktop.press(f"alt+{mnemonic}", "ctrl+a")
        self.desktop.type(text)
        self.desktop.press("Tab")

    def reset(self):
        if self.gimp.major == 2:
            self.desktop.press("alt+r")
            return

        # A popover above the button offers the initial values, then the factory defaults.
        def has_popover():
            (left, top), (right, bottom) = self.at(0.74, 0.83), self.at(0.8, 0.88)
            return np.ptp(self.look()[top:bottom, left:right, 0]) > 0

        wait_until(lambda: not has_popover(), "the dialog to be drawn")
        self.desktop.press("alt+r")
        wait_until(has_popover, "the choice of resets")
        self.desktop.press("Down", "space")
        wait_until(lambda: not has_popover(), "the reset")

    def point(self, x, y, *actions):
        self.desktop.xdotool("mousemove", "--window", self.dialog, x, y, *actions)

    def drag(self, start, end):
        self.point(*start, "mousedown", 1)
        self.point(*end, "mouseup", 1)

    def at(self, across, down):
        """The point at these fractions of the dialog's width and height."""
        _, _, width, height = self.desktop.geometry(self.dialog)
        return int(across * width), int(down * height)

    def look(self):
        return self.desktop.screenshot(self.dialog)

    def notice(self):
        """The lines under the transforms' pictures."""
        (_, top), (right, bottom) = self.at(0, 0.7), self.at(0.5, 0.9)
        return self.look()[top:bottom, :right]

    def see(self, pixels):
        """Waits until the dialog shows these pixels, and returns where."""
        return wait_until(lambda: find(self.look(), pixels), "the expected preview")

    def wait_for_pixels(self, image, pixels):
        wait_until(lambda: np.array_equal(self.gimp.read(image).pixels, pixels), "the pixels")
        self.close()

    def accept_new_image(self):
        """Presses OK, and returns the picture that opens in a new window."""
        earlier = self.gimp.images()
        self.close("alt+o")
        (image,) = set(self.gimp.images()) - set(earlier)
        self.wait_for_window(image)
        return self.gimp.read(image)

    def plug_in_is_running(self):
        living_child = re.compile(rf"\(gpu-filters\) [^Z] {self.gimp.process.pid} ")
        for status in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):  # processes come and go
                if living_child.search(status.read_text(errors="replace")):
                    return True
        return False

    def close(self, *keys):
        """Presses keys that end the dialog, and waits for the filter."""
        if keys:
            self.desktop.press(*keys)
        wait_until(lambda: not self.plug_in_is_running(), "the plug-in to end")
        self.gimp.eval("#t")  # by now GIMP has seen it end

    def complaints(self):
        """The warnings and criticals of the plug-in's process, whichever library gave them."""
        lines = re.findall(r"^\(gpu-filters:\d+\): .*(?:WARNING|CRITICAL).*", self.gimp.log, re.M)
        return [line for line in lines if not any(text in line for text in NOT_OURS)]
