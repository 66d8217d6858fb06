# SPDX-License-Identifier: GPL-3.0-or-later
"""`iterative` with `smoothing` in float64, for up to 32 views over 180° of a sample that fits."""

import numpy as np


def tent(distance):
    return np.maximum(1 - abs(distance), 0)


def diffuse(image, edge):
    """One step down Huber's total variation, along every axis."""
    axes = range(image.ndim)
    gradient = np.array([np.diff(image, axis=i, append=image.take([-1], i)) for i in axes])
    flow = gradient / np.maximum(np.linalg.norm(gradient, axis=0) / edge, 1)
    return image + sum(np.diff(flow[i], axis=i, prepend=0) for i in axes) / 8


def sart(sinogram, iterations, smoothing):
    """The sinogram has a row for each view."""
    n_views, size = sinogram.shape
    t = np.arange(size) - (size - 1) / 2
    x, y = t, -t[:, None]
    lengths = 2 * np.sqrt((size / 2 + 1) ** 2 - t**2)
    sample = sinogram[:: n_views // 8 + 1]
    last_edge = 2e-5 * (smoothing / 50) ** 3 * np.sum(sample**2) / np.sum(abs(sample))
    order = sorted(range(n_views), key=lambda view: f"{view:05b}"[::-1]) * iterations
    image = np.zeros((size, size))
    for step, view in enumerate(order, 1):
        image = diffuse(image, last_edge * 25 ** (1 - step / len(order)))
        cos, sin = np.cos(np.pi * view / n_views), np.sin(np.pi * view / n_views)
        misses = (x * cos + y * sin)[..., None] - t
        width = max(abs(cos), abs(sin))
        errors = sinogram[view] - np.tensordot(image, tent(misses / width)) / width
        image = (image + tent(misses) @ (errors / lengths)) * (np.hypot(x, y) <= size / 2)
    return image
