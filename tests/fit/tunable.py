# SPDX-License-Identifier: GPL-3.0-or-later
"""A filter's present sources as a library whose constants are variables, and their search."""

import ctypes
import re
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
CONSTANT = re.compile(r"^#define (\w+) +(\d+\.\d+)f?(?!\w)", re.MULTILINE)
STEP = 1.3


class Tunable:
    """`library` has probe.c's functions, and `files` the file of each constant."""

    def __init__(self, build, filter_name, fitted_files):
        folder = Path(build, f"fit-{filter_name}")
        folder.mkdir(exist_ok=True)
        self.files, sources = {}, [ROOT / "tests/fit/probe.c"]
        for source in sorted(Path(ROOT, "engine/filters", filter_name).glob("*.c")):
            text = source.read_text()
            if source.name in fitted_files:
                self.files |= {name: source for name, _ in CONSTANT.findall(text)}
                text = CONSTANT.sub(r"float \1 = \2;", text)
            sources.append(folder / source.name)
            sources[-1].write_text(text)
        flags = subprocess.getoutput("pkg-config --cflags --libs gmodule-2.0 fftw3f").split()
        command = ["cc", "-O3", "-fno-strict-aliasing", "-shared", "-fPIC", f"-I{ROOT}"]
        command += ['-DGETTEXT_PACKAGE=""', *sources, Path(build, "engine/libgf-engine.a"), *flags]
        subprocess.run([*command, "-lm", "-o", folder / "probe.so"], check=True)
        self.library = ctypes.CDLL(str(folder / "probe.so"))

    def search(self, names, score, least_gains):
        """One pass of a coordinate search, which rewrites the sources. A step is taken if each of
        the numbers from `score()` rises by its least gain."""
        best = np.array(score())
        for name in names:
            constant = ctypes.c_float.in_dll(self.library, name)
            start = value = constant.value
            for factor in (STEP, 1 / STEP):
                while True:
                    constant.value = value * factor
                    tried = np.array(score())
                    if any(tried < best + least_gains):
                        break
                    best, value = tried, constant.value
                if value != start:
                    break
            constant.value = value
            print(f"{name}: {start:.3g} to {value:.3g}, scoring {best.round(3)}", flush=True)
            if value != start:
                file, number = self.files[name], float(f"{value:.2g}")
                pattern = rf"(#define {name} +)[\d.]+"
                file.write_text(re.sub(pattern, rf"\g<1>{number}", file.read_text()))
