# SPDX-License-Identifier: GPL-3.0-or-later
"""What a file holds comes through, unless the work made it untrue."""

import os
import random
import string
import struct
import subprocess

import holdings
import numpy as np
import pytest
import samples
import tifffile
from batch_support import (
    decode_pages,
    exiftool,
    load,
    names_in,
    noise,
    psnr,
    said_about,
    save,
    tags,
)
from holdings import GEO_TAGS, MOTION, PATH, PHOTOSHOP, PREVIEW, VIDEO, XMP, jpeg, png, xmp
from PIL import Image, ImageOps
from samples import SMOOTH

from support import xcf

BLUR = ("gaussian", "--sigma", "1")
SHARPEN = (*BLUR, "--amount", "-50")
CROP = ("straighten", "--angle", "5", "--crop")
IN_PLACE = ("--overwrite", "-o", ".", ".")
EXIF = (0xE1, b"Exif\0\0" + holdings.exif())
STRIPS = {256, 257, 273, 278, 279}  # which may also change their type
N_RANDOM = 25


def write(folder, files):
    for name, data in files.items():
        (folder / name).write_bytes(data)


def assert_originals_stay(command, folder, *step):
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    result = command(*step, *IN_PLACE, status=1)
    assert result.stderr.count("does not replace it") == len(before)
    assert {path: path.read_bytes() for path in before} == before


def random_jpeg(rand, trailer):
    markers = [*range(0xE0, 0xF0), 0xFE]
    sizes = [0, 1, 9, 700, 65533]
    segments = [(rand.choice(markers), rand.randbytes(rand.choice(sizes))) for _ in range(6)]
    return jpeg(SMOOTH, segments, trailer)


def random_png(rand, trailer):
    def chunks():
        names = ("q" + "".join(rand.choices(string.ascii_letters, k=3)) for _ in range(3))
        return [
            (f"{n[:2]}{n[2].upper()}{n[3]}".encode(), rand.randbytes(n[1] > "a" and 99))
            for n in names
        ]

    return png(SMOOTH, chunks(), [*chunks(), (b"tEXt", b"Late\0\xe9t\xe9")], trailer)


def write_random_tiff(path, rand, trailer):
    def tag(code):
        kind, count = rand.choice("BbHhIifds"), rand.choice([1, 2, 3, 40])
        if kind == "s":
            return code, kind, 0, "".join(rand.choices(string.ascii_letters, k=count))
        return code, kind, count, [rand.randrange(100) for _ in range(count)]

    layout = {"bigtiff": rand.random() < 0.5, "byteorder": rand.choice("<>")}
    with tifffile.TiffWriter(path, **layout) as tiff:
        for page in range(rand.randint(1, 3)):
            coding = rand.choice([{}, {"compression": "zlib", "predictor": True}])
            pixels = SMOOTH.astype(np.uint16) * 257 if rand.random() < 0.5 else SMOOTH
            extra = [tag(code) for code in rand.sample(range(60000, 64000), 5)]
            tiff.write(pixels, description=f"t={page}", metadata=None, extratags=extra, **coding)
    path.write_bytes(path.read_bytes() + trailer)


def tiff_tags(path):
    with tifffile.TiffFile(path) as tiff:
        return [
            {t.code: (t.dtype, t.count, repr(t.value)) for t in page.tags if t.code not in STRIPS}
            for page in tiff.pages
        ]


def test_unknown_parts_come_through_in_place(command, tmp_path):
    trailers = {}
    for seed in range(N_RANDOM):
        rand = random.Random(seed)
        trailer = trailers[str(seed)] = rand.randbytes(rand.choice([0, 8, 5000]))
        files = {
            f"{seed}.jpg": random_jpeg(rand, trailer),
            f"{seed}.png": random_png(rand, trailer),
        }
        write(tmp_path, files)
        write_random_tiff(tmp_path / f"{seed}.tif", rand, trailer)
    readers = {
        ".jpg": lambda path: holdings.jpeg_segments(path.read_bytes()),
        ".png": lambda path: holdings.png_chunks(path.read_bytes()),
        ".tif": tiff_tags,
    }
    before = {path: (readers[path.suffix](path), path.read_bytes()) for path in tmp_path.iterdir()}
    assert "gpu-filters:" not in command(*SHARPEN, "--backend=cpu", *IN_PLACE).stderr

    assert len(before) == 3 * N_RANDOM
    for path, (parts, data) in before.items():
        found = readers[path.suffix](path)
        if path.suffix == ".tif":  # where defaults may now be stated
            found = [{c: new.get(c) for c in old} for old, new in zip(parts, found, strict=True)]
            pixels = tifffile.imread(path, key=0)
        else:
            pixels = load(path)
        assert found == parts, path
        assert path.read_bytes() != data
        assert path.read_bytes().endswith(trailers[path.stem]), path
        assert psnr(pixels / np.iinfo(pixels.dtype).max, SMOOTH / 255) > 35, path


@pytest.mark.parametrize("source", ["jpg", "png", "tif"])
def test_exif_keeps_its_maker_note_and_resolution_but_no_preview(command, tmp_path, source):
    packet = xmp('dc:format="kept"', holdings.XMP_THUMBNAIL)
    segments = [EXIF, (0xE1, XMP + packet), (0xED, b"Photoshop 3.0\0" + PHOTOSHOP)]
    write(tmp_path, {"camera.jpg": jpeg(SMOOTH, [*segments, (0xE0, b"JFXX\0\x10" + PREVIEW)])})
    command(*BLUR, "-o", f"in.{source}", "camera.jpg")
    wanted = {"MakerNotes:Emissivity": 0.95, "EXIF:XResolution": 300}
    wanted |= {"XMP:Format": "kept", "IPTC:City": "Oslo"}
    for name in ("out.jpg", "out.png", "out.tif"):
        assert said_about(command(*BLUR, "-o", name, f"in.{source}"), f"in.{source}") == ""
        found, data = tags(tmp_path / name), (tmp_path / name).read_bytes()
        assert {tag: found.get(tag) for tag in wanted} == wanted
        assert not [tag for tag in found if "Thumbnail" in tag and "JFIF" not in tag]
        assert PREVIEW[-40:] not in data
        assert b"U2hhcnA" not in data
    assert PATH in (tmp_path / "out.jpg").read_bytes()


def write_attachments(folder):
    gain_map = holdings.encode(noise((6, 8)), "JPEG")
    packet = (0xE1, XMP + xmp(MOTION + ' dc:format="kept"'))
    pictures = [(0x10001, PREVIEW), (0, gain_map)]
    files = {"motion.jpg": jpeg(SMOOTH, [packet], VIDEO)}
    write(folder, files | {"gain.jpg": holdings.with_pictures(SMOOTH, [packet], pictures)})
    return gain_map


@pytest.mark.parametrize("step", [("denoise",), SHARPEN])
def test_attachments_come_through_cleaning(command, tmp_path, step):
    gain_map = write_attachments(tmp_path)
    command(*step, *IN_PLACE)
    assert (tmp_path / "motion.jpg").read_bytes().endswith(b"\xff\xd9" + VIDEO)
    assert tags(tmp_path / "motion.jpg")["XMP:MicroVideoOffset"] == len(VIDEO)
    assert exiftool("-b", "-MPImage2", tmp_path / "gain.jpg") == gain_map
    assert PREVIEW not in (tmp_path / "gain.jpg").read_bytes()
    assert tags(tmp_path / "gain.jpg")["MPF:NumberOfImages"] == 2


@pytest.mark.parametrize("step", [BLUR, CROP, (*BLUR, "--then", "denoise")])
def test_attachments_leave_with_their_pointers_after_other_work(command, tmp_path, step):
    write_attachments(tmp_path)
    assert_originals_stay(command, tmp_path, *step)
    result = command(*step, "-o", "out/", "motion.jpg", "gain.jpg")
    for name in ("motion.jpg", "gain.jpg"):
        data, found = (tmp_path / "out" / name).read_bytes(), tags(tmp_path / "out" / name)
        assert "video" in said_about(result, name)
        assert data.count(b"\xff\xd8") == 1
        assert data.endswith(b"\xff\xd9")
        assert [tag for tag in found if tag.startswith(("XMP", "MPF"))] == ["XMP:Format"]


def test_a_voice_memo_is_no_preview(command, tmp_path):
    for name in ("Audio", "Screen Nail"):
        listed = b"FPXR\0\0\1\0\1\0\0\0\4\0" + f"/\5{name}\0".encode("utf-16-le")
        stream = b"FPXR\0\0\2" + bytes(6) + b"data"
        write(tmp_path, {f"{name}.jpg": jpeg(SMOOTH, [(0xE2, listed), (0xE2, stream)])})
    command(*SHARPEN, *IN_PLACE)
    assert "Audio.jpg: The result lacks" in command(*BLUR, *IN_PLACE, status=1).stderr
    assert stream in (tmp_path / "Audio.jpg").read_bytes()
    assert b"FPXR" not in (tmp_path / "Screen Nail.jpg").read_bytes()


def test_exif_whose_inner_directory_lacks_its_link(command, tmp_path):
    """Older versions of Pillow write the values right after the entries."""
    inner = struct.pack("<HHHIIII", 1, 33434, 5, 1, 40, 3, 200)
    exif = b"II*\0\x08\0\0\0" + holdings.directory(8, [(34665, 4, 1, b"\x1a")]) + inner
    write(tmp_path, {"a.jpg": jpeg(SMOOTH, [(0xE1, b"Exif\0\0" + exif)])})
    command(*BLUR, *IN_PLACE)
    assert tags(tmp_path / "a.jpg")["EXIF:ExposureTime"] == 3 / 200


def test_a_replaced_file_keeps_its_owner_and_attributes(command, tmp_path):
    path, owner = tmp_path / "a.png", os.getuid() or 1234
    save(path, SMOOTH)
    try:
        os.setxattr(path, "user.xdg.tags", b"holiday")
        os.chown(path, owner, -1)
    except OSError:
        pytest.skip("this file system has no owners or no extended attributes")
    command(*BLUR, *IN_PLACE)
    assert (os.getxattr(path, "user.xdg.tags"), path.stat().st_uid) == (b"holiday", owner)


def test_webp_takes_xmp_and_a_line_names_iptc(command, tmp_path):
    segments = [(0xE1, XMP + xmp('dc:format="kept"')), (0xED, b"Photoshop 3.0\0" + PHOTOSHOP)]
    write(tmp_path, {"a.jpg": jpeg(SMOOTH, segments)})
    tifffile.imwrite(tmp_path / "b.tif", SMOOTH, extratags=[(33723, "B", 9, PHOTOSHOP[12:21])])
    result = command(*BLUR, "--format=webp", "-o", "out/", "a.jpg", "b.tif")
    assert "IPTC" in said_about(result, "a.jpg")
    assert "IPTC" in said_about(result, "b.tif")
    assert "XMP:Format" in tags(tmp_path / "out/a.webp")


def test_a_preview_after_the_picture_is_no_loss(command, tmp_path):
    write(tmp_path, {"a.jpg": holdings.with_pictures(SMOOTH, [], [(0x10002, PREVIEW)])})
    command(*BLUR, *IN_PLACE)
    assert (tmp_path / "a.jpg").read_bytes().count(b"\xff\xd8") == 1


def test_long_xmp_crosses_between_formats(command, tmp_path):
    text = "long " * 30000 + "end"
    write(tmp_path, {"0.jpg": jpeg(SMOOTH, holdings.extended_xmp(text))})
    names = ["0.jpg", "1.jpg", "2.tif", "3.jpg", "4.png"]
    for source, name in zip(names, names[1:]):
        command(*BLUR, "-o", name, source)
        found = tags(tmp_path / name)
        assert found["XMP:Source"] == text
        assert "XMP:ThumbnailImage" not in found


def test_paths_and_positions_stay_while_the_pixels_do(command, tmp_path):
    write(tmp_path, {"path.jpg": jpeg(SMOOTH, [(0xED, b"Photoshop 3.0\0" + PHOTOSHOP)])})
    tifffile.imwrite(tmp_path / "geo.tif", SMOOTH, extratags=GEO_TAGS)
    assert_originals_stay(command, tmp_path, *CROP)
    result = command(*CROP, "-o", "moved/", "path.jpg", "geo.tif")
    assert result.stderr.count("paths, regions or positions") == 2
    assert PATH not in (tmp_path / "moved/path.jpg").read_bytes()
    assert tags(tmp_path / "moved/path.jpg")["IPTC:City"] == "Oslo"
    assert 33922 not in tiff_tags(tmp_path / "moved/geo.tif")[0]
    command(*BLUR, *IN_PLACE)
    assert PATH in (tmp_path / "path.jpg").read_bytes()
    assert "500000" in tiff_tags(tmp_path / "geo.tif")[0][33922][2]


def test_results_look_upright(command, tmp_path):
    for number in range(2, 9):
        segments = [(0xE1, b"Exif\0\0" + holdings.exif(number))]
        files = {f"plain-{number}.jpg": jpeg(SMOOTH, segments)}
        write(tmp_path, files | {f"video-{number}.jpg": jpeg(SMOOTH, segments, VIDEO)})
    packet = b"XML:com.adobe.xmp\0\0\0\0\0" + xmp('tiff:Orientation="6"')
    write(tmp_path, {"xmp.png": png(SMOOTH, [(b"iTXt", packet)])})
    command(*SHARPEN, "-o", "out/", ".")

    for path in tmp_path.glob("*.jpg"):
        pair = [Image.open(side / path.name) for side in (tmp_path / "out", tmp_path)]
        assert pair[0].getexif()[274] == (int(path.stem[-1]) if "video" in path.stem else 1)
        assert psnr(*(np.asarray(ImageOps.exif_transpose(image)) for image in pair), 255) > 35
    assert tags(tmp_path / "out/xmp.png")["XMP:Orientation"] == 1
    assert psnr(load(tmp_path / "out/xmp.png"), np.rot90(SMOOTH, -1), 255) > 35


def test_a_map_for_the_stored_picture_turns_with_it(command, tmp_path):
    write(tmp_path, {"in.jpg": jpeg(noise((40, 80, 3)), [(0xE1, b"Exif\0\0" + holdings.exif(6))])})
    stored = np.zeros((10, 20), np.uint8)
    stored[:, :10] = 255
    for name, pixels in [("stored", stored), ("upright", np.rot90(stored, -1))]:
        save(tmp_path / f"{name}.png", pixels)
        command("background-blur", "--map", f"{name}.png", "-o", f"{name}.tif", "in.jpg")
    result = load(tmp_path / "stored.tif")
    np.testing.assert_array_equal(result, load(tmp_path / "upright.tif"))
    assert result[:30].std() < result[50:].std() / 2


def test_one_line_names_what_another_format_cannot_hold(command, tmp_path):
    texts = [(b"tEXt", b"Author\0Ren\xe9e"), (b"tEXt", b"parameters\0seed 42"), (b"prVt", b"1")]
    write(tmp_path, {"a.png": png(SMOOTH, texts)})
    tifffile.imwrite(tmp_path / "b.tif", SMOOTH, extratags=[(34682, "s", 0, "[Scan]")])
    result = command(*BLUR, "--format=jpg", "-o", "out/", ".")
    assert said_about(result, "./a.png").endswith(": parameters; prVt")
    assert said_about(result, "./b.tif").endswith(": tag 34682")
    assert tags(tmp_path / "out/a.jpg")["EXIF:Artist"] == "Renée"
    write(tmp_path, {"c.jpg": jpeg(SMOOTH, [(0xE1, XMP + xmp())] * 2)})
    assert said_about(command(*BLUR, "-o", "c.tif", "c.jpg"), "c.jpg").endswith(": XMP")


def test_cicp_is_the_color_space(command, tmp_path):
    def light(value):
        power = (value / 255) ** (32 / 2523)
        return ((power - 107 / 128) / (2413 / 128 - 2392 / 128 * power)) ** (8192 / 1305)

    for dark, bright in [(4, 20), (60, 200)]:
        stripes = np.tile(np.uint8([dark, bright])[:, None], (32, 16, 3))
        write(tmp_path, {"in.png": png(stripes, [(b"cICP", b"\x09\x10\0\1")])})
        command("gaussian", "--sigma=3", "--overwrite", "-o", "in.png", "in.png")
        mean = np.interp((light(dark) + light(bright)) / 2, light(np.arange(1, 256)), range(1, 256))
        assert load(tmp_path / "in.png")[16, 16, 0] == round(mean)
        assert (b"cICP", b"\x09\x10\0\1") in holdings.png_chunks((tmp_path / "in.png").read_bytes())


@pytest.mark.parametrize("step", [BLUR, CROP])
def test_stacks_open_as_they_did(command, tmp_path, step):
    stack, colors = noise((2, 3, 40, 50), np.uint16), noise((2, 3, 40, 50))
    ranges = {"axes": "ZCYX", "Labels": list("abcdef"), "Ranges": (0.0, 9.0) * 3}
    grey = {"photometric": "minisblack"}
    tifffile.imwrite(tmp_path / "hyper.tif", stack, imagej=True, metadata=ranges)
    tifffile.imwrite(tmp_path / "two.tif", stack[:, 0], imagej=True, metadata={"axes": "ZYX"})
    tifffile.imwrite(tmp_path / "shaped.tif", stack, **grey)
    tifffile.imwrite(tmp_path / "truncated.tif", stack, truncate=True, **grey)
    tifffile.imwrite(tmp_path / "stack.ome.tif", stack, metadata={"axes": "ZCYX"}, **grey)
    tifffile.imwrite(tmp_path / "planes.tif", colors, photometric="rgb", planarconfig="separate")
    before = {path: tifffile.imread(path) for path in tmp_path.iterdir()}
    assert "gpu-filters:" not in command(*step, "--backend=cpu", *IN_PLACE).stderr

    for path, old in before.items():
        with tifffile.TiffFile(path) as tiff:
            pages = np.array([page.asarray() for page in tiff.pages])
            assert tiff.series[0].shape == old.shape[:-2] + pages.shape[-2:], path
            assert (pages.shape[-2:] == old.shape[-2:]) == (step == BLUR)
            np.testing.assert_array_equal(tiff.asarray().ravel(), pages.ravel())
    with tifffile.TiffFile(tmp_path / "hyper.tif") as tiff:
        assert tiff.imagej_metadata["Ranges"] == ranges["Ranges"]
        assert tiff.series[0].dataoffset is not None  # so it is one block, as ImageJ reads it
        assert tiff.imagej_metadata["Labels"] == ranges["Labels"]


def test_a_pyramid_is_left_out_with_a_line(command, tmp_path):
    with tifffile.TiffWriter(tmp_path / "in.ome.tif") as tiff:
        tiff.write(SMOOTH, subifds=1)
        tiff.write(SMOOTH[::2, ::2], subfiletype=1)
    assert "pyramid" in command(*BLUR, *IN_PLACE).stderr
    with tifffile.TiffFile(tmp_path / "in.ome.tif") as tiff:
        assert [level.shape for level in tiff.series[0].levels] == [SMOOTH.shape]


def test_compression_and_depth_stay(command, tmp_path):
    bits = SMOOTH[..., 0] > 100
    save(tmp_path / "none.tif", SMOOTH)
    save(tmp_path / "bits.png", bits)
    for name, white in [("black.tif", 1), ("white.tif", 0)]:
        save(tmp_path / name, bits, compression="group4", tiffinfo={262: white})
    for name in ("lzw:2", "packbits", "zstd", "lzma", "jpeg"):
        arguments = ["tiffcp", "-r16", "-c", name, "none.tif", f"{name[:3]}.tif"]
        subprocess.run(arguments, cwd=tmp_path, check=True)
    command("straighten", "--angle=0.1", "--crop", "-o", "out/", ".")

    for name in names_in(tmp_path / "out"):
        with Image.open(tmp_path / name) as old, Image.open(tmp_path / "out" / name) as new:
            assert new.mode == old.mode
            for tag in (259, 262, 317):
                assert new.getexif().get(tag) == old.getexif().get(tag), name
            x, y = ((a - b) // 2 for a, b in zip(old.size, new.size))
            pair = new, old.crop((x, y, x + new.width, y + new.height))
            assert psnr(*(np.asarray(image.convert("RGB")) for image in pair), 255) > 15, name
    command(*BLUR, "-o", "blurred.tif", "white.tif")
    assert len(np.unique(load(tmp_path / "blurred.tif"))) > 2


def test_tiles_scans_and_odd_depths_stay(command, tmp_path):
    counts = samples.counts(int, 0, 4096, samples.RGB)
    rows = samples.packed_tiff(counts.reshape(len(counts), -1), 12)[-37 * 194 :]
    files = {"rgb.tif": samples.raw_tiff(43, 37, 12, rows, t262=2, t277=3)}
    write(tmp_path, files | {"grey.tif": samples.packed_tiff(counts[..., 0], 12)})
    tifffile.imwrite(tmp_path / "tiles.tif", SMOOTH, tile=(32, 16), compression="zlib")
    save(tmp_path / "scans.jpg", SMOOTH, progressive=True)
    passes = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2)]
    rows = [row.tobytes() for y, x, v, h in [*passes, (1, 0, 2, 1)] for row in SMOOTH[y::v, x::h]]
    write(tmp_path, {"adam.png": samples.png(43, 37, 8, 2, rows, interlace=1)})
    command("gaussian", "--sigma=0.01", "--light=perceptual", *IN_PLACE)

    assert tags(tmp_path / "scans.jpg")["File:EncodingProcess"] == 2
    assert tags(tmp_path / "adam.png")["PNG:Interlace"] == 1
    assert tags(tmp_path / "tiles.tif")["EXIF:TileLength"] == 32
    for name in ("adam.png", "tiles.tif"):
        np.testing.assert_array_equal(load(tmp_path / name), SMOOTH)
    for name, pixels in [("rgb.tif", counts), ("grey.tif", counts[..., 0])]:
        assert str(tags(tmp_path / name)["EXIF:BitsPerSample"]).startswith("12")
        np.testing.assert_array_equal(decode_pages(tmp_path / name)[0], pixels)
    command("tone-map", "-o", "shown.tif", "grey.tif")
    assert load(tmp_path / "shown.tif").max() > 4095


def test_a_file_that_no_step_changed_is_copied(command, tmp_path):
    flat = np.full((64, 64, 3), 90, np.uint8)
    write(tmp_path, {"a.jpg": jpeg(flat, [EXIF], VIDEO), "b.png": png(flat, trailer=VIDEO)})
    Image.new("CMYK", (64, 64)).save(tmp_path / "c.tif", compression="tiff_lzw")
    save(tmp_path / "d.webp", flat)
    xcf.write(tmp_path / "e.xcf", xcf.Picture([xcf.Layer(flat), xcf.Layer(flat[:9])]))
    before = {path: (path.read_bytes(), path.stat().st_ino) for path in tmp_path.iterdir()}
    command("straighten", *IN_PLACE)
    result = command("gaussian", "--sigma=0", "-o", "out/", ".")
    assert "CMYK" not in result.stderr
    for path, (data, inode) in before.items():
        assert (tmp_path / "out" / path.name).read_bytes() == data
        assert (path.read_bytes(), path.stat().st_ino) == (data, inode)


def test_damaged_metadata_costs_a_line_and_not_the_picture(command, tmp_path):
    broken = bytearray(png(SMOOTH, [(b"tEXt", b"Author\0Me")]))
    broken[45] ^= 1
    tifffile.imwrite(tmp_path / "tag.tif", SMOOTH, extratags=[(65000, "B", 77, bytes(77))])
    tag = (tmp_path / "tag.tif").read_bytes()
    files = {
        "tag.tif": tag.replace(struct.pack("<HI", 1, 77), struct.pack("<HI", 1, 1 << 30)),
        "crc.png": broken,
        "header.jpg": jpeg(SMOOTH, [(0xE1, b"Exif\0\0nonsense")]),
        "short.jpg": jpeg(SMOOTH, [(0xE1, EXIF[1][:120])]),
        "xmp.jpg": jpeg(SMOOTH, [(0xE1, XMP + xmp()[:-20])]),
        "resources.jpg": jpeg(SMOOTH, [(0xED, b"Photoshop 3.0\0" + PATH[:-5])]),
    }
    write(tmp_path, files)
    assert_originals_stay(command, tmp_path, *BLUR)
    result = command(*BLUR, "-o", "out/", *files)
    for name in files:
        assert "metadata is damaged" in said_about(result, name)
        assert psnr(load(tmp_path / "out" / name), SMOOTH, 255) > 25


def test_the_limit_on_carried_data(command, tmp_path):
    for name in ("a.jpg", "b.png", "c.tif"):
        save(tmp_path / name, SMOOTH)
        with (tmp_path / name).open("r+b") as file:
            file.truncate(300 << 20)
    limited = ["/usr/bin/prlimit", f"--data={200 << 20}"]
    result = command("denoise", "-o", "out/", ".", status=1, prefix=limited)
    assert result.stderr.count("limit of 256 MB") == 3


def test_formats_that_gimp_writes_replace_only_what_is_known(command, tmp_path):
    save(tmp_path / "lossless.webp", noise(), lossless=True)
    for name in ("plain.bmp", "plain.ppm", "plain.png"):
        save(tmp_path / name, noise())
    more = {path.name: path.read_bytes() + VIDEO for path in tmp_path.iterdir()}
    command(*BLUR, *IN_PLACE)
    for name in more:
        np.testing.assert_array_equal(load(tmp_path / name)[..., :3], load(tmp_path / "plain.png"))

    chunks = more["lossless.webp"][8 : -len(VIDEO)] + b"prVt" + struct.pack("<I", 2) + b"42"
    write(tmp_path, more | {"lossless.webp": b"RIFF" + struct.pack("<I", len(chunks)) + chunks})
    save(tmp_path / "exif.webp", noise(), exif=holdings.exif())
    save(tmp_path / "plain.gif", noise())
    assert_originals_stay(command, tmp_path, *BLUR)


def test_a_misnamed_original_does_not_change_its_format(command, tmp_path):
    save(tmp_path / "png.jpg", noise(), format="png")
    save(tmp_path / "webp.jpg", noise(), format="webp", lossless=True)
    assert_originals_stay(command, tmp_path, *BLUR)


def test_an_xcf_keeps_its_selection(command, tmp_path):
    selection = noise((24, 32), seed=1)
    xcf.write(tmp_path / "a.xcf", xcf.Picture([xcf.Layer(noise())], selection=selection))
    command(*BLUR, *IN_PLACE)
    found = xcf.read(tmp_path / "a.xcf")
    np.testing.assert_array_equal(found.selection, selection)
    assert not found.channels
    assert found.layers[0].pixels.std() < noise().std() / 2


def test_a_bmp_with_long_rows_cut_in_half(command, tmp_path):
    data = holdings.encode(noise((51, 700, 3)), "BMP")
    write(tmp_path, {"half.bmp": data[: len(data) // 2]})
    assert "cut off" in command(*BLUR, "-o", "out.png", "half.bmp", status=1).stderr
    assert names_in(tmp_path) == ["half.bmp"]


def test_a_background_color_follows_the_samples(command, tmp_path):
    rows, palette = [b"\x0f"] * 4, (b"PLTE", bytes(range(6)))
    files = {"grey.png": samples.png(8, 4, 1, 0, rows, (b"bKGD", b"\0\1"))}
    write(
        tmp_path, files | {"palette.png": samples.png(8, 4, 1, 3, rows, palette, (b"bKGD", b"\1"))}
    )
    command(*BLUR, *IN_PLACE)
    assert tags(tmp_path / "grey.png")["PNG:BackgroundColor"] == 255
    assert tags(tmp_path / "palette.png")["PNG:BackgroundColor"] == "3 4 5"
