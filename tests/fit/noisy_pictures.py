# SPDX-License-Identifier: GPL-3.0-or-later
"""Random crops of clean pictures, with random kinds of noise in random parts of them."""

import io

import numpy as np
import skimage.data
from PIL import Image, ImageDraw
from scipy import ndimage

from support import camera

SIDE, TILE = 224, 96


def spread(random, low, high):
    return np.exp(random.uniform(np.log(low), np.log(high)))


def to_bytes(values):
    return np.rint(np.clip(values, 0, 255)).astype(np.uint8)


def _crop(random, picture, side):
    side = min(side, *picture.size)
    left, top = (random.integers(size - side + 1) for size in picture.size)
    return picture.crop((left, top, left + side, top + side))


def _rough_tiles(picture):
    """The two most evenly rough tiles at each of several sizes, with their roughness."""
    for zoom in 0.75 ** np.arange(np.log(TILE / min(picture.size)) / np.log(0.75)):
        size = [int(zoom * each) for each in picture.size]
        pixels = np.asarray(picture.resize(size, Image.LANCZOS))
        steps = abs(np.diff(np.diff(np.float32(pixels[..., 1]), axis=0), axis=1))
        steps = ndimage.uniform_filter(steps, 8)[::8, ::8]
        tiles = [
            (np.quantile(steps[y // 8 :, x // 8 :][: TILE // 8, : TILE // 8], 0.1), y, x)
            for y in range(0, size[1] - TILE + 1, TILE // 2)
            for x in range(0, size[0] - TILE + 1, TILE // 2)
        ]
        for roughness, y, x in sorted(tiles)[-2:]:
            yield roughness, pixels[y : y + TILE, x : x + TILE]


def _dead_leaves(random):
    """Strokes that hide each other, as grass, pebbles, fur or a brush's marks do."""
    side, width = 3 * TILE, spread(random, 2, 12)
    length = width * spread(random, 1, 10)
    count = min(int(2 * side**2 / (width * length)), 20000)
    angles = random.uniform(0, 7) + random.normal(0, spread(random, 0.2, 3), count)
    starts = random.uniform(-length / 2, side + length / 2, (count, 2))
    ends = (
        starts + length * random.gamma(4, 0.25, (count, 1)) * np.c_[np.cos(angles), np.sin(angles)]
    )
    depths = np.linspace(random.random(), 1, count)[:, None]
    colors = 150 * depths * random.gamma(8, 1 / 8, (count, 1))
    colors = to_bytes(colors * random.normal(1, spread(random, 0.02, 0.3), (count, 3)))
    picture = Image.new("RGB", (side, side))
    draw = ImageDraw.Draw(picture)
    for line, color in zip(np.c_[starts, ends].tolist(), colors.tolist()):
        draw.line(line, tuple(color), round(width))
    return np.asarray(picture.resize((TILE, TILE), Image.LANCZOS))


def collect_textures(pictures):
    """The rougher part of the pictures' tiles, scikit-image's surfaces, and drawn ones."""
    tiles = sorted((t for each in pictures for t in _rough_tiles(each)), key=lambda t: -t[0])
    tiles = tiles[: len(tiles) // 2] + tiles[: len(tiles) // 8]
    for surface in (skimage.data.grass(), skimage.data.gravel(), skimage.data.brick()):
        tiles += 2 * list(_rough_tiles(Image.fromarray(surface).convert("RGB")))
    random = np.random.default_rng(0)
    return [tile for _, tile in tiles] + [_dead_leaves(random) for _ in range(len(tiles) // 5)]


def _surface(random, textures):
    """A texture that fills the frame. It may be sharpened, evened out, or in other colours."""
    tile = np.float32(textures[random.integers(len(textures))])
    if random.random() < 0.3:
        tile += random.uniform(0, 2) * (tile - ndimage.gaussian_filter(tile, [0.7, 0.7, 0]))
    if random.random() < 0.65:
        tile -= random.random() ** 0.5 * (tile - tile.mean(2, keepdims=True))
        tile -= ndimage.gaussian_filter(tile, [spread(random, 1, 8)] * 2 + [0])
        color = random.uniform(40, 210) * random.normal(1, random.uniform(0, 0.5), 3).clip(0.1)
        other = random.normal(1, random.uniform(0, 0.5), 3)
        slope = color / color.mean() + random.random() * (other - color / color.mean())
        tile = color.clip(0, 240) + slope * tile / (tile.std() + 0.1) * spread(random, 4, 45)
    return np.pad(np.float32(tile), [(0, SIDE - TILE)] * 2 + [(0, 0)], "symmetric")


def draw_scene(random, pictures, textures):
    zoom = random.choice([1, spread(random, 0.45, 1), spread(random, 1, 3)], p=[0.5, 0.2, 0.3])
    crop = _crop(random, pictures[random.integers(len(pictures))], int(SIDE / zoom))
    scene = np.asarray(crop.resize((SIDE, SIDE), Image.LANCZOS), np.float32)
    if random.random() < 0.5:
        texture = _surface(random, textures)
        other = scene if random.random() < 0.7 else _surface(random, textures)
        scene = texture + (draw_mask(random) * (other - texture) if random.random() < 0.6 else 0)
    scene = np.rot90(scene, random.integers(4))
    if random.random() < 0.3:
        scene = scene[..., random.permutation(3)] * spread(random, 0.5, 1.1)
    return to_bytes(scene)


def _camera_shots(random, scene):
    reduces = random.random() < 0.6
    model = camera.Camera(
        electrons=spread(random, 80, 5000),
        read_noise=random.uniform(1, 4),
        sharpening=random.uniform(0, 1.2),
        jpeg_quality=int(random.integers(85, 100)) if random.random() < 0.8 else None,
        color_smoothing=spread(random, 0.8, 5) * reduces,
        luma_smoothing=random.uniform(0, 0.9) * (random.random() < 0.5),
        coring=random.uniform(0.2, 1.4) * (reduces and random.random() < 0.6),
    )
    shots = camera.exposures(scene, model, random)
    return next(shots), next(shots)


def _grain_shots(random, scene, is_film):
    """Film's grain is clumped, and the same in R, G and B or nearly so."""
    level = spread(random, 2.5, 22) if is_film else spread(random, 1, 45)
    size = random.uniform(0.3, 1.3) * (random.random() < (0.75 if is_film else 0.15))
    own = spread(random, 0.15, 1) * (random.random() < 0.5) if is_film else 1
    tones = (scene / 255 + 0.05) ** (random.uniform(-0.3, 0.5) * (random.random() < 0.4))

    def shoot():
        grain = random.standard_normal(scene.shape, np.float32)
        grain = own * grain + np.sqrt(3 - 3 * own**2) * grain.mean(2, keepdims=True)
        grain = ndimage.gaussian_filter(grain, [size, size, 0])
        return scene + level / grain.std() * tones * grain

    return shoot(), shoot()


def draw_mask(random):
    """From 0 to 1: a side, a frame, blobs or strokes."""
    y, x = np.indices((SIDE, SIDE)) - SIDE / 2
    angle = random.choice([random.uniform(0, 7), random.integers(4) * np.pi / 2])
    hills = Image.fromarray(random.standard_normal((4, 4), np.float32))
    hills = np.asarray(hills.resize((SIDE, SIDE), Image.BICUBIC))
    fields = [x * np.cos(angle) + y * np.sin(angle), np.maximum(abs(x), abs(y)), hills, -abs(hills)]
    field = fields[random.integers(4)]
    mask = field > np.quantile(field, random.uniform(0.35, 0.92))
    return ndimage.gaussian_filter(np.float32(mask), random.choice([0, 0, 2, 7]))[..., None]


def _vary_by_place(random, scene, shots, only_paints):
    mask = draw_mask(random)
    if random.random() < 0.6 and not only_paints:
        share = spread(random, 0.03, 0.6)
        return [shot + mask * (1 - share) * (scene - shot) for shot in shots]
    paint, level = random.uniform(0, 255, scene.shape[2]), random.uniform(-1, 2)
    return [s + mask * (random.normal(paint, max(level, 0), s.shape) - s) for s in shots]


def _save(pixels, zoom, quality, subsampling):
    picture = Image.fromarray(to_bytes(pixels).squeeze())
    side = round(SIDE * zoom)
    picture = picture.resize((side, side), Image.BICUBIC).crop((0, 0, *[min(side, SIDE)] * 2))
    if quality:
        file = io.BytesIO()
        picture.save(file, "JPEG", quality=quality, subsampling=subsampling)
        picture = Image.open(file)
    return np.atleast_3d(picture)


def draw_shots(random, pictures, textures):
    """Two 8-bit pictures that differ only by their noise, which may be none."""
    scene = draw_scene(random, pictures, textures)
    kind = random.choice(["clean", "white", "film", "camera"], p=[0.45, 0.22, 0.1, 0.23])
    is_gray = random.random() < (0.6 if kind == "film" else 0.2)
    shots = _camera_shots(random, scene) if kind == "camera" else (scene, scene)
    if is_gray:
        scene, *shots = ((each @ camera.LUMA)[..., None] for each in (scene, *shots))
    if kind in ("white", "film"):
        shots = _grain_shots(random, scene, kind == "film")
    if random.random() < (0.1 if kind == "clean" else 0.35):
        shots = _vary_by_place(random, scene, [each * 1.0 for each in shots], kind == "film")
    zoom = spread(random, 0.6, 1.8) if random.random() < 0.12 else 1
    quality = int(random.integers(75, 99)) if random.random() < 0.35 else None
    subsampling = random.choice(["4:4:4", "4:2:0"])
    return [_save(shot, zoom, quality, subsampling) for shot in shots]
