# SPDX-License-Identifier: GPL-3.0-or-later
"""The transforms as procedures: what they read, the image they return, and its record."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from support.formats import every_format
from support.phantom import wide_plain_sinogram
from support.profile import wide_profile
from support.reference import TOLERANCE, noise, numbers, split
from support.session import ScriptError
from support.xcf import Layer, Picture


def blobs(height=48, width=64, seed=0):
    """A smooth picture without symmetry, which the transforms bring back closely."""
    y, x = np.mgrid[:height, :width]
    spots = np.random.default_rng(seed).uniform(0.3, 0.7, (4, 2)) * (width, height)
    return sum(np.exp(-((x - a) ** 2 + (y - b) ** 2) / 40) for a, b in spots).astype("f4")[
        ..., None
    ]


def transform(gimp, name, image, drawables=None, **arguments):
    return gimp.read(gimp.filter(name, image, drawables, **arguments)[0])


def column_sums(gimp, image, width, drawable=None):
    return transform(gimp, "radon", image, drawable, angles=1, bins=width, scale="sum")


def assert_sums(sinogram, values):
    expected = values.sum(0, keepdims=True)
    assert_allclose(sinogram.pixels, expected, atol=TOLERANCE * expected.max())


@every_format
def test_radon_sums_stored_numbers_times_alpha(gimp, dtype, curve, channels):
    pixels = noise((21, 30, channels), dtype)
    image = gimp.open(Picture([Layer(pixels)], curve))
    sinogram = column_sums(gimp, image, 30)

    assert (sinogram.pixels.dtype, sinogram.curve) == ("f4", curve)
    assert_sums(sinogram, np.multiply(*split(numbers(pixels))))
    assert_array_equal(gimp.read(image).pixels, pixels)


def test_radon_weighs_by_the_selection_under_an_offset_layer(gimp):
    pixels, selection = noise((40, 50, 3)), noise((60, 60), seed=2)
    layers = [Layer(pixels, offset=(-7, 11))]
    image = gimp.open(Picture(layers, curve="linear", size=(60, 60), selection=selection))
    cover = np.zeros((40, 50, 1))
    cover[:, 7:] = numbers(selection)[11:51, :43]
    assert_sums(column_sums(gimp, image, 50), numbers(pixels) * cover)


@pytest.mark.parametrize("channels", [1, 3])
def test_results_keep_the_profile_and_ignore_it(gimp, channels):
    pixels, profile = noise((20, 20, channels)), wide_profile(gray=channels == 1)
    image = gimp.open(Picture([Layer(pixels)], profile=profile))
    sinogram = column_sums(gimp, image, 20)
    assert_sums(sinogram, numbers(pixels))
    assert sinogram.profile == transform(gimp, "inverse-radon", image).profile == profile


def test_a_mask_gives_a_gray_image_without_the_rgb_profile(gimp):
    mask = noise((20, 20), seed=2)
    image = gimp.open(Picture([Layer(noise((20, 20, 3)), mask=mask)], profile=wide_profile()))
    sinogram = column_sums(gimp, image, 20, gimp.call("gimp-layer-get-mask", gimp.layers(image)[0]))
    assert_sums(sinogram, numbers(mask))
    assert sinogram.profile is None


def test_radon_of_a_group_sees_its_composite(gimp):
    below, above = noise((20, 30, 3)), noise((20, 10, 3), seed=2)
    image = gimp.open(Picture([Layer(above, "above"), Layer(below, "below")], size=(30, 20)))
    group = gimp.group(image, gimp.layers(image))
    assert_sums(column_sums(gimp, image, 30, group), numbers(np.hstack([above, below[:, 10:]])))


ODD_SCAN = {
    "start_angle": 20.0,
    "angle_range": -360.0,
    "include_end": True,
    "bin_width": 0.75,
    "center_offset": 3.5,
    "layout": "columns",
}


@pytest.mark.parametrize("scan", [{}, ODD_SCAN | {"scale": "sum"}])
def test_the_record_brings_the_picture_back_after_saving(gimp, scan):
    sinogram = gimp.open(transform(gimp, "radon", gimp.open(blobs()), **scan))
    mark = len(gimp.log)
    slice_, offset = gimp.filter("inverse-radon", sinogram)

    assert offset == scan.get("center_offset", 0)
    assert_allclose(gimp.read(slice_).pixels, blobs(), atol=0.03 * blobs().max())
    assert "record" not in gimp.log[mark:]


def test_manual_geometry_overrides_the_record(gimp):
    (sinogram,) = gimp.filter("radon", gimp.open(blobs()), **ODD_SCAN)
    turned = ODD_SCAN | {"start_angle": 200.0}
    result = transform(gimp, "inverse-radon", sinogram, geometry="manual", **turned)
    assert_allclose(result.pixels, blobs()[::-1, ::-1], atol=0.03 * blobs().max())


@pytest.mark.parametrize("fault", ["cropped", "damaged"])
def test_a_record_that_does_not_fit_is_reported_and_ignored(gimp, fault):
    sinogram = transform(gimp, "radon", gimp.open(blobs()), center_offset=2.0)
    if fault == "cropped":
        sinogram = Picture([Layer(sinogram.pixels[:, 3:-3])], comment=sinogram.comment)
    else:
        sinogram.comment = sinogram.comment[:-12]
    mark = len(gimp.log)
    slice_, offset = gimp.filter("inverse-radon", gimp.open(sinogram), center_offset=1.0)

    assert gimp.log[mark:].count(fault) == 1
    assert offset == 1
    expected = transform(gimp, "inverse-radon", gimp.open(sinogram.pixels), center_offset=1.0)
    assert_array_equal(gimp.read(slice_).pixels, expected.pixels)


def test_inverse_ignores_alpha_and_selection(gimp):
    pixels = noise((30, 40, 4), "u2")
    masked = gimp.open(Picture([Layer(pixels)], selection=noise((30, 40), "u2", seed=2)))
    assert_array_equal(
        transform(gimp, "inverse-radon", masked).pixels,
        transform(gimp, "inverse-radon", gimp.open(pixels[..., :3])).pixels,
    )


def test_raw_counts_with_an_unknown_center(gimp):
    sums = transform(gimp, "radon", gimp.open(blobs()), center_offset=-4.25, scale="sum").pixels
    attenuation = 2 / sums.max()
    counts = np.rint(1000 + 40000 * np.exp(-attenuation * sums)).astype("u2")
    levels = {"input": "transmission", "white_level": 41000.0, "black_level": 1000.0}
    slice_, offset = gimp.filter(
        "inverse-radon", gimp.open(counts), find_center=True, width=64, height=48, **levels
    )
    assert offset == pytest.approx(-4.25, abs=0.25)
    assert_allclose(gimp.read(slice_).pixels / attenuation, blobs(), atol=0.05 * blobs().max())


def test_an_unsure_center_is_asked_about(gimp):
    rod = gimp.open(wide_plain_sinogram())
    with pytest.raises(ScriptError, match="unsure.*center-offset"):
        gimp.filter("inverse-radon", rod, input="transmission", find_center=True)


@pytest.mark.parametrize("way", ["selected", "group", "nested groups"])
def test_a_stack_has_one_stretch_and_keeps_its_order(gimp, way):
    if way == "selected" and gimp.major == 2:
        pytest.skip("GIMP 2.10 passes one drawable")
    slices = [blobs(seed=i) / (1 + i) for i in range(3)]
    scans = [transform(gimp, "radon", gimp.open(slice_)) for slice_ in slices]
    layers = [Layer(scan.pixels, name) for scan, name in zip(scans, "abc", strict=True)]
    image = gimp.open(Picture(layers, comment=scans[0].comment))
    stack = gimp.layers(image)
    if way == "nested groups":
        stack = [gimp.group(image, stack[:2]), stack[2]]
    stack = stack[::-1] if way == "selected" else gimp.group(image, stack)

    result = transform(gimp, "inverse-radon", image, stack, stretch=True)
    assert [layer.name for layer in result.layers] == ["a", "b", "c"]
    low, high = np.percentile(slices, [0.1, 99.9])
    pixels = [layer.pixels for layer in result.layers]
    assert_allclose(pixels, (np.array(slices) - low) / (high - low), atol=0.03)


def test_radon_makes_a_layer_for_each_drawable(gimp):
    if gimp.major == 2:
        pytest.skip("GIMP 2.10 passes one drawable")
    planes = [blobs(seed=0), blobs(seed=1)]
    image = gimp.open(Picture([Layer(planes[0], "a"), Layer(planes[1], "b")]))
    result = transform(gimp, "radon", image, gimp.layers(image))
    assert [layer.name for layer in result.layers] == ["a", "b"]
    for layer, plane in zip(result.layers, planes, strict=True):
        assert_array_equal(layer.pixels, transform(gimp, "radon", gimp.open(plane)).pixels)


def test_a_stack_of_mixed_sizes_is_refused(gimp):
    image = gimp.open(Picture([Layer(blobs(), "a"), Layer(blobs(40), "odd one")]))
    with pytest.raises(ScriptError, match='"odd one" differs in size'):
        gimp.filter("inverse-radon", image, gimp.group(image, gimp.layers(image)))
    assert gimp.images() == [image]


def test_an_empty_group_is_refused(gimp):
    image = gimp.open(blobs())
    with pytest.raises(ScriptError, match="no drawable"):
        gimp.filter("inverse-radon", image, gimp.group(image, []))
