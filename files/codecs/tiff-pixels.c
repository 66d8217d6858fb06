/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A band is a strip, or a row of tiles. It is decoded to interleaved samples of a whole number of
 * bytes, and its rows are then turned into the engine's pixels. */

#include "files/codecs/tiff-pixels.h"

#include "engine/core/parallel.h"
#include "engine/primitives/pixel-math.h"
#include "files/color.h"
#include "files/samples.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* A tile may be larger than a small picture, but not without bounds. */
#define LARGEST_SPARE_TILE 4096

/* Bytes of pixels that repay opening the file again for another thread. */
#define LEAST_SHARE ((gsize) 1 << 20)

#define TAG_GEO_TIE_POINTS 33922
#define TAG_GEO_MATRIX     34264
#define TAG_GEO_KEYS       34735

typedef enum
{
  MODEL_PLAIN, /* gray or RGB */
  MODEL_WHITE_IS_ZERO,
  MODEL_PALETTE,
  MODEL_CMYK,
  MODEL_BY_LIBTIFF /* YCbCr, Lab and LogLuv, which libtiff turns into 8-bit RGB */
} Model;

struct GfTiffPixels
{
  GfReader *reader;
  GfTiffFile *file;
  GfPage page;
  Model model;
  guint16 bits, n_samples, compression;
  GfNumber stored;                /* differs from the page's for a palette */
  gboolean planar, converts_jpeg; /* from YCbCr to RGB */
  guint32 chunk_width, band_height;
  guint16 *palette[3];
  GfInks *inks;
  GfTiffFile mask_file; /* the same file again, at the mask's directory */
  GfTiffPixels *mask;

  guint8 *band, *chunk;
  gint64 band_number; /* of what `band` holds, counting through the blocks; or -1 */
};

/* A page that threads read in equal numbers of bands. */
typedef struct
{
  const GfTiffPixels *pixels;
  int block;
  const GfImage *rows;
  int share_rows;
  int needs_one_thread; /* atomic; after a failure or for a note */
} Shares;

static gboolean
choose_number (GfTiffPixels *pixels, GError **error)
{
  const int format = gf_tiff_get_short (pixels->file->tiff, TIFFTAG_SAMPLEFORMAT),
            bits = pixels->bits;
  const int size_class = bits <= 8 ? 0 : bits <= 16 ? 1 : 2;
  const gboolean is_packed = bits != 8 << size_class;

  if (format == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64))
    pixels->stored = GF_NUMBER_HALF + bits / 32;
  else if (format == SAMPLEFORMAT_INT && !is_packed)
    pixels->stored = GF_NUMBER_S8 + 2 * size_class;
  else if ((format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID) && bits >= 1 && bits <= 32)
    pixels->stored = GF_NUMBER_U8 + 2 * size_class;
  else
    return gf_refuse_data (error,
                           _ ("Samples of %d bits in TIFF's format %d cannot be read. Save "
                              "them as integers of up to 32 bits, or as floats"),
                           bits, format);
  pixels->page.number = pixels->stored;
  pixels->page.bits = is_packed && bits > 8 && bits < 32 ? bits : 0;
  return TRUE;
}

/* NULL while that one is being opened. */
static const GfPage *
first_page (const GfTiffPixels *pixels)
{
  return pixels->reader->pages->len > 0 ? gf_reader_added_page (pixels->reader, 0) : NULL;
}

static gboolean
is_from_imagej (const GfTiffPixels *pixels)
{
  return first_page (pixels)
             ? first_page (pixels)->is_slice
             : strstr (gf_tiff_get_description (pixels->file->tiff), "ImageJ=") != NULL;
}

/* Tells whether a page of plain gray or RGB is a measurement, and reads GDAL's no-data value. */
static void
find_tone (GfTiffPixels *pixels)
{
  TIFF *tiff = pixels->file->tiff;
  GfPage *page = &pixels->page;
  guint32 count;
  const char *no_data = gf_tiff_get_values (tiff, TIFFTAG_GDAL_NODATA, &count);
  g_autofree char *text = count ? g_strndup (no_data, count) : g_strdup (no_data ? no_data : "");
  const gboolean is_geotiff = no_data || gf_tiff_get_values (tiff, TAG_GEO_KEYS, &count)
                              || gf_tiff_get_values (tiff, TAG_GEO_TIE_POINTS, &count)
                              || gf_tiff_get_values (tiff, TAG_GEO_MATRIX, &count);
  const gboolean has_profile = gf_tiff_get_values (tiff, TIFFTAG_ICCPROFILE, &count)
                               || (first_page (pixels) && first_page (pixels)->profile);
  char *end;

  page->no_data = g_ascii_strtod (text, &end);
  page->has_no_data = end != text;
  page->is_slice = is_from_imagej (pixels)
                   || strstr (gf_tiff_get_description (tiff), "openmicroscopy.org/")
                   || strstr (gf_tiff_get_description (tiff), "GPU Filters volume v");
  if (is_geotiff || gf_numbers[page->number].minimum < 0 || (page->is_slice && page->channels < 3)
      || (!has_profile && gf_page_is_deep_gray (page)))
    page->tone = GF_TONE_NONE;
}

/* Returns the number of samples that are not extra. */
static int
choose_model (GfTiffPixels *pixels)
{
  TIFF *tiff = pixels->file->tiff;
  const gboolean is_small = pixels->stored == GF_NUMBER_U8 || pixels->stored == GF_NUMBER_U16;
  guint16 photometric = pixels->n_samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;

  TIFFGetField (tiff, TIFFTAG_PHOTOMETRIC, &photometric);
  pixels->converts_jpeg = photometric == PHOTOMETRIC_YCBCR
                          && pixels->compression == COMPRESSION_JPEG && !pixels->planar
                          && TIFFSetField (tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  if (pixels->converts_jpeg)
    photometric = PHOTOMETRIC_RGB;

  /* ImageJ's palette is only a way to show its numbers. */
  if (photometric == PHOTOMETRIC_PALETTE && pixels->bits >= 8 && is_from_imagej (pixels))
    photometric = PHOTOMETRIC_MINISBLACK;

  if (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_RGB
      || photometric == PHOTOMETRIC_MASK)
    pixels->model = MODEL_PLAIN;
  else if (photometric == PHOTOMETRIC_MINISWHITE)
    pixels->model = MODEL_WHITE_IS_ZERO;
  else if (photometric == PHOTOMETRIC_PALETTE && is_small
           && TIFFGetField (tiff, TIFFTAG_COLORMAP, &pixels->palette[0], &pixels->palette[1],
                            &pixels->palette[2]))
    pixels->model = MODEL_PALETTE;
  else if (photometric == PHOTOMETRIC_SEPARATED && is_small
           && gf_tiff_get_short (tiff, TIFFTAG_INKSET) == INKSET_CMYK)
    pixels->model = MODEL_CMYK;
  else
    pixels->model = MODEL_BY_LIBTIFF;
  return pixels->model == MODEL_CMYK ? 4 : photometric == PHOTOMETRIC_RGB ? 3 : 1;
}

static gboolean
leave_to_libtiff (GfTiffPixels *pixels, GError **error)
{
  char reason[1024];

  if (!TIFFRGBAImageOK (pixels->file->tiff, reason))
    return gf_refuse_data (error, _ ("This kind of TIFF cannot be read (%s)"), reason);
  if (gf_tiff_get_short (pixels->file->tiff, TIFFTAG_PHOTOMETRIC) != PHOTOMETRIC_YCBCR)
    gf_notes_add (pixels->reader->notes, GF_NOTE_LOSS, _ ("Its colors became 8-bit RGB"));
  pixels->page = (GfPage){ .channels = 3, .number = GF_NUMBER_U8 };
  return TRUE;
}

static gboolean
choose_channels (GfTiffPixels *pixels, int n_colors, GError **error)
{
  guint16 n_kinds = 0, *kinds = NULL;

  TIFFGetField (pixels->file->tiff, TIFFTAG_EXTRASAMPLES, &n_kinds, &kinds);

  const int n_extra = pixels->n_samples - n_colors;
  const gboolean is_plain = pixels->model == MODEL_PLAIN || pixels->model == MODEL_WHITE_IS_ZERO;
  GfPage *page = &pixels->page;
  int alpha = 0;

  while (alpha < n_kinds && kinds[alpha] == EXTRASAMPLE_UNSPECIFIED)
    alpha++;

  const gboolean has_alpha = alpha < MIN (n_kinds, n_extra);

  page->channels = (n_colors > 1 || pixels->model == MODEL_PALETTE ? 3 : 1) + has_alpha;
  page->n_bands = n_extra - has_alpha;
  page->is_indexed = pixels->model == MODEL_PALETTE;
  if (n_extra < 0 || (page->n_bands > 0 && !is_plain))
    return gf_refuse_data (error,
                           _ ("The picture has %d bands, which do not fit its kind of color"),
                           pixels->n_samples);
  if (!is_plain)
    return TRUE;
  page->n_bands_before_alpha = has_alpha ? alpha : 0;
  page->is_premultiplied = has_alpha && kinds[alpha] == EXTRASAMPLE_ASSOCALPHA;
  if (pixels->bits >= 8)
    find_tone (pixels);
  if (page->tone == GF_TONE_NONE)
    {
      page->white_is_zero = pixels->model == MODEL_WHITE_IS_ZERO;
      page->bits = 0;
      pixels->model = MODEL_PLAIN;
    }
  page->was_inverted = pixels->model == MODEL_WHITE_IS_ZERO;
  return TRUE;
}

static gboolean
measure_chunks (GfTiffPixels *pixels, GError **error)
{
  TIFF *tiff = pixels->file->tiff;
  const guint32 width = gf_tiff_get_long (tiff, TIFFTAG_IMAGEWIDTH);
  const guint32 height = gf_tiff_get_long (tiff, TIFFTAG_IMAGELENGTH);

  pixels->page.width = (int) MIN (width, G_MAXINT);
  pixels->page.height = (int) MIN (height, G_MAXINT);
  pixels->chunk_width = TIFFIsTiled (tiff) ? gf_tiff_get_long (tiff, TIFFTAG_TILEWIDTH) : width;
  pixels->band_height = TIFFIsTiled (tiff)
                            ? gf_tiff_get_long (tiff, TIFFTAG_TILELENGTH)
                            : MIN (gf_tiff_get_long (tiff, TIFFTAG_ROWSPERSTRIP), height);
  if (pixels->chunk_width < 1 || pixels->chunk_width > (guint64) width + LARGEST_SPARE_TILE
      || pixels->band_height < 1 || pixels->band_height > (guint64) height + LARGEST_SPARE_TILE)
    return gf_file_damaged (error, _ ("its strips or tiles do not fit the picture"));
  return TRUE;
}

static void
prepare_model (GfTiffPixels *pixels)
{
  GfNotes *notes = pixels->reader->notes;
  guint32 size = 0;
  void *profile = NULL;

  if (pixels->model == MODEL_CMYK)
    {
      TIFFGetField (pixels->file->tiff, TIFFTAG_ICCPROFILE, &size, &profile);
      pixels->inks = gf_inks_new (profile, size, gf_numbers[pixels->stored].in_memory,
                                  pixels->page.channels == 4, notes);
    }
  if (pixels->model == MODEL_WHITE_IS_ZERO && pixels->bits > 1)
    gf_notes_add (notes, GF_NOTE_DETAIL,
                  _ ("It has 0 for white, so its numbers were inverted to keep the picture"));
}

GfTiffPixels *
gf_tiff_pixels_new (GfReader *reader, GfTiffFile *file, GfPage *page, GError **error)
{
  g_autoptr (GfTiffPixels) pixels = g_new (GfTiffPixels, 1);

  *pixels = (GfTiffPixels){
    .reader = reader,
    .file = file,
    .bits = gf_tiff_get_short (file->tiff, TIFFTAG_BITSPERSAMPLE),
    .n_samples = gf_tiff_get_short (file->tiff, TIFFTAG_SAMPLESPERPIXEL),
    .compression = gf_tiff_get_short (file->tiff, TIFFTAG_COMPRESSION),
    .band_number = -1,
  };
  pixels->planar = pixels->n_samples > 1
                   && gf_tiff_get_short (file->tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  if (!TIFFIsCODECConfigured (pixels->compression))
    gf_refuse_data (error, _ ("libtiff cannot undo this file's compression (number %d)"),
                    pixels->compression);
  else if (gf_tiff_get_long (file->tiff, TIFFTAG_IMAGEDEPTH) > 1)
    gf_refuse_data (error, _ ("This kind of TIFF cannot be read (%s)"), "ImageDepth");
  else if (choose_number (pixels, error))
    {
      const int n_colors = choose_model (pixels);

      if ((pixels->model == MODEL_BY_LIBTIFF ? leave_to_libtiff (pixels, error)
                                             : choose_channels (pixels, n_colors, error))
          && measure_chunks (pixels, error))
        {
          prepare_model (pixels);
          *page = pixels->page;
          return g_steal_pointer (&pixels);
        }
    }
  return NULL;
}

void
gf_tiff_pixels_free (GfTiffPixels *pixels)
{
  g_clear_pointer (&pixels->inks, gf_inks_free);
  g_clear_pointer (&pixels->mask, gf_tiff_pixels_free);
  gf_tiff_file_close (&pixels->mask_file);
  g_free (pixels->band);
  g_free (pixels->chunk);
  g_free (pixels);
}

gboolean
gf_tiff_pixels_add_mask (GfTiffPixels *pixels, guint64 offset, GfPage *page, GError **error)
{
  GfTiffFile *file = &pixels->mask_file;
  GfPage mask;

  if (!gf_tiff_file_open (file, pixels->reader->path, "rm")
      || !TIFFSetSubDirectory (file->tiff, offset))
    return gf_file_damaged (error, file->complaint);
  if (!(pixels->mask = gf_tiff_pixels_new (pixels->reader, file, &mask, error)))
    return FALSE;
  page->has_mask = TRUE;
  return (mask.width == page->width && mask.height == page->height
          && gf_page_format (&mask).channels == 1)
         || gf_file_damaged (error, _ ("its mask does not fit the picture"));
}

gboolean
gf_tiff_pixels_keep_profile (const GfTiffPixels *pixels)
{
  return pixels->model != MODEL_CMYK
         && (pixels->model != MODEL_BY_LIBTIFF
             || gf_tiff_get_short (pixels->file->tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR);
}

static gsize
band_stride (const GfTiffPixels *pixels)
{
  return (gsize) pixels->page.width
         * (pixels->model == MODEL_BY_LIBTIFF
                ? (int) sizeof (guint32)
                : pixels->n_samples * gf_numbers[pixels->stored].size);
}

/* Whether libtiff's strips are already what a band is. */
static gboolean
is_direct (const GfTiffPixels *pixels)
{
  return !TIFFIsTiled (pixels->file->tiff) && !pixels->planar && pixels->model != MODEL_BY_LIBTIFF
         && pixels->bits == 8 * gf_numbers[pixels->stored].size;
}

guint64
gf_tiff_pixels_block_size (const GfTiffPixels *pixels)
{
  return is_direct (pixels) && pixels->compression == COMPRESSION_NONE
             ? (guint64) band_stride (pixels) * pixels->page.height
             : 0;
}

/* libtiff leaves 24-bit samples in the machine's order, and other odd sizes as a stream of bits. */
static guint32
get_packed (const guint8 *row, gsize index, int bits)
{
  const gsize first = index * bits, last = first + bits - 1;
  guint64 window = 0;

  if (bits == 24 && G_BYTE_ORDER == G_LITTLE_ENDIAN)
    return row[3 * index] | row[3 * index + 1] << 8 | (guint32) row[3 * index + 2] << 16;
  for (gsize byte = first / 8; byte <= last / 8; byte++)
    window = window << 8 | row[byte];
  return (guint32) (window >> (7 - last % 8)) & (guint32) ((G_GUINT64_CONSTANT (1) << bits) - 1);
}

/* Copies `count` samples of a chunk's row to every `step`th place. */
static void
spread (const GfTiffPixels *pixels, const guint8 *from, guint8 *to, gsize count, gsize step)
{
  const gsize size = gf_numbers[pixels->stored].size;
  const double scale = pixels->model == MODEL_PALETTE || pixels->page.tone == GF_TONE_NONE
                           ? 1
                           : gf_numbers[pixels->stored].full_scale / (exp2 (pixels->bits) - 1);

  if (pixels->bits == 8 * size && step == 1)
    memcpy (to, from, count * size);
  else if (pixels->bits == 8 * size)
    for (gsize i = 0; i < count; i++)
      memcpy (to + i * step * size, from + i * size, size);
  else
    for (gsize i = 0; i < count; i++)
      {
        const guint32 value = (guint32) llround (get_packed (from, i, pixels->bits) * scale);

        if (size == 1)
          to[i * step] = (guint8) value;
        else if (size == 2)
          ((guint16 *) to)[i * step] = (guint16) value;
        else
          ((guint32 *) to)[i * step] = value;
      }
}

static gboolean
decode_chunks (GfTiffPixels *pixels, guint32 top, guint32 n_rows)
{
  TIFF *tiff = pixels->file->tiff;
  const gsize width = pixels->page.width, size = gf_numbers[pixels->stored].size;
  const gsize n_planes = pixels->planar ? pixels->n_samples : 1;
  const gsize per_pixel = pixels->n_samples / n_planes;
  const gsize stride = (pixels->chunk_width * per_pixel * pixels->bits + 7) / 8;
  const tmsize_t wanted = (tmsize_t) (stride * n_rows);

  for (gsize plane = 0; plane < n_planes; plane++)
    for (gsize x = 0; x < width; x += pixels->chunk_width)
      {
        if (wanted
            != (TIFFIsTiled (tiff)
                    ? TIFFReadEncodedTile (tiff, TIFFComputeTile (tiff, x, top, 0, plane),
                                           pixels->chunk, wanted)
                    : TIFFReadEncodedStrip (tiff, TIFFComputeStrip (tiff, top, plane),
                                            pixels->chunk, wanted)))
          return FALSE;
        for (gsize y = 0; y < n_rows; y++)
          spread (pixels, pixels->chunk + y * stride,
                  pixels->band + y * band_stride (pixels) + (x * pixels->n_samples + plane) * size,
                  MIN (pixels->chunk_width, width - x) * per_pixel, n_planes);
      }
  return TRUE;
}

static gboolean
decode_by_libtiff (GfTiffPixels *pixels, guint32 top, guint32 n_rows)
{
  TIFFRGBAImage image;
  char reason[1024];

  if (!TIFFRGBAImageBegin (&image, pixels->file->tiff, TRUE, reason))
    return FALSE;
  image.req_orientation = image.orientation;
  image.row_offset = (int) top;

  const gboolean decoded =
      TIFFRGBAImageGet (&image, (guint32 *) pixels->band, pixels->page.width, n_rows);

  TIFFRGBAImageEnd (&image);
  return decoded;
}

/* libtiff knows nothing of the blocks that follow a directory's own. */
static gboolean
read_from_block (GfTiffPixels *pixels, int block, guint32 top, tmsize_t size)
{
  TIFF *tiff = pixels->file->tiff;
  const guint64 offset = TIFFGetStrileOffset (tiff, 0) + block * gf_tiff_pixels_block_size (pixels)
                         + top * band_stride (pixels);

  if (TIFFGetSeekProc (tiff) (TIFFClientdata (tiff), offset, SEEK_SET) != offset
      || TIFFGetReadProc (tiff) (TIFFClientdata (tiff), pixels->band, size) != size)
    return FALSE;
  if (TIFFIsByteSwapped (tiff) && pixels->bits == 16)
    TIFFSwabArrayOfShort ((guint16 *) pixels->band, size / 2);
  if (TIFFIsByteSwapped (tiff) && pixels->bits == 32)
    TIFFSwabArrayOfLong ((guint32 *) pixels->band, size / 4);
  if (TIFFIsByteSwapped (tiff) && pixels->bits == 64)
    TIFFSwabArrayOfLong8 ((guint64 *) pixels->band, size / 8);
  return TRUE;
}

static gboolean
decode_band (GfTiffPixels *pixels, int block, guint32 top, GError **error)
{
  GfTiffFile *file = pixels->file;
  const guint32 n_rows = MIN (pixels->band_height, pixels->page.height - top);
  const gsize most_rows = MIN (pixels->band_height, (guint32) pixels->page.height);
  const tmsize_t size = (tmsize_t) (n_rows * band_stride (pixels));
  const gsize pixel_size = band_stride (pixels) / pixels->page.width;

  if (!pixels->band && !(pixels->band = gf_try_alloc (most_rows * band_stride (pixels), error)))
    return FALSE;
  if (!pixels->chunk && !is_direct (pixels)
      && !(pixels->chunk = gf_try_alloc (most_rows * pixels->chunk_width * pixel_size, error)))
    return FALSE;

  file->complaint[0] = '\0';

  const gboolean decoded =
      block > 0                           ? read_from_block (pixels, block, top, size)
      : pixels->model == MODEL_BY_LIBTIFF ? decode_by_libtiff (pixels, top, n_rows)
      : !is_direct (pixels)
          ? decode_chunks (pixels, top, n_rows)
          : TIFFReadEncodedStrip (file->tiff, top / pixels->band_height, pixels->band, size)
                == size;

  if (file->complaint[0])
    return gf_file_damaged (error, file->complaint);
  return decoded || gf_file_cut_off (error);
}

static void
look_up_colors (const GfTiffPixels *pixels, const guint8 *from, guint8 *to)
{
  const GfSample sample = gf_numbers[pixels->stored].in_memory;
  const gsize channels = pixels->page.channels;

  for (gsize x = 0; x < (gsize) pixels->page.width; x++)
    for (gsize c = 0; c < channels; c++)
      {
        const gsize i = x * pixels->n_samples + (c == 3);
        const guint value = sample == GF_SAMPLE_U8 ? from[i] : ((const guint16 *) from)[i];

        if (c == 3)
          gf_sample_set (sample, to, x * channels + c, (float) value / (exp2f (pixels->bits) - 1));
        else if (sample == GF_SAMPLE_U8) /* programs scale by 256 or by 257 */
          to[x * channels + c] = pixels->palette[c][value] >> 8;
        else
          ((guint16 *) to)[x * channels + c] = pixels->palette[c][value];
      }
}

/* A picture that has 0 for white has at most 8 bits, or a profile. */
static void
invert (const GfPage *page, guint8 *row)
{
  const GfSample sample = gf_numbers[page->number].in_memory;
  const int channels = page->channels + page->n_bands;

  for (int i = 0; i < page->width * channels; i += channels)
    gf_sample_set (sample, row, i,
                   (page->is_premultiplied ? gf_number_at (row, sample, i + 1) : 1)
                       - gf_number_at (row, sample, i));
}

static void
convert_row (const GfTiffPixels *pixels, const guint8 *from, guint8 *to)
{
  const int width = pixels->page.width;

  if (pixels->model == MODEL_BY_LIBTIFF)
    for (gsize i = 0; i < (gsize) 3 * width; i++)
      to[i] = (guint8) (((const guint32 *) from)[i / 3] >> 8 * (i % 3));
  else if (pixels->model == MODEL_PALETTE)
    look_up_colors (pixels, from, to);
  else if (pixels->model == MODEL_CMYK)
    gf_inks_convert (pixels->inks, from, to, width);
  else
    {
      gf_reader_load_row (pixels->reader, &pixels->page, from, to, width);
      if (pixels->model == MODEL_WHITE_IS_ZERO)
        invert (&pixels->page, to);
    }
}

/* The rows lack their last channel so far, and are spread out in place. */
static gboolean
insert_mask (GfTiffPixels *mask, GfImage *rows, GError **error)
{
  const GfFormat format = gf_page_format (&mask->page);
  const GfSample sample = rows->format.sample;
  const int last = rows->format.channels - 1;
  const gsize size = (gsize) last * gf_sample_size (sample);
  g_autoptr (GfImage) shown = gf_image_new (&format, rows->width, rows->height, error);

  if (!shown)
    return FALSE;
  shown->y = rows->y;
  if (!gf_tiff_pixels_read (mask, 0, shown, error))
    return FALSE;
  for (int y = 0; y < rows->height; y++)
    for (int x = rows->width; x-- > 0;)
      {
        memmove (gf_image_pixel (rows, x, y), (guint8 *) gf_image_row (rows, y) + x * size, size);
        gf_sample_set (sample, gf_image_pixel (rows, x, y), last,
                       gf_sample_at (gf_image_row (shown, y), format.sample, x) > 0 ? 1 : 0);
      }
  return TRUE;
}

static gboolean
read_rows (GfTiffPixels *pixels, int block, const GfImage *rows, GError **error)
{
  for (int y = 0; y < rows->height; y++)
    {
      const guint32 in_band = (rows->y + y) % pixels->band_height, top = rows->y + y - in_band;
      const gint64 number = (gint64) block * pixels->page.height + top;

      if (!pixels->band || pixels->band_number != number)
        {
          pixels->band_number = -1;
          if (!decode_band (pixels, block, top, error))
            return FALSE;
          pixels->band_number = number;
        }
      convert_row (pixels, pixels->band + in_band * band_stride (pixels), gf_image_row (rows, y));
    }
  return TRUE;
}

static gboolean
read_share (int index, G_GNUC_UNUSED int worker, gpointer data)
{
  Shares *shares = data;
  GfTiffPixels own = *shares->pixels;
  g_auto (GfNotes) notes = { 0 };
  GfTiffFile file;
  GfImage rows = *shares->rows;
  const guint64 offset = TIFFCurrentDirOffset (own.file->tiff);
  const gboolean is_open = gf_tiff_file_open (&file, own.reader->path, "rm");

  own.reader = &(GfReader){ .notes = &notes };
  own.file = &file;
  own.band = own.chunk = NULL;
  rows.y = index * shares->share_rows;
  rows.height = MIN (shares->share_rows, rows.height - rows.y);
  rows.pixels = gf_image_row (shares->rows, rows.y);
  if (!is_open || !TIFFSetSubDirectory (file.tiff, offset)
      || (own.converts_jpeg && !TIFFSetField (file.tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
      || !read_rows (&own, shares->block, &rows, NULL) || notes.kinds)
    g_atomic_int_set (&shares->needs_one_thread, TRUE);
  gf_tiff_file_close (&file);
  g_free (own.band);
  g_free (own.chunk);
  return !g_atomic_int_get (&shares->needs_one_thread);
}

gboolean
gf_tiff_pixels_read (GfTiffPixels *pixels, int block, GfImage *rows, GError **error)
{
  const int n_bands = gf_divide_up (rows->height, (int) pixels->band_height);
  const int most =
      MIN (pixels->reader->n_threads, (int) (rows->height * rows->stride / LEAST_SHARE));
  const int share_rows = gf_divide_up (n_bands, MAX (most, 1)) * (int) pixels->band_height;
  const int n_shares = gf_divide_up (rows->height, share_rows);
  Shares shares = { pixels, block, rows, share_rows,
                    n_shares == 1 || rows->height < pixels->page.height };

  if (!shares.needs_one_thread)
    gf_parallel_for (n_shares, n_shares, read_share, &shares);
  return (!shares.needs_one_thread || read_rows (pixels, block, rows, error))
         && (!pixels->mask || insert_mask (pixels->mask, rows, error));
}
