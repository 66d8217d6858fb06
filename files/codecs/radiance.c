/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/decoder.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Compiled here, as some distributions' libstb garbles pictures without run-length encoding. */
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <stb_image.h>

/* stb_image counts a picture's bytes in an int. */
#define MAX_PIXELS (G_MAXINT / (3 * (int) sizeof (float)))

#define FLAT_PIXEL_SIZE 4

typedef struct
{
  FILE *file;
  gboolean cut_off;
} Stream;

/* stb_image does not notice the end of the file, and some versions loop there for ever. Newlines
 * end a header, and are a valid run too. It reads ahead only while it has no byte left. */
static int
read_bytes (void *data, char *bytes, int size)
{
  Stream *stream = data;
  const int count = (int) fread (bytes, 1, size, stream->file);

  if (count == size || (count > 0 && size > FLAT_PIXEL_SIZE))
    return count;
  stream->cut_off = TRUE;
  memset (bytes, '\n', size);
  return size;
}

static int
is_at_end (void *data)
{
  return ((Stream *) data)->cut_off;
}

/* It skips nothing in this format. */
static const stbi_io_callbacks callbacks = { .read = read_bytes, .eof = is_at_end };

static gboolean
recognize (const guint8 *start)
{
  return memcmp (start, "#?RADIANCE\n", 11) == 0 || memcmp (start, "#?RGBE\n", 7) == 0;
}

static gboolean
open_file (GfReader *reader, GError **error)
{
  const GfPage page = { .channels = 3, .number = GF_NUMBER_FLOAT, .tone = GF_TONE_LINEAR };
  Stream stream = { .file = reader->file };
  int width, height, channels;

  if (!stbi_info_from_callbacks (&callbacks, &stream, &width, &height, &channels))
    return gf_refuse_data (error, _ ("Only Radiance files of RGB pixels, stored from the top left, "
                                     "can be read"));
  if ((gint64) width * height > MAX_PIXELS)
    return gf_refuse_data (error,
                           _ ("The picture is too large: it claims %d × %d pixels, and the limit "
                              "for this format is %d in all"),
                           width, height, MAX_PIXELS);
  return gf_reader_add_page (reader, &page, width, height, 1, error);
}

static gboolean
read_page (GfReader *reader, G_GNUC_UNUSED int index, GfImage *rows, GError **error)
{
  Stream stream = { .file = reader->file, .cut_off = fseek (reader->file, 0, SEEK_SET) != 0 };
  int width, height, channels;
  float *pixels = stbi_loadf_from_callbacks (&callbacks, &stream, &width, &height, &channels, 3);
  const gboolean whole =
      pixels && !stream.cut_off && width == rows->width && height == rows->height;

  if (whole)
    memcpy (rows->pixels, pixels, rows->stride * height);
  stbi_image_free (pixels);
  return whole
         || (pixels || stream.cut_off ? gf_file_cut_off (error)
                                      : gf_file_damaged (error, stbi_failure_reason ()));
}

static const GfDecoder radiance_decoder = {
  .recognizes = recognize,
  .open = open_file,
  .read = read_page,
};

const GfCodec gf_radiance_codec = {
  .name = "radiance",
  .extensions = { "hdr" },
  .decoder = &radiance_decoder,
};
