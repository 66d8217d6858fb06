# SPDX-License-Identifier: GPL-3.0-or-later

import re

import pytest
import tifffile
from batch.batch_support import Command

from support.phantom import Scan


class Reconstruct:
    """Runs `gpu-filters reconstruct` in a folder."""

    def __init__(self, home, folder):
        self.command, self.folder = Command(home, folder), folder

    def run(self, scan, *options, out="volume.tif", **keywords):
        words = map(str, ["reconstruct", *options, "-o", out, scan])
        self.result = self.command(*words, **keywords)
        return self.result

    def __call__(self, scan, *options):
        """The volume, by slice, row and column."""
        self.run(scan, "--overwrite", *options)
        volume = tifffile.imread(self.folder / "volume.tif")
        return volume.reshape(-1, *volume.shape[-2:])

    def printed(self, name):
        return float(re.search(f": {name} (\\S+)$", self.result.stdout, re.MULTILINE)[1])

    def refuses(self, scan, *options, saying, status=1, **keywords):
        """Asserts that there is one message, with all of these words, and no new file."""
        before = sorted(self.folder.rglob("*"))
        errors = self.run(scan, *options, status=status, **keywords).stderr
        (message,) = re.findall("^gpu-filters: (?!Using the CPU: ).*", errors, re.MULTILINE)
        assert all(words in message for words in saying), message
        assert sorted(self.folder.rglob("*")) == before


@pytest.fixture
def reconstruct(home, tmp_path):
    return Reconstruct(home, tmp_path)


@pytest.fixture(scope="session")
def small():
    return Scan(width=64, radius=29)


@pytest.fixture
def scan(small, tmp_path):
    """A folder with 120 projections over 180°, a flat and a dark."""
    return small.write(tmp_path / "scan")
