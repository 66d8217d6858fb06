# SPDX-License-Identifier: GPL-3.0-or-later
"""Exact projections of balls, in the geometry of docs/tomography.md, and scans made of them."""

from dataclasses import dataclass, field

import numpy as np
import tifffile

# x, y, z and radius as shares of the field's radius, and the density that each adds. z runs down.
BALLS = [
    (0.0, 0.0, 0.0, 0.8, 1.0),
    (0.4, 0.15, 0.0, 0.2, 1.0),
    (-0.3, 0.35, 0.03, 0.17, -0.5),
    (-0.15, -0.42, -0.02, 0.18, 0.6),
    (0.2, -0.2, 0.45, 0.14, 1.0),
    (-0.25, 0.1, -0.45, 0.15, 1.0),
]
WHITE, BLACK = 30000.0, 500.0


@dataclass
class Scan:
    """Lengths are in voxels, which are the detector's pixels as seen at the axis."""

    angles: np.ndarray = field(default_factory=lambda: np.arange(120) * 1.5)
    width: int = 96
    height: int = 3
    offset: float = 0.0
    tilt: float = 0.0
    distance: float = 0.0
    radius: float = 44.0
    source_offset: float = 0.0
    balls: list = field(default_factory=lambda: BALLS)

    @property
    def density(self):
        return 1 / self.radius

    def sums(self):
        """Line integrals, by view, row and bin, each the mean of two rays."""
        return (self._sums(-0.25) + self._sums(0.25)) / 2

    def _sums(self, shift):
        tilt = np.radians(self.tilt)
        column = np.arange(self.width) + shift - (self.width - 1) / 2 - self.offset
        row = np.arange(self.height)[:, None] - (self.height - 1) / 2
        t = column * np.cos(tilt) - row * np.sin(tilt)
        z = column * np.sin(tilt) + row * np.cos(tilt) - self.source_offset
        nearness = 1 / self.distance if self.distance else 0
        length = 1 + (t**2 + z**2) * nearness**2
        angles = np.radians(self.angles)[:, None, None]
        sums = np.zeros((len(angles), self.height, self.width))
        for *place, density in self.balls:
            x, y, depth, radius = (self.radius * value for value in place)
            depth -= self.source_offset
            across = x * np.cos(angles) + y * np.sin(angles) - t
            along = y * np.cos(angles) - x * np.sin(angles)
            ahead = along + (across * t + (depth - z) * z) * nearness
            miss = across**2 + along**2 + (depth - z) ** 2 - ahead**2 / length
            sums += 2 * density * self.density * np.sqrt(np.maximum(radius**2 - miss, 0))
        return sums

    def counts(self):
        return np.round(BLACK + (WHITE - BLACK) * np.exp(-self.sums())).astype(np.uint16)

    def write(self, folder, counts=None, name="proj_{:04}.tif"):
        """Writes a file for each projection, a flat and a dark."""
        folder.mkdir(parents=True, exist_ok=True)
        counts = self.counts() if counts is None else counts
        for index, view in enumerate(counts):
            tifffile.imwrite(folder / name.format(index), view)
        tifffile.imwrite(folder / "flat.tif", np.full_like(counts[0], WHITE))
        tifffile.imwrite(folder / "dark.tif", np.full_like(counts[0], BLACK))
        return folder

    def cone_options(self):
        """Magnifies twice, with voxels of 1 mm."""
        distances = ["--source-distance", self.distance, "--detector-distance", 2 * self.distance]
        return [*distances, "--pixel-size", 2] if self.distance else []

    def density_error(self, volume):
        """The worst relative error of a region's mean in the middle slice, away from edges."""
        index = len(volume) // 2
        x = np.arange(volume.shape[-1]) - (volume.shape[-1] - 1) / 2
        truth, clear = np.zeros(volume.shape[1:]), np.ones(volume.shape[1:], bool)
        for *place, density in self.balls:
            cx, cy, cz, radius = (self.radius * value for value in place)
            depth = index - (len(volume) - 1) / 2 - cz
            away = np.sqrt((x - cx) ** 2 + (x[:, None] + cy) ** 2 + depth**2)
            truth += density * self.density * (away < radius)
            clear &= abs(away - radius) > 2.5
        levels = np.unique(truth[clear & (truth > 0)])
        return max(abs(volume[index][clear & (truth == it)].mean() / it - 1) for it in levels)


def wide_plain_sinogram():
    """Noisy counts of a rod that overflows the detector, and has no detail to show the center."""
    rod = Scan(np.arange(180.0), 256, 1, offset=11.0, radius=400.0, balls=[(0.03, 0.02, 0, 1, 1)])
    return np.random.default_rng(1).poisson(rod.counts()[:, 0]).astype(np.uint16)
