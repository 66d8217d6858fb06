# SPDX-License-Identifier: GPL-3.0-or-later
"""Damaged files of each kind, under AddressSanitizer. For a long run, set GPU_FILTERS_MUTATIONS to
the number of damaged copies of each file, and GPU_FILTERS_SEED to any number."""

import os
import subprocess

import holdings
import tifffile
from batch_support import noise
from PIL import Image
from samples import Samples
from test_volumes import nrrd, zipped


def write_originals(folder):
    """The samples, and more whose metadata we parse ourselves. Returns their names."""
    names = list(Samples(folder))
    view = Image.fromarray(noise())
    view.save(folder / "stereo.jpg", "MPO", save_all=True, append_images=[view])
    spacing = {"axes": "ZCYX", "unit": "um", "spacing": 0.2}
    tifffile.imwrite(folder / "spaced.tif", noise((2, 2, 8, 8)), imagej=True, metadata=spacing)
    volume, fields = noise((2, 3, 4), ">u2"), ("spacings: 1 1 2", "comment:=a\\nb")
    (folder / "raw.nrrd").write_bytes(nrrd(volume, *fields))
    (folder / "zipped.nrrd").write_bytes(zipped(volume, "space directions: (1,0) (0,1) none"))
    names += ["raw.nrrd", "zipped.nrrd"]
    return [*names, "stereo.jpg", "spaced.tif", *holdings.write_full_files(folder)]


def test_damage_is_read_or_refused(home, tmp_path):
    names = write_originals(tmp_path / "in")
    rounds = int(os.environ.get("GPU_FILTERS_MUTATIONS", 40))
    program = home.stage.parent / "tests/batch/gf-mutate"
    result = subprocess.run(
        [program, tmp_path, os.environ.get("GPU_FILTERS_SEED", "1"), str(rounds), *names],
        cwd=tmp_path / "in",
        env=home.environment(
            ASAN_OPTIONS="allocator_may_return_null=1:max_allocation_size_mb=1000",
            G_DEBUG="fatal-criticals",
        ),
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    assert result.returncode == 0, result.stderr[-5000:]
    n_read, n_refused = map(int, result.stdout.split())
    assert n_read + n_refused == rounds * len(names)
    assert min(n_read, n_refused) > rounds * len(names) / 10
