/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/table.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* clang-format off */

/* Each has a gf_NAME_codec. */
#define OWN_CODECS(X) X (png) X (jpeg) X (tiff) X (fits) X (radiance) X (nrrd) X (nhdr)

#define DECLARE(name)      extern const GfCodec gf_##name##_codec;
#define ROW(name)          &gf_##name##_codec,
#define GIMP_ROW(...)      &(const GfCodec){ __VA_ARGS__ }
#define GIMP_OUTPUT(...)   GIMP_ROW (__VA_ARGS__, .is_output = TRUE)

#define DOCUMENT (GF_HOLDS_ALPHA | GF_HOLDS_PAGES | GF_HOLDS_COMPOSITION | GF_HOLDS_METADATA | GF_HOLDS_IPTC)

OWN_CODECS (DECLARE) /* NOLINT(readability-redundant-declaration): table.h has TIFF's too */

const GfCodec *const gf_codecs[] = {
  OWN_CODECS (ROW)

  GIMP_OUTPUT ("xcf", { "xcf" }, .numbers = GF_NUMBERS_ALL, .holds = DOCUMENT,
               .faults = GF_LOADER_MISSES_END | GF_LOADER_WARNS_OF_DAMAGE),
  GIMP_OUTPUT ("webp", { "webp" }, .numbers = GF_NUMBERS_8_BITS,
               .holds = GF_HOLDS_ALPHA | GF_HOLDS_METADATA),
  GIMP_OUTPUT ("bmp", { "bmp" }, .numbers = GF_NUMBERS_8_BITS, .holds = GF_HOLDS_ALPHA,
               .faults = GF_LOADER_MISSES_END),
  GIMP_OUTPUT ("gif", { "gif" }, .numbers = GF_NUMBERS_8_BITS, .holds = GF_HOLDS_ALPHA,
               .faults = GF_LOADER_MISSES_END | GF_LOADER_WARNS_OF_DAMAGE),
  GIMP_OUTPUT ("pnm", { "pnm", "ppm", "pgm" }, .numbers = GF_NUMBERS_16_BITS,
               .faults = GF_LOADER_MISSES_END),
  GIMP_OUTPUT ("exr", { "exr" }, .numbers = GF_NUMBERS_ALL,
               .holds = GF_HOLDS_ALPHA | GF_HOLDS_ONLY_LINEAR,
               .silent_loss = N_ ("GIMP leaves out an EXR's attributes and further channels, if it has any")),
  GIMP_OUTPUT ("psd", { "psd" }, .numbers = GF_NUMBERS_16_BITS, .holds = DOCUMENT,
               .silent_loss = N_ ("GIMP leaves out a PSD's adjustment layers and layer effects, if it has any")),

  GIMP_ROW ("heif", { "avif", "heic", "heif" }, .holds = GF_HOLDS_METADATA,
            .silent_loss = N_ ("GIMP opens only the main picture of a HEIC or AVIF file that has several")),
  GIMP_ROW ("jxl", { "jxl" }, .holds = GF_HOLDS_METADATA,
            .silent_loss = N_ ("GIMP opens only the first frame of a JPEG XL animation")),
  GIMP_ROW ("dicom", { "dcm" }, .faults = GF_LOADER_MISSES_END | GF_LOADER_MISREADS_DEPTH),
  GIMP_ROW ("jp2", { "jp2" }, .holds = GF_HOLDS_METADATA),
  GIMP_ROW ("pbm", { "pbm", "pfm" }, .faults = GF_LOADER_MISSES_END),
  GIMP_ROW ("tga", { "tga" }, .faults = GF_LOADER_WARNS_OF_DAMAGE),
  GIMP_ROW ("raw", { "arw", "cr2", "dng", "erf", "nef", "nrw", "pef", "srw" },
            .holds = GF_HOLDS_METADATA, .is_camera_raw = TRUE),
  GIMP_ROW ("raw", { "3fr", "cr3", "crw", "iiq", "orf", "raf", "rw2", "rwl" },
            .holds = GF_HOLDS_METADATA, .is_camera_raw = TRUE),
  GIMP_ROW ("raw", { "dcr", "fff", "kdc", "mos", "mrw", "sr2", "srf", "x3f" },
            .holds = GF_HOLDS_METADATA, .is_camera_raw = TRUE),
  NULL,
};

/* clang-format on */

static const GfCodec *
look_up (const char *extension)
{
  static const GfCodec unknown;
  g_autofree char *word = g_ascii_strdown (extension, -1);

  for (const GfCodec *const *codec = gf_codecs; *codec; codec++)
    if (g_strv_contains ((*codec)->extensions, word))
      return *codec;
  return &unknown;
}

const GfCodec *
gf_codec_find_output (const char *extension)
{
  const GfCodec *codec = look_up (extension);

  return codec->is_output ? codec : NULL;
}

const GfCodec *
gf_codec_nth_output (int index)
{
  const GfCodec *const *codec = gf_codecs;

  while (*codec && !((*codec)->is_output && index-- == 0))
    codec++;
  return *codec;
}

const GfCodec *
gf_codec_of_file (const char *path)
{
  return look_up (gf_file_extension (path));
}

const char *
gf_file_extension (const char *path)
{
  const char *dot = strrchr (path, '.');

  return dot && !strpbrk (dot, "/" G_DIR_SEPARATOR_S) ? dot + 1 : path + strlen (path);
}

gboolean
gf_file_is_image (const char *path)
{
  const GfCodec *codec = gf_codec_of_file (path);

  return codec->name && !codec->is_camera_raw;
}

char *
gf_codecs_describe_outputs (void)
{
  GString *names = g_string_new (NULL);
  const GfCodec *codec;

  for (int i = 0; (codec = gf_codec_nth_output (i)); i++)
    for (const char *const *extension = codec->extensions; *extension; extension++)
      g_string_append_printf (names, "%s%s", names->len ? ", " : "", *extension);
  return g_string_free (names, FALSE);
}
