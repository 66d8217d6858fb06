# SPDX-License-Identifier: GPL-3.0-or-later
"""A small file of each kind that files/ reads, with the pages that it should give."""

import struct
import subprocess
import zlib

import numpy as np
import tifffile
from batch_support import blobs, exiftool, noise, save, save_pages
from PIL import Image, ImageCms, PngImagePlugin

GREY, RGB = (37, 43), (37, 43, 3)  # no multiple of a byte, a strip or a tile
SMOOTH = (np.dstack([blobs(*GREY, seed) for seed in range(3)]) * 255).astype(np.uint8)
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()

# By Exif's number: what turns the stored picture upright.
UPRIGHT = {
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a, -1),
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: np.rot90,
}


def counts(dtype, low=290, high=4000, shape=GREY, seed=0):
    return np.random.default_rng(seed).integers(low, high, shape).astype(dtype)


def raw_tiff(width, height, bits, data, **more):
    """One grey strip after its directory. `more` has further tags, as t262=0."""
    tags = {256: width, 257: height, 258: bits, 259: 1, 262: 1, 273: 0, 278: height}
    tags |= {279: len(data)} | {int(name[1:]): value for name, value in more.items()}
    tags[273] = 8 + 2 + 12 * len(tags) + 4
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, tags[tag]) for tag in sorted(tags))
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4) + data


def packed_tiff(values, bits):
    digits = values[..., None] >> np.arange(bits)[::-1] & 1
    rows = np.packbits(digits.reshape(len(values), -1).astype(np.uint8), axis=1)
    return raw_tiff(*values.shape[::-1], bits, rows.tobytes())


def fits_unit(values, first=True, shape=None, **cards):
    """`values` has its top row first, and FITS its bottom row."""
    shape = values.shape if shape is None else shape
    bits = values.itemsize * (-8 if values.dtype.kind == "f" else 8)
    header = {"SIMPLE": "T"} if first else {"XTENSION": "'IMAGE   '".ljust(20)}
    header |= {"BITPIX": bits, "NAXIS": len(shape)}
    header |= {f"NAXIS{axis}": size for axis, size in enumerate(shape[::-1], 1)}
    header |= ({} if first else {"PCOUNT": 0, "GCOUNT": 1}) | cards
    text = "".join(f"{key:8}= {value:>20}".ljust(80) for key, value in header.items()) + "END"
    data = values[..., ::-1, :].astype(values.dtype.newbyteorder(">")).tobytes() if shape else b""
    return (text + " " * (-len(text) % 2880)).encode() + data + bytes(-len(data) % 2880)


def radiance(rgbe, run_length):
    height, width, _ = rgbe.shape
    data = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode()
    if not run_length:
        return data + rgbe.tobytes()
    for row in rgbe:
        data += struct.pack(">BBH", 2, 2, width)
        data += b"".join(bytes([width, *row[:, color]]) for color in range(3))
        data += bytes([128 + width, row[0, 3]])
    return data


def png(width, height, depth, kind, rows, *chunks, interlace=0):
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlace)
    parts = [(b"IHDR", header), *chunks]
    parts += [(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in parts
    )


class Samples(dict):
    """Writes the files into a folder, and maps their names to pages and a tolerance."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.add_tiff_numbers()
        self.add_tiff_layouts()
        self.add_tiff_colors()
        self.add_tiff_stacks()
        self.add_fits_and_radiance()
        self.add_jpeg_and_png()

    def expect(self, name, *pages, tolerance=0):
        self[name] = (pages, tolerance)
        return self.folder / name

    def tiff(self, name, stored, *expected, tolerance=0, **options):
        options = {"metadata": None, "photometric": "minisblack"} | options
        path = self.expect(name, *(expected or [stored]), tolerance=tolerance)
        tifffile.imwrite(path, stored, **options)

    def add_tiff_numbers(self):
        self.tiff("int8.tif", counts(np.int8, -128, 128))
        self.tiff("int16.tif", counts(np.int16, -32768, 32768))
        self.tiff("int16-motorola.tif", counts(np.int16, -1000), byteorder=">")
        self.tiff("int32.tif", counts(np.int32, -(10**6), 10**6))
        self.tiff("uint32.tif", counts(np.uint32, 0, 10**6))
        self.tiff("double.tif", counts(np.float64) / 8)
        half = (noise(GREY, np.float32) ** 9 * 50 - 1e-5).astype(np.float16)
        self.tiff("half.tif", half, half.astype(np.float32))
        for bits, dtype in [(2, np.uint8), (4, np.uint8), (10, np.uint16), (12, np.uint16)]:
            values = counts(int, 0, 1 << bits)
            scaled = np.round(values * np.iinfo(dtype).max / ((1 << bits) - 1)).astype(dtype)
            expected = scaled if bits < 8 else values.astype(dtype)  # deep grey is a measurement
            self.expect(f"packed-{bits}.tif", expected).write_bytes(packed_tiff(values, bits))

    def add_tiff_layouts(self):
        deep = noise(RGB, np.uint16)
        planes = {"photometric": "rgb", "planarconfig": "separate"}
        self.tiff("tiles.tif", deep, photometric="rgb", tile=(16, 32), compression="zlib")
        self.tiff("planes.tif", deep.transpose(2, 0, 1), deep, rowsperstrip=5, **planes)
        self.tiff("tiled-planes.tif", deep.transpose(2, 0, 1), deep, tile=(16, 16), **planes)
        self.tiff("big.tif", deep, photometric="rgb", bigtiff=True, byteorder=">")
        for name in ("lzw:2", "packbits", "zstd", "lzma"):
            self.recode("planes.tif", self.expect(f"{name[:4]}.tif", deep), "-c", name)
        self.tiff("float.tif", noise(GREY, np.float32))
        self.recode("float.tif", self.expect("predicted.tif", *self["float.tif"][0]), "-c", "zip:3")
        self.tiff("rgb.tif", SMOOTH, photometric="rgb")
        self.recode("rgb.tif", self.expect("jpeg.tif", SMOOTH, tolerance=40), "-cjpeg:98", "-r16")
        bits = noise(GREY) > 127
        save(self.expect("fax.tif", bits.astype(np.uint8) * 255), bits, compression="group4")
        for number, turn in UPRIGHT.items():
            tag = (274, "H", 1, number)
            self.tiff(f"turned-{number}.tif", deep, turn(deep), photometric="rgb", extratags=[tag])

    def recode(self, name, path, *options):
        subprocess.run(["tiffcp", *options, self.folder / name, path], check=True)

    def add_tiff_colors(self):
        for dtype in (np.uint8, np.uint16):
            grey = noise(GREY, dtype)
            expected = ~grey if dtype == np.uint8 else grey
            self.tiff(f"white-{grey.dtype}.tif", grey, expected, photometric="miniswhite")
        colors, indices = noise((3, 256)), noise(GREY)
        palette = {"photometric": "palette", "colormap": colors.astype(np.uint16) * 257}
        self.tiff("palette.tif", indices, colors.T[indices], **palette)
        straight = np.dstack([SMOOTH // 5 * 5, np.full(GREY, 51, np.uint8)])
        scaled = straight // np.array([5, 5, 5, 1], np.uint8)
        self.tiff("associated.tif", scaled, photometric="rgb", extrasamples=[1])
        inks = np.dstack([255 - SMOOTH, np.zeros(GREY, np.uint8)])
        self.tiff("cmyk.tif", inks, SMOOTH, photometric="separated")
        path = self.expect("ycbcr.tif", SMOOTH, tolerance=4)
        Image.fromarray(SMOOTH).convert("YCbCr").save(path)

    def add_tiff_stacks(self):
        stack = counts(np.uint16, shape=(5, *GREY))
        imagej = {"imagej": True, "metadata": {"axes": "ZYX"}}
        self.tiff("imagej.tif", stack, *stack, **imagej)
        self.tiff("one-directory.tif", stack, *stack, truncate=True, byteorder=">", **imagej)
        self.tiff("one-directory-shaped.tif", stack, *stack, truncate=True, metadata={})
        planes = {"truncate": True, "extratags": [(33629, "2I", 5, [1] * 10)]}
        path = self.expect("metamorph.tif", *stack)
        tifffile.imwrite(path, stack, photometric="minisblack", **planes)
        path.write_bytes(path.read_bytes().replace(b"truncated", b"something"))
        self.tiff("all-reduced.tif", stack, *stack, subfiletype=1)
        mixed = [noise(GREY), noise(RGB), noise((5, 9), np.float32)]
        save_pages(self.expect("mixed.tif", *mixed), mixed)
        for name, order in [("thumbnail-last.tif", [0, 1]), ("thumbnail-first.tif", [1, 0])]:
            with tifffile.TiffWriter(self.expect(name, SMOOTH)) as tiff:
                for reduced in order:
                    pixels = SMOOTH[::4, ::4] if reduced else SMOOTH
                    tiff.write(pixels, subfiletype=reduced, photometric="rgb", metadata=None)

    def add_fits_and_radiance(self):
        for dtype in (np.uint8, np.int16, np.int32, np.float32, np.float64):
            values = counts(dtype, 29, 250)
            self.expect(f"fits-{values.dtype}.fits", values).write_bytes(fits_unit(values))
        values = counts(np.uint16, 290, 60000)
        shifted = fits_unit((values.astype(int) - 32768).astype(np.int16), BZERO=32768)
        self.expect("unsigned.fit", values).write_bytes(shifted)
        halved = fits_unit(counts(np.int16), BSCALE=0.5, OBJECT="'M 31'")
        self.expect("scaled.fits", counts(np.float32) / 2).write_bytes(halved)
        cube = counts(np.float32, shape=(3, *GREY))
        units = [fits_unit(cube, shape=()), fits_unit(cube, False), fits_unit(cube[1], False)]
        self.expect("extensions.fts", *cube, cube[1]).write_bytes(b"".join(units))

        exponents = np.broadcast_to(np.arange(110, 147, dtype=np.uint8)[:, None], GREY)
        light = np.ldexp(noise(RGB) | 64, exponents[..., None].astype(int) - 136, dtype=np.float32)
        for name, run_length in [("flat.hdr", False), ("runs.hdr", True)]:
            rgbe = np.dstack([noise(RGB) | 64, exponents])
            self.expect(name, light).write_bytes(radiance(rgbe, run_length))

    def add_jpeg_and_png(self):
        fine = {"quality": 100, "subsampling": 0}
        path = self.expect("photo.jpg", np.rot90(SMOOTH, -1), tolerance=4)
        save(path, SMOOTH, icc_profile=PROFILE, **fine)
        tags = ["-Orientation#=6", "-ISO=640", "-XMP:Title=Pier", "-IPTC:City=Oslo", "-Comment=Hi"]
        exiftool("-overwrite_original", *tags, path)
        save(self.expect("progressive.jpg", SMOOTH, tolerance=4), SMOOTH, progressive=True, **fine)
        path = self.expect("half-black.jpg", np.full(RGB, 127, np.uint8), tolerance=1)
        Image.new("CMYK", GREY[::-1], (0, 0, 0, 128)).save(path, **fine)

        colors, alphas, indices = noise((16, 3)), noise((16, 1), seed=1), noise(GREY) // 16
        chunks = [(b"gAMA", struct.pack(">I", 100000)), (b"PLTE", colors.tobytes())]
        chunks.append((b"tRNS", alphas.tobytes()))
        data = png(*GREY[::-1], 8, 3, map(bytes, indices), *chunks)
        self.expect("gamma-palette.png", np.hstack([colors, alphas])[indices]).write_bytes(data)
        deep = noise((*GREY, 2), np.uint16)
        data = png(*GREY[::-1], 16, 4, (row.astype(">u2").tobytes() for row in deep))
        self.expect("deep.png", deep).write_bytes(data)
        text = PngImagePlugin.PngInfo()
        text.add_text("Comment", "été")
        save(self.expect("tagged.png", SMOOTH), SMOOTH, icc_profile=PROFILE, pnginfo=text)
        exiftool("-overwrite_original", *tags[1:3], self.folder / "tagged.png")
        save(self.expect("tagged.tif", SMOOTH), SMOOTH, icc_profile=PROFILE)
        exiftool("-overwrite_original", *tags[1:4], self.folder / "tagged.tif")
