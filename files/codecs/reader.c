/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/reader.h"

#include "files/codecs/decoder.h"
#include "files/codecs/table.h"
#include "files/disk.h"
#include "files/metadata/metadata.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

static const GfDecoder *
find_decoder (FILE *file)
{
  guint8 start[GF_SIGNATURE_SIZE] = { 0 };

  if (fread (start, 1, sizeof start, file) > 0 && fseek (file, 0, SEEK_SET) == 0)
    for (const GfCodec *const *codec = gf_codecs; *codec; codec++)
      if ((*codec)->decoder && (*codec)->decoder->recognizes (start))
        return (*codec)->decoder;
  return NULL;
}

gboolean
gf_reader_recognizes (const char *path)
{
  FILE *file = g_fopen (path, "rb" GF_NOT_INHERITED);
  const gboolean known = file && find_decoder (file);

  if (file)
    fclose (file);
  return known;
}

static void
entry_free (gpointer data)
{
  GfStoredPage *entry = data;

  g_bytes_unref (entry->page.profile);
  g_free ((char *) entry->page.name);
  g_free (entry);
}

GfReader *
gf_reader_open (const char *path, GfNotes *notes, GError **error)
{
  g_autoptr (GfReader) reader = g_new0 (GfReader, 1);

  reader->path = g_strdup (path);
  reader->notes = notes;
  reader->pages = g_ptr_array_new_with_free_func (entry_free);
  if (!(reader->file = g_fopen (path, "rb" GF_NOT_INHERITED)))
    {
      g_set_error_literal (error, G_FILE_ERROR, g_file_error_from_errno (errno),
                           g_strerror (errno));
      return NULL;
    }
  if (!(reader->decoder = find_decoder (reader->file)))
    {
      gf_refuse_data (error, _ ("This is not a JPEG, PNG, TIFF, FITS, NRRD or Radiance file"));
      return NULL;
    }
  reader->state = g_malloc0 (reader->decoder->state_size);
  if (!reader->decoder->open (reader, error))
    return NULL;
  if (reader->pages->len == 0)
    {
      gf_refuse_data (error, _ ("The file holds no picture"));
      return NULL;
    }

  const GfMetadataBlock *comment =
      reader->metadata ? gf_metadata_find_named (reader->metadata, GF_COMMENT_NAME) : NULL;

  reader->document =
      (GfDocument){ .n_pages = (int) reader->pages->len,
                    .comment = comment && *comment->text ? comment->text : reader->comment,
                    .imagej = reader->imagej,
                    .metadata = reader->metadata,
                    .slicing = reader->slicing };
  return g_steal_pointer (&reader);
}

void
gf_reader_free (GfReader *reader)
{
  if (reader->decoder && reader->decoder->close)
    reader->decoder->close (reader);
  if (reader->file)
    fclose (reader->file);
  g_clear_pointer (&reader->cached, gf_image_free);
  g_clear_pointer (&reader->metadata, gf_metadata_free);
  g_ptr_array_unref (reader->pages);
  g_free (reader->comment);
  g_free (reader->imagej);
  g_free (reader->state);
  g_free (reader->path);
  g_free (reader);
}

void
gf_reader_set_threads (GfReader *reader, int n_threads)
{
  reader->n_threads = n_threads;
}

gboolean
gf_reader_has_format (const GfReader *reader, const GfCodec *codec)
{
  return reader->decoder == codec->decoder && !reader->is_detached;
}

const GfDocument *
gf_reader_document (const GfReader *reader)
{
  return &reader->document;
}

const GfPage *
gf_reader_page (const GfReader *reader, int index)
{
  return gf_reader_added_page (reader, index);
}

static gboolean
decode_upright (const GfStoredPage *entry, GfImage *wanted, GError **error)
{
  GfReader *reader = entry->reader;
  const gboolean transposed = gf_orientation_transposes (entry->page.orientation);

  if (entry->page.orientation == 1)
    return reader->decoder->read (reader, entry->index, wanted, error);

  g_autoptr (GfImage) stored =
      gf_image_new (&wanted->format, transposed ? wanted->height : wanted->width,
                    transposed ? wanted->width : wanted->height, error);

  if (!stored || !reader->decoder->read (reader, entry->index, stored, error))
    return FALSE;
  gf_orientation_apply (entry->page.orientation, stored, wanted);
  return TRUE;
}

GfImage *
gf_reader_read (GfReader *reader, int index, GError **error)
{
  const GfSource source = gf_reader_source (reader, index);

  return gf_image_new_from_source (&source, NULL, error);
}

static gboolean
read_area (gpointer data, const GfRect *area, guint8 *pixels, gsize stride, GError **error)
{
  const GfStoredPage *entry = data;
  GfReader *reader = entry->reader;
  const gboolean reads_rows = reader->decoder->reads_any_rows && entry->page.orientation == 1;
  GfImage wanted = {
    gf_page_format (&entry->page), area->x, area->y, area->width, area->height, stride, pixels
  };

  if (!reader->cached || reader->cached_index != entry->index)
    {
      if (area->width == entry->page.width && (reads_rows || area->height == entry->page.height)
          && (reads_rows || stride == area->width * gf_format_pixel_size (&wanted.format)))
        return decode_upright (entry, &wanted, error);

      g_clear_pointer (&reader->cached, gf_image_free);
      reader->cached_index = entry->index;
      if (!(reader->cached = gf_reader_read (reader, entry->index, error)))
        return FALSE;
    }
  gf_image_read (reader->cached, area, pixels, stride);
  return TRUE;
}

GfSource
gf_reader_source (GfReader *reader, int index)
{
  GfStoredPage *entry = reader->pages->pdata[index];

  return (GfSource){ .format = gf_page_format (&entry->page),
                     .width = entry->page.width,
                     .height = entry->page.height,
                     .read = read_area,
                     .data = entry };
}
