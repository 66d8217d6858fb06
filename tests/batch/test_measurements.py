# SPDX-License-Identifier: GPL-3.0-or-later
"""Measurements keep their numbers, holes stay holes, and each band is filtered alone."""

import numpy as np
import pytest
import tifffile
from batch_support import blobs, load, load_pages, noise, said_about, save, save_pages
from samples import fits_unit

from support import xcf

GEO = (34735, "H", 8, (1, 1, 0, 1, 1024, 0, 1, 1))
BLUR = ("gaussian", "--sigma=2")
STEPS = {
    "gaussian": BLUR,
    "sharpen": ("gaussian", "--preset=sharpen"),
    "bilateral": ("bilateral",),
    "denoise": ("denoise", "--noise-level=10"),
    "deblur": ("deblur", "--sigma=1"),
    "chain": (*BLUR, "--then", "bilateral", "--then", *BLUR),
}


def no_data(value):
    return {"extratags": [GEO, (42113, "s", 0, str(value))]}


def rgb_with(*kinds):
    return {"photometric": "rgb", "planarconfig": "contig", "extrasamples": kinds}


@pytest.fixture
def through(command, tmp_path):
    """Writes pixels to a TIFF, or takes a file's bytes, and returns the filtered pixels."""

    def run(pixels, *steps, output="out.tif", **options):
        name = "in.fits" if isinstance(pixels, bytes) else "in.tif"
        if isinstance(pixels, bytes):
            (tmp_path / name).write_bytes(pixels)
        else:
            tifffile.imwrite(tmp_path / name, pixels, **options)
        run.result = command(*steps, "--overwrite", "-o", output, name)
        return (tifffile.imread if output.endswith(".tif") else load)(tmp_path / output)

    return run


def first_page(tmp_path):
    with tifffile.TiffFile(tmp_path / "out.tif") as tiff:
        page = tiff.pages[0]
        return page, {tag.code: tag.value for tag in page.tags}


def star(dtype, peak=200):
    sky = np.full((40, 40), 10, dtype)
    sky[18:23, 18:23] += peak
    return sky


def flux(pixels):
    return (pixels.astype(float) - 10).sum()


def noisy_step(seed=0):
    """Between about 0 and 1, with an edge after column 47."""
    clean = np.repeat([[0.15, 0.85]], 48, 1) + np.zeros((96, 1))
    return clean + np.random.default_rng(seed).normal(0, 0.04, clean.shape)


@pytest.mark.parametrize(
    ("pixels", "options"),
    [
        (star(np.uint16, 40000), {}),
        (star(np.float32), {}),
        (star(np.int16), {}),
        (star(np.uint32), {}),
        (star(np.uint8), {"extratags": [GEO]}),
        (np.dstack([star(np.uint8)] * 3), {"extratags": [GEO]}),
        (np.stack([star(np.uint8)] * 2), {"imagej": True}),
        (np.stack([star(np.uint8)] * 2), {"ome": True}),
        (star(np.float32), {"description": "GPU Filters volume v1: bin=1", "metadata": None}),
    ],
)
def test_a_blur_keeps_the_flux(through, tmp_path, pixels, options):
    through(pixels, *BLUR, **options)
    result = np.array(load_pages(tmp_path / "out.tif"))
    assert result.dtype == pixels.dtype
    assert result.max() < 0.8 * pixels.max()
    assert flux(result) == pytest.approx(flux(pixels), rel=0.01)


def test_a_deep_grey_png_is_a_measurement(command, tmp_path):
    save(tmp_path / "in.png", star(np.uint16, 40000))
    command(*BLUR, "-o", "out.png", "in.png")
    assert flux(load(tmp_path / "out.png")) == pytest.approx(25 * 40000, rel=0.001)


def test_a_curve_is_for_pictures_and_for_linear_light_by_name(through):
    counts = star(np.uint16, 40000)
    curved = through(np.dstack([counts] * 3), *BLUR)[..., 0]
    assert flux(curved) > 2 * flux(counts)
    assert through(counts, *BLUR, "--light=linear") == pytest.approx(curved, abs=1)

    twice = through(counts, *BLUR, "--light=linear", "--then", *BLUR)
    assert flux(twice) == pytest.approx(flux(curved), rel=0.001)


def test_tone_map_takes_a_measurement_for_a_picture(through):
    counts = (blobs() * 60000 + 500).astype(np.uint16)
    steps = ("tone-map", "--then", "bilateral", "--similarity=channel")
    as_picture = through(np.dstack([counts] * 3), *steps)[..., 1]
    assert through(counts, *steps) == pytest.approx(as_picture, abs=8)


@pytest.mark.parametrize("step", [("bilateral",), ("denoise",), ("denoise", "--noise-level=12")])
def test_levels_span_the_files_own_range(through, step):
    scene = noisy_step()
    expected = through(scene.astype(np.float32), *step)
    assert expected[:, :40].std() < 0.02
    assert (expected[:, 48] - expected[:, 47]).mean() > 0.6
    for dtype, scale, offset in [
        (np.float32, 0.01, -0.002),
        (np.uint16, 4000, 90),
        (np.uint16, 60000, 2000),
        (np.int16, 3000, -1000),
        (np.float64, 1e9, 1e10),
    ]:
        result = through((scene * scale + offset).astype(dtype), *step)
        assert np.abs((result.astype(float) - offset) / scale - expected).mean() < 5e-4


def test_the_range_is_the_same_for_every_page(command, tmp_path):
    faint, bright = (noisy_step().astype(np.float32) * scale for scale in (1, 100))
    save_pages(tmp_path / "in.tif", [faint, bright, faint])
    command("bilateral", "-o", "out.tif", "in.tif")
    pages = load_pages(tmp_path / "out.tif")
    assert (pages[0] == pages[2]).all()
    assert (pages[0][:, 48] - pages[0][:, 47]).mean() < 0.1
    assert (pages[1][:, 48] - pages[1][:, 47]).mean() > 60


def test_a_transforms_result_has_a_range_of_its_own(through):
    radon = ("radon", "--scale=sum", "--angles=40")
    sinogram = through(blobs(), *radon)
    chained = through(blobs(), *radon, "--then", "bilateral")
    assert chained == pytest.approx(through(sinogram, "bilateral"), abs=1e-4)


def test_a_step_that_changes_nothing_keeps_every_bit(through):
    values = (noisy_step() * 1e3).astype(np.float32)
    assert (through(values, "straighten", "--angle=0") == values).all()
    assert (through(values, "bilateral", "--amount=0") == values).all()


def test_zero_for_white_keeps_its_numbers_and_its_tag(through, tmp_path):
    result = through(np.full((20, 20), 1140, np.uint16), *BLUR, photometric="miniswhite")
    assert (result == 1140).all()
    assert first_page(tmp_path)[0].photometric == tifffile.PHOTOMETRIC.MINISWHITE


def test_imagejs_color_table_only_shows_the_numbers(through, tmp_path):
    table = noise((3, 256), np.uint16)
    result = through(star(np.uint8), *BLUR, imagej=True, colormap=table)
    assert flux(result) == pytest.approx(25 * 200, rel=0.01)
    page, tags = first_page(tmp_path)
    assert page.photometric == tifffile.PHOTOMETRIC.PALETTE
    assert (tags[320] == table).all()


def pierce(values, hole):
    values = values.copy()
    values[10:20, 12:30] = values[30, 5] = hole
    return values


HOLES = pierce(np.zeros((48, 64), bool), True)


@pytest.mark.parametrize("steps", STEPS.values(), ids=STEPS)
@pytest.mark.parametrize(
    ("dtype", "hole", "options"),
    [
        (np.float32, np.nan, {}),
        (np.float32, -9999, no_data(-9999)),
        (np.float32, np.finfo(np.float32).min, no_data("-3.4028235e+38")),
        (np.float64, np.finfo(np.float64).min, no_data("-1.7976931348623157e+308")),
        (np.int32, -(2**31), no_data(-(2**31))),
        (np.uint8, 0, no_data(0)),
    ],
)
def test_holes_weigh_nothing_and_stay(through, tmp_path, steps, dtype, hole, options):
    values = pierce(np.full(HOLES.shape, 100, dtype), hole)
    np.testing.assert_allclose(through(values, *steps, **options), values, rtol=1e-5)
    assert not through.result.stderr.count("rounded")
    if options:
        assert dtype(float(first_page(tmp_path)[1][42113])) == dtype(hole)


@pytest.mark.parametrize("steps", [STEPS["bilateral"], STEPS["denoise"]])
def test_no_data_counts_neither_in_the_range_nor_beside_a_hole(through, steps):
    values = (noisy_step()[:48, :64] * 100).astype(np.float32)
    change = through(pierce(values, -9999), *steps, **no_data(-9999)) - through(values, *steps)
    assert np.abs(change[~HOLES]).mean() < 0.2
    assert abs(change[9, 12:30].mean()) < 1


def test_no_data_does_not_count_as_noise(through):
    values, levels = (noisy_step()[:48, :64] * 100).astype(np.float32), []
    for pixels in values, pierce(values, -9999):
        marked = through(pixels, "denoise", **no_data(-9999))
        levels.append(float(through.result.stdout.split()[-1]))
    assert levels[1] == pytest.approx(levels[0], rel=0.05)
    assert np.array_equal(marked[~HOLES], through(pierce(values, np.nan), "denoise")[~HOLES])


def test_a_hole_gains_no_weight_between_steps(through):
    values = pierce(blobs(), np.nan)
    chained = through(values, *BLUR, "--then", *BLUR)
    np.testing.assert_allclose(chained, through(through(values, *BLUR), *BLUR), atol=1e-6)


def test_nan_in_a_picture_with_alpha_spreads_to_neither_colour_nor_alpha(through):
    pixels = np.full((*HOLES.shape, 4), 0.5, np.float32)
    pixels[..., 1] = pierce(pixels[..., 1], np.nan)
    np.testing.assert_allclose(through(pixels, *BLUR, **rgb_with(2)), pixels, atol=1e-4)


@pytest.mark.parametrize(
    ("cards", "value", "hole"),
    [({}, 100, -32768), ({"BZERO": 32768}, 32868, 0), ({"BSCALE": 0.5}, 50, np.nan)],
)
def test_fits_blank(through, cards, value, hole):
    stored = pierce(np.full(HOLES.shape, 100, np.int16), -32768)
    result = through(fits_unit(stored, BLANK=-32768, **cards), *BLUR)
    np.testing.assert_allclose(result, np.where(HOLES, hole, value), rtol=1e-5)


def test_no_result_falls_on_the_no_data_value(through):
    edge = np.repeat(np.uint8([[1, 250]]), 8, 1).repeat(8, 0)
    assert through(edge, *STEPS["sharpen"], **no_data(0)).min() == 1


def test_holes_turn_with_the_picture(through):
    values = pierce(np.full(HOLES.shape, 100, np.int16), -1)
    result = through(values, "straighten", "--angle=5", "--crop", **no_data(-1))
    assert set(np.unique(result)) == {-1, 100}
    assert HOLES.sum() <= (result == -1).sum() < 1.3 * HOLES.sum()


def test_holes_are_transparent_in_a_format_without_them(through):
    values = pierce(np.full((*HOLES.shape, 3), 100, np.uint8), 0)
    result = through(values, *BLUR, output="out.png", **no_data(0))
    assert (result[..., 3] == 255 * ~HOLES).all()
    assert (result[~HOLES, :3] == 100).all()


@pytest.mark.parametrize("steps", [BLUR, ("straighten", "--angle=3")])
def test_a_mask(command, tmp_path, steps):
    pixels = pierce(np.full((*HOLES.shape, 3), 100, np.uint8), 255)
    with tifffile.TiffWriter(tmp_path / "in.tif") as tiff:
        tiff.write(pixels, metadata=None)
        tiff.write(~HOLES, photometric="mask", subfiletype=4, metadata=None)
    command(*steps, "--overwrite", "-o", "in.tif", "in.tif")
    result, mask = load_pages(tmp_path / "in.tif")
    assert (result[mask] == 100).all()
    assert not mask[12:18, 15:27].any()
    if steps == BLUR:
        assert (mask == ~HOLES).all()
        assert (result == pixels).all()


@pytest.mark.parametrize("steps", [BLUR, ("denoise",), ("straighten", "--angle=4", "--crop")])
@pytest.mark.parametrize("planar", ["contig", "separate"])
def test_each_band_is_filtered_alone(through, tmp_path, steps, planar):
    bands = np.stack([noisy_step(i) * 100 * 3**i + 2000 for i in range(5)]).astype(np.uint16)
    stored = bands if planar == "separate" else np.moveaxis(bands, 0, 2)
    result = through(stored, *steps, photometric="minisblack", planarconfig=planar, metadata=None)
    page = first_page(tmp_path)[0]
    assert page.extrasamples == (0,) * 4
    for i in 0, 1, 4:
        band = result.take(i, page.axes.index("S")).astype(int)
        assert np.abs(band - through(bands[i], *steps)).max() <= 1


@pytest.mark.parametrize("kinds", [(0,), (0, 2), (2, 0)])
def test_an_unnamed_band_is_not_alpha(through, tmp_path, kinds):
    pixels = noise((24, 32, 3 + len(kinds)))
    pixels[..., 3:] = np.where(kinds, 255, 0)
    options = rgb_with(*kinds)
    result = through(pixels, *BLUR, **options)
    assert first_page(tmp_path)[0].extrasamples == kinds
    assert (result[..., 3:] == pixels[..., 3:]).all()
    assert result[..., :3] == pytest.approx(through(pixels[..., :3], *BLUR), abs=1)

    assert (through(pixels, *BLUR, output="out.png", **options)[..., :3] == result[..., :3]).all()
    assert "bands that were left out: 1" in said_about(through.result, "out.png")
    assert through(pixels, "radon", "--angles=8", **options).shape[::2] == (8, 3)


def test_premultiplied_light_without_alpha_stays(through, tmp_path):
    flame = np.zeros((40, 40, 4), np.float32)
    flame[10:20, 10:20, 0] = 1
    flame[25:35, 25:35] = 0.5
    result = through(flame, *BLUR, "--light=perceptual", **rgb_with(1))
    assert first_page(tmp_path)[0].extrasamples == (1,)
    assert result.sum((0, 1)) == pytest.approx(flame.sum((0, 1)), rel=0.01)
    assert result[15, 15] == pytest.approx([1, 0, 0, 0], abs=0.04)
    assert (through(flame, "bilateral", **rgb_with(1))[..., 3] == flame[..., 3]).all()


def test_a_premultiplied_cutout_gets_no_fringe(through):
    cutout = np.zeros((30, 30, 4), np.uint8)
    cutout[10:20, 10:20] = (255, 102, 0, 255)
    result = through(cutout, *BLUR, **rgb_with(1))
    assert result[..., :3] == pytest.approx(result[..., 3:] * [1, 0.4, 0], abs=1)


def test_three_fits_planes_are_rgb_where_there_are_no_pages(through):
    planes = np.stack([blobs(seed=seed) * 30000 for seed in range(3)]).astype(np.int16)
    pages = through(fits_unit(planes), *BLUR)
    assert pages.shape == planes.shape
    picture = through(fits_unit(planes), *BLUR, output="out.png")
    assert picture == pytest.approx(np.moveaxis(pages, 0, 2) / 257, abs=1.5)


@pytest.mark.parametrize("kind", ["imagej", "ome"])
def test_a_hyperstack_turns_by_one_angle(through, kind):
    y, x = np.mgrid[:300, :400]
    lines = [128 + 100 * np.sin((y + x * np.tan(np.radians(angle))) / 2) for angle in (3, -2)]
    options = {kind: True, "metadata": {"axes": "CYX"}}
    result = through(np.uint8(lines), "straighten", **options)
    angles = {line.split()[-1] for line in through.result.stdout.splitlines()}
    assert [float(angle) for angle in angles] == [pytest.approx(-3, abs=0.1)]
    assert result[0, 100:200, 100:300].std(1).max() < 10
    assert result[1, 100:200, 100:300].std(1).min() > 50


@pytest.mark.parametrize(("n_slices", "ruled"), [(2, 1), (3, 1), (7, 0), (20, 6)])
def test_blank_slices_do_not_keep_a_hyperstack_from_turning(through, n_slices, ruled):
    y, x = np.mgrid[:300, :400]
    slices = np.zeros((n_slices, 300, 400), np.uint8)
    slices[ruled] = 128 + 100 * np.sin((y + x * np.tan(np.radians(3))) / 2)
    result = through(slices, "straighten", imagej=True, metadata={"axes": "ZYX"})
    assert result[ruled, 100:200, 100:300].std(1).max() < 10
    assert "No direction" not in through.result.stderr


def test_a_chain_of_blurs_dithers_a_measurement(through):
    counts = noise((48, 64), np.uint16)
    plain = through(counts, *BLUR, "--then", *BLUR).astype(int)
    assert np.abs(through(counts, *BLUR, "--then", *BLUR, "--dither") - plain).max() == 1


@pytest.mark.parametrize("options", [no_data("0"), rgb_with(0)])
def test_holes_and_bands_are_dithered(through, options):
    steps = np.repeat(np.uint8([[100, 101]]), 32, axis=1).repeat(64, axis=0)
    pixels = np.dstack([steps] * 4) if "photometric" in options else steps
    plain, dithered = (
        np.atleast_3d(through(pixels, "gaussian", "--sigma=8", *more, **options))[..., -1]
        for more in ([], ["--dither"])
    )
    assert not plain.std(axis=0).any()
    assert 100.1 < dithered[:, 27].mean() < 100.45
    assert (dithered[:, 0] == 100).all()


def test_a_transforms_result_is_not_dithered(through):
    steps = ("radon", "--then", *BLUR)
    np.testing.assert_array_equal(through(noise(), *steps, "--dither"), through(noise(), *steps))


@pytest.mark.parametrize(
    "steps",
    [
        BLUR,
        (*BLUR, "--light=linear"),
        ("bilateral", "--then", "straighten", "--angle=4", "--crop"),
    ],
)
def test_an_xcf_is_a_measurement_as_a_tiff_is(command, through, tmp_path, steps):
    counts = (noisy_step() * 3000 + 400).astype(np.uint16)
    xcf.write(tmp_path / "in.xcf", xcf.Picture([xcf.Layer(counts[..., None])]))
    command(*steps, "-o", "out.xcf", "in.xcf")
    found = xcf.read(tmp_path / "out.xcf").pixels[..., 0]
    np.testing.assert_allclose(found, through(counts, *steps), rtol=0, atol=1)
    assert b"gpu-filters-measurement" not in (tmp_path / "out.xcf").read_bytes()


def test_frequency_separation_counts_levels_in_the_files_range(command, tmp_path):
    tifffile.imwrite(tmp_path / "in.tif", (noisy_step() * 4000 + 400).astype(np.uint16))
    command("frequency-separation", "--method=bilateral", "-o", "out.xcf", "in.tif")
    (low,) = (x for x in xcf.read(tmp_path / "out.xcf").layers if x.name.startswith("Low"))
    assert (low.pixels[:, 48, 0].astype(int) - low.pixels[:, 47, 0]).mean() > 0.6 * 4000
