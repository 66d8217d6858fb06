# SPDX-License-Identifier: GPL-3.0-or-later
"""A virtual screen with a window manager, a keyboard and a mouse."""

import os
import struct
import subprocess
import time

import numpy as np

WIDTH, HEIGHT = 1366, 768
TIMEOUT = 180

# No frames, so that windows lie where xdotool says; and none of the stock key bindings.
OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<applications>
  <application class="*"><decor>no</decor><focus>yes</focus></application>
</applications>
<keyboard/>
</openbox_config>"""


def poll(condition, seconds):
    """The first true value of condition(), or its last."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return value


def wait_until(condition, what):
    value = poll(condition, TIMEOUT)
    assert value, f"timed out waiting for {what}"
    return value


def find(picture, part, tolerance=0):
    """The (x, y) of `part` in `picture`, or None."""
    height, width = part.shape[:2]
    picture, part = picture.astype(np.int16), part.astype(np.int16)
    corners = picture[: picture.shape[0] - height + 1, : picture.shape[1] - width + 1]
    ys, xs = np.nonzero(np.abs(corners[..., 0] - part[0, 0, 0]) <= tolerance)
    for dy, dx in np.random.default_rng(0).integers(0, (height, width), (100, 2)):
        alike = np.abs(picture[ys + dy, xs + dx] - part[dy, dx]).max(axis=1) <= tolerance
        ys, xs = ys[alike], xs[alike]
    for x, y in zip(xs, ys, strict=True):
        if np.abs(picture[y : y + height, x : x + width] - part).max() <= tolerance:
            return int(x), int(y)
    return None


class Desktop:
    def __init__(self, folder):
        self._framebuffer = folder / "Xvfb_screen0"
        self._processes = []
        screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder, "-nocursor"]
        server = self._start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", *screen)
        self.display = ":" + server.stdout.readline().strip()
        (folder / "rc.xml").write_text(OPENBOX)
        manager = self._start(
            *("openbox", "--sm-disable", "--config-file", folder / "rc.xml"),
            *("--startup", "echo ready"),
            env=os.environ | {"DISPLAY": self.display, "HOME": str(folder), "LC_ALL": "C.UTF-8"},
        )
        assert manager.stdout.readline() == "ready\n"

    def _start(self, *command, env=None):
        process = subprocess.Popen(
            command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self._processes.append(process)
        return process

    def close(self):
        for process in reversed(self._processes):
            process.terminate()
            process.wait()

    def xdotool(self, *arguments):
        """What the command prints: nothing if a window is not there."""
        environment = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def press(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--", text)

    def windows(self, title="."):
        """The visible windows whose titles match a regular expression."""
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def has_focus(self, window):
        return self.xdotool("getwindowfocus").strip() == window

    def focus(self, window):
        def activate():
            self.xdotool("windowactivate", window)
            return self.has_focus(window)

        wait_until(activate, "the keyboard focus")

    def geometry(self, window):
        """x, y, width and height."""
        lines = self.xdotool("getwindowgeometry", "--shell", window).split()
        values = dict(line.split("=") for line in lines)
        return tuple(int(values[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def screenshot(self, window=None):
        """Rows of RGB, from the server's framebuffer, which is an XWD file."""
        data = self._framebuffer.read_bytes()
        header = struct.unpack_from(">20I", data)
        start = header[0] + 12 * header[19]  # after the header and the colour map
        screen = np.frombuffer(data, np.uint8, HEIGHT * WIDTH * 4, start)
        x, y, width, height = self.geometry(window) if window else (0, 0, WIDTH, HEIGHT)
        return screen.reshape(HEIGHT, WIDTH, 4)[y : y + height, x : x + width, 2::-1]
