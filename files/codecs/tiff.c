/* SPDX-License-Identifier: GPL-3.0-or-later */

/* TIFF's declaration and decoder: which directories are pages, and what their tags say. */

#include "files/codecs/tiff-description.h"
#include "files/codecs/tiff-pixels.h"
#include "files/color.h"
#include "files/metadata/containers.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

/* MetaMorph's, with a value for each page of a stack that has one directory. */
#define TAG_STK_PLANES 33629

typedef struct
{
  guint64 offset;
  guint64 n_pixels;
  gboolean is_reduced;
  guint64 mask; /* the offset of its mask's directory, or 0 */
  int block;    /* above 0 in a stack that has one directory */
} Directory;

typedef struct
{
  GfTiffFile file;
  GArray *directories;  /* once the file is open, one for each page */
  GfTiffPixels *pixels; /* of the current directory, or NULL */
} Decoder;

static gboolean
recognize (const guint8 *start)
{
  return memcmp (start, "II*", 4) == 0 || memcmp (start, "MM\0*", 4) == 0
         || memcmp (start, "II+", 4) == 0 || memcmp (start, "MM\0+", 4) == 0;
}

static gboolean
report (const Decoder *decoder, GError **error)
{
  return decoder->file.complaint[0] ? gf_file_damaged (error, decoder->file.complaint)
                                    : gf_file_damaged (error, _ ("a directory cannot be read"));
}

/* Older versions of GIMP, and cameras, write a thumbnail that only its old JPEG gives away. */
static gboolean
is_reduced (TIFF *tiff)
{
  return gf_tiff_get_long (tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE
         || gf_tiff_get_short (tiff, TIFFTAG_COMPRESSION) == COMPRESSION_OJPEG;
}

/* Some programs mark every page as reduced, so a thumbnail must also be smaller than a page.
 * Returns whether any was large enough to be a pyramid's level. */
static gboolean
drop_thumbnails (GArray *directories)
{
  Directory *all = (Directory *) directories->data;
  guint64 largest = 0;
  gboolean any_full = FALSE, any_level = FALSE;
  guint n_kept = 0;

  for (guint i = 0; i < directories->len; i++)
    {
      largest = MAX (largest, all[i].n_pixels);
      any_full |= !all[i].is_reduced;
    }
  for (guint i = 0; i < directories->len; i++)
    if (!all[i].is_reduced || (!any_full && all[i].n_pixels == largest))
      all[n_kept++] = all[i];
    else
      any_level |= all[i].n_pixels >= largest / GF_PYRAMID_STEP / GF_PYRAMID_STEP;
  g_array_set_size (directories, n_kept);
  return any_level;
}

/* A mask is no page. It belongs to the last one of its size. */
static gboolean
attach_mask (GArray *directories, const Directory *mask)
{
  for (guint i = directories->len; i-- > 0;)
    if (g_array_index (directories, Directory, i).n_pixels == mask->n_pixels)
      {
        g_array_index (directories, Directory, i).mask = mask->offset;
        return TRUE;
      }
  return FALSE;
}

static gboolean
list_directories (Decoder *decoder, GError **error)
{
  TIFF *tiff = decoder->file.tiff;

  for (;;)
    {
      const Directory directory = { .offset = TIFFCurrentDirOffset (tiff),
                                    .n_pixels =
                                        (guint64) gf_tiff_get_long (tiff, TIFFTAG_IMAGEWIDTH)
                                        * gf_tiff_get_long (tiff, TIFFTAG_IMAGELENGTH),
                                    .is_reduced = is_reduced (tiff) };

      if (!(gf_tiff_get_long (tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_MASK)
          || !attach_mask (decoder->directories, &directory))
        g_array_append_val (decoder->directories, directory);
      if (TIFFLastDirectory (tiff))
        return TRUE;
      decoder->file.complaint[0] = '\0';
      if (!TIFFReadDirectory (tiff))
        return report (decoder, error);
    }
}

static gboolean
enter (GfReader *reader, int index, GfPage *page, GError **error)
{
  Decoder *decoder = reader->state;

  g_clear_pointer (&decoder->pixels, gf_tiff_pixels_free);
  decoder->file.complaint[0] = '\0';
  if (!TIFFSetSubDirectory (decoder->file.tiff,
                            g_array_index (decoder->directories, Directory, index).offset))
    return report (decoder, error);
  decoder->pixels = gf_tiff_pixels_new (reader, &decoder->file, page, error);

  const guint64 mask = g_array_index (decoder->directories, Directory, index).mask;

  if (decoder->pixels && mask && !gf_tiff_pixels_add_mask (decoder->pixels, mask, page, error))
    g_clear_pointer (&decoder->pixels, gf_tiff_pixels_free);
  return decoder->pixels != NULL;
}

static double
invert_resolution (float resolution)
{
  return resolution > 0 && isfinite (resolution) ? 1.0 / resolution : 0;
}

static GfSpacing
read_spacing (TIFF *tiff, const GfSpacing *from_imagej)
{
  GfSpacing spacing = *from_imagej;
  float x = 0, y = 0;
  const guint16 unit = gf_tiff_get_short (tiff, TIFFTAG_RESOLUTIONUNIT);

  TIFFGetField (tiff, TIFFTAG_XRESOLUTION, &x);
  TIFFGetField (tiff, TIFFTAG_YRESOLUTION, &y);
  spacing.x = invert_resolution (x);
  spacing.y = invert_resolution (y > 0 ? y : x);
  if (!spacing.unit[0] && spacing.x > 0 && unit != RESUNIT_NONE)
    g_strlcpy (spacing.unit, unit == RESUNIT_CENTIMETER ? "cm" : "inch", sizeof spacing.unit);
  return spacing;
}

/* Takes what the first page says about the whole file. */
static gboolean
read_document (GfReader *reader, GfTiffDescription *description, GError **error)
{
  const Decoder *decoder = reader->state;
  TIFF *tiff = decoder->file.tiff;
  const char *text = gf_tiff_get_description (tiff);
  guint16 n_children = 0;
  guint64 *children;
  guint32 n_planes;

  TIFFGetField (tiff, TIFFTAG_SUBIFD, &n_children, &children);
  if (n_children > 0 && is_reduced (tiff))
    return gf_refuse_data (error, _ ("Only a preview can be read: this looks like a camera's raw "
                                     "file. Develop it first"));
  *description = gf_tiff_description_parse (text);
  if (gf_tiff_get_values (tiff, TAG_STK_PLANES, &n_planes))
    description->n_images = MAX (description->n_images, n_planes);
  reader->comment = description->comment;
  reader->imagej = description->imagej;
  reader->slicing = gf_tiff_description_find_slices (text);
  reader->metadata->has_plain_description = !gf_tiff_description_is_layout (text);
  return TRUE;
}

/* ImageJ writes one directory for a stack past 4 GB, and the other pages follow the first. */
static gboolean
add_blocks (GfReader *reader, const GfTiffDescription *description, const GfPage *page,
            GError **error)
{
  Decoder *decoder = reader->state;
  TIFF *tiff = decoder->file.tiff;
  const double size = (double) gf_tiff_pixels_block_size (decoder->pixels);
  const double count =
      MAX (description->n_images,
           description->n_samples / page->width / page->height / (page->channels + page->n_bands));
  Directory directory = g_array_index (decoder->directories, Directory, 0);

  if (!(count > decoder->directories->len))
    return TRUE;
  if (decoder->directories->len > 1 || size == 0
      || (double) TIFFGetStrileOffset (tiff, 0) + count * size
             > (double) TIFFGetSizeProc (tiff) (TIFFClientdata (tiff)))
    return gf_file_damaged (error, _ ("it has fewer pages than it claims"));
  for (directory.block = 1; directory.block < (int) MIN (count, G_MAXINT); directory.block++)
    {
      if (!gf_reader_add_page (reader, page, page->width, page->height, page->orientation, error))
        return FALSE;
      g_array_append_val (decoder->directories, directory);
    }
  return TRUE;
}

static gboolean
add_page (GfReader *reader, int index, GfTiffDescription *description, GError **error)
{
  const Decoder *decoder = reader->state;
  TIFF *tiff = decoder->file.tiff;
  guint32 size = 0;
  void *data = NULL;
  GfPage page = { 0 };

  if (!enter (reader, index, &page, error)
      || (index == 0 && !read_document (reader, description, error)))
    return FALSE;
  if (gf_tiff_pixels_keep_profile (decoder->pixels))
    TIFFGetField (tiff, TIFFTAG_ICCPROFILE, &size, &data);

  g_autoptr (GBytes) profile = gf_profile_new_checked (data, size, page.channels, reader->notes);
  const GfPage *before = index > 0 ? gf_reader_added_page (reader, index - 1) : NULL;

  /* A stack often has its profile only on the first page. */
  page.profile =
      before && !data && (before->channels < 3) == (page.channels < 3) ? before->profile : profile;
  page.directory = TIFFCurrentDirOffset (tiff);
  page.spacing = read_spacing (tiff, &description->spacing);
  TIFFGetField (tiff, TIFFTAG_PAGENAME, &page.name);
  page.orientation = gf_tiff_get_short (tiff, TIFFTAG_ORIENTATION);
  return gf_reader_add_page (reader, &page, page.width, page.height, page.orientation, error)
         && (index > 0 || add_blocks (reader, description, &page, error));
}

static gboolean
open_file (GfReader *reader, GError **error)
{
  Decoder *decoder = reader->state;
  GfTiffDescription description = { NULL };

  decoder->directories = g_array_new (FALSE, FALSE, sizeof (Directory));
  /* Not mapped: a file that shrinks, or a network that fails, would end the process. */
  if (!gf_tiff_file_open (&decoder->file, reader->path, "rm"))
    return report (decoder, error);
  if (!list_directories (decoder, error))
    return FALSE;

  const guint n_directories = TIFFCurrentDirectory (decoder->file.tiff) + 1; /* with masks */

  reader->metadata = gf_metadata_new (GF_CONTAINER_TIFF, reader->notes);
  reader->metadata->has_pyramid = drop_thumbnails (decoder->directories);
  for (int i = 0, count = (int) decoder->directories->len; i < count; i++)
    if (!add_page (reader, i, &description, error))
      return FALSE;
  return gf_tiff_tags_survey (reader->metadata, reader->file, n_directories,
                              reader->pages->len <= n_directories, error);
}

static gboolean
read_rows (GfReader *reader, int index, GfImage *rows, GError **error)
{
  Decoder *decoder = reader->state;
  const Directory *directory = &g_array_index (decoder->directories, Directory, index);
  GfPage page = { 0 };

  if (!decoder->pixels || TIFFCurrentDirOffset (decoder->file.tiff) != directory->offset)
    {
      if (!enter (reader, index, &page, error))
        return FALSE;
      if (page.width != rows->width || page.height < rows->y + rows->height
          || gf_page_format (&page).channels != rows->format.channels
          || gf_page_format (&page).sample != rows->format.sample
          || page.number != gf_reader_added_page (reader, index)->number)
        {
          g_clear_pointer (&decoder->pixels, gf_tiff_pixels_free);
          return gf_file_damaged (error, _ ("it changed while it was read"));
        }
    }
  return gf_tiff_pixels_read (decoder->pixels, directory->block, rows, error);
}

static void
close_file (GfReader *reader)
{
  Decoder *decoder = reader->state;

  g_clear_pointer (&decoder->pixels, gf_tiff_pixels_free);
  gf_tiff_file_close (&decoder->file);
  g_array_unref (decoder->directories);
}

static const GfDecoder tiff_decoder = {
  .recognizes = recognize,
  .open = open_file,
  .read = read_rows,
  .close = close_file,
  .state_size = sizeof (Decoder),
  .reads_any_rows = TRUE,
};

extern const struct GfEncoder gf_tiff_encoder; /* tiff-writer.c */

const GfCodec gf_tiff_codec = {
  .name = "tiff",
  .extensions = { "tif", "tiff" },
  .is_output = TRUE,
  .numbers = GF_NUMBERS_ALL,
  .holds = GF_HOLDS_ALPHA | GF_HOLDS_PAGES | GF_HOLDS_BANDS,
  .container = GF_CONTAINER_TIFF,
  .decoder = &tiff_decoder,
  .encoder = &gf_tiff_encoder,
};
