/* SPDX-License-Identifier: GPL-3.0-or-later */

/* NRRD's numbers, which follow each other raw or in one gzip stream. */

#include "files/codecs/nrrd-header.h"
#include "files/samples.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>
#include <tiffio.h>
#include <zlib.h>

#define BUFFER_SIZE (1 << 16)

/* zlib's window, with the flag for a gzip wrapper. */
#define GZIP_WINDOW (MAX_WBITS + 16)

typedef struct
{
  GfNrrdLayout layout;
  gint64 start; /* of the data, in its file */
  z_stream stream;
  gint64 position;   /* in the inflated data */
  gboolean is_whole; /* it is at the end of a gzip member, whose checksum held */
  GfPage first;      /* that was written */
  guint8 buffer[BUFFER_SIZE];
} State;

static gboolean
recognize (const guint8 *start)
{
  return memcmp (start, "NRRD000", 7) == 0;
}

/* Inflates up to `end`, or as far as the stream is sound, into `to` unless that is NULL. */
static gboolean
inflate_to (GfReader *reader, gint64 end, guint8 *to)
{
  State *state = reader->state;
  z_stream *stream = &state->stream;
  guint8 skipped[BUFFER_SIZE];

  for (const gint64 first = state->position; state->position < end;)
    {
      const uInt room = (uInt) MIN (end - state->position, BUFFER_SIZE);

      if (stream->avail_in == 0)
        stream->avail_in =
            (uInt) fread (stream->next_in = state->buffer, 1, BUFFER_SIZE, reader->file);
      stream->next_out = to ? to + (state->position - first) : skipped;
      stream->avail_out = room;

      const int status = inflate (stream, Z_NO_FLUSH);

      state->position += room - stream->avail_out;
      state->is_whole = status == Z_STREAM_END || (state->is_whole && stream->avail_out == room);
      if (status == Z_STREAM_END ? inflateReset (stream) != Z_OK : status != Z_OK)
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_bytes (GfReader *reader, gint64 offset, guint8 *to, gsize size)
{
  State *state = reader->state;

  offset += state->layout.byte_skip;
  if (!state->layout.is_gzipped)
    return fseeko (reader->file, state->start + offset, SEEK_SET) == 0
           && fread (to, size, 1, reader->file) == 1;
  if (offset < state->position)
    {
      state->position = state->stream.avail_in = 0;
      if (inflateReset (&state->stream) != Z_OK
          || fseeko (reader->file, state->start, SEEK_SET) != 0)
        return FALSE;
    }
  return inflate_to (reader, offset, NULL)
         && (inflate_to (reader, offset + (gint64) size, to)
             || state->position == offset + (gint64) size);
}

static gsize
row_size (const GfPage *page)
{
  return (gsize) page->width * page->channels * gf_numbers[page->number].size;
}

/* Whether the rows are the file's very bytes. */
static gboolean
is_as_stored (const GfPage *page, const GfImage *rows)
{
  return page->number == gf_number_of_sample (rows->format.sample)
         && rows->stride == row_size (page);
}

static gboolean
open_data (GfReader *reader, const char *path, GError **error)
{
  FILE *data =
      g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_fopen (path, "rb" GF_NOT_INHERITED) : NULL;
  g_autofree char *name = g_filename_display_name (path);

  if (!data)
    return gf_refuse_data (error, _ ("Its data file “%s” is missing or cannot be read"), name);
  fclose (reader->file);
  reader->file = data;
  reader->is_detached = TRUE;
  return TRUE;
}

/* Only a whole gzip stream has a checksum, so that is read once before any work. */
static gboolean
open_file (GfReader *reader, GError **error)
{
  State *state = reader->state;
  GfNrrdLayout *layout = &state->layout;

  if (!gf_nrrd_header_read (reader, layout, error)
      || (layout->path && !open_data (reader, layout->path, error)))
    return FALSE;
  for (int c = 0; layout->line_skip > 0 && c != EOF; layout->line_skip -= c == '\n')
    c = getc (reader->file);
  state->start = ftello (reader->file);
  if (!layout->is_gzipped)
    fseeko (reader->file, 0, SEEK_END);
  else if (inflateInit2 (&state->stream, GZIP_WINDOW) != Z_OK
           || inflate_to (reader, G_MAXINT64, NULL) || !state->is_whole)
    return state->stream.msg ? gf_file_damaged (error, state->stream.msg) : gf_file_cut_off (error);

  const GfPage *page = gf_reader_added_page (reader, 0);
  const gint64 spare = (layout->is_gzipped ? state->position : ftello (reader->file) - state->start)
                       - (gint64) row_size (page) * page->height * reader->pages->len;

  if (layout->byte_skip < 0)
    layout->byte_skip = MAX (spare, 0);
  if (spare < layout->byte_skip)
    return gf_file_cut_off (error);

  /* A line's end may follow. More suggests a wrong size or type, and so garbage. */
  return spare - layout->byte_skip <= 2
         || gf_file_damaged (error, _ ("it has more data than its sizes and type need"));
}

static gboolean
read_rows (GfReader *reader, int index, GfImage *rows, GError **error)
{
  const State *state = reader->state;
  const GfPage *page = gf_reader_added_page (reader, index);
  const gsize size = row_size (page) * rows->height;
  const int width = state->layout.is_swapped ? gf_numbers[page->number].size : 1;
  g_autofree guint8 *spare = is_as_stored (page, rows) ? NULL : gf_try_alloc (size, error);
  gpointer stored = is_as_stored (page, rows) ? rows->pixels : spare;

  if (!stored)
    return FALSE;
  if (!read_bytes (reader, ((gint64) index * page->height + rows->y) * (gint64) row_size (page),
                   stored, size))
    return gf_file_cut_off (error);
  if (width == 2)
    TIFFSwabArrayOfShort (stored, (tmsize_t) size / 2);
  else if (width == 4)
    TIFFSwabArrayOfLong (stored, (tmsize_t) size / 4);
  else if (width == 8)
    TIFFSwabArrayOfLong8 (stored, (tmsize_t) size / 8);
  for (int y = 0; spare && y < rows->height; y++)
    gf_reader_load_row (reader, page, spare + y * row_size (page), gf_image_row (rows, y),
                        page->width);
  return TRUE;
}

static void
close_file (GfReader *reader)
{
  State *state = reader->state;

  inflateEnd (&state->stream);
  g_free (state->layout.path);
}

static gboolean
write_bytes (GfWriter *writer, guint8 *bytes, gsize size, gboolean is_last)
{
  State *state = writer->state;
  z_stream *stream = &state->stream;

  if (!state->layout.is_gzipped)
    return fwrite (bytes, size, 1, writer->file) == 1;
  stream->next_in = bytes;
  stream->avail_in = (uInt) size;
  do
    {
      stream->next_out = state->buffer;
      stream->avail_out = BUFFER_SIZE;
      deflate (stream, is_last ? Z_FINISH : Z_NO_FLUSH);
      fwrite (state->buffer, 1, BUFFER_SIZE - stream->avail_out, writer->file);
    }
  while (stream->avail_out == 0);
  return !ferror (writer->file);
}

/* Measurements are too noisy to gain from a slower level. */
static gboolean
write_header (GfWriter *writer, const GfPage *page)
{
  State *state = writer->state;
  g_autofree char *header = gf_nrrd_header_format (writer, page, &state->layout.is_gzipped);

  return fputs (header, writer->file) >= 0
         && (!state->layout.is_gzipped
             || deflateInit2 (&state->stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW, MAX_MEM_LEVEL,
                              Z_DEFAULT_STRATEGY)
                    == Z_OK);
}

static gboolean
write_page (GfWriter *writer, const GfPage *page, const GfImage *pixels, GError **error)
{
  State *state = writer->state;
  const int step = is_as_stored (page, pixels) ? (int) (G_MAXINT / row_size (page)) : 1;
  gboolean fits = TRUE, written = writer->n_written > 0 || write_header (writer, page);

  if (writer->n_written == 0)
    state->first = *page;
  if (page->width != state->first.width || page->height != state->first.height
      || page->channels != state->first.channels || page->number != state->first.number)
    return gf_refuse (error,
                      _ ("The pages differ in size or type, which NRRD cannot hold. Write TIFF"));

  guint8 *row = g_malloc (row_size (page));

  for (int y = 0, count; written && y < page->height; y += count)
    {
      count = MIN (step, page->height - y);
      if (step == 1)
        fits &=
            gf_row_store (page, pixels->format.sample, gf_image_row (pixels, y), row, page->width);
      written = write_bytes (
          writer, step == 1 ? row : gf_image_row (pixels, y), count * row_size (page),
          y + count == page->height && writer->n_written + 1 == writer->document.n_pages);
    }
  g_free (row);
  if (!fits && gf_numbers[page->number].minimum < 0)
    gf_notes_add (writer->notes, GF_NOTE_DETAIL,
                  _ ("Values beyond the range of its integers were clipped"));
  return written || gf_file_write_failed (error, "");
}

static void
clear (GfWriter *writer)
{
  deflateEnd (&((State *) writer->state)->stream);
}

static const GfDecoder decoder = { recognize,  open_file,      read_rows,
                                   close_file, sizeof (State), .reads_any_rows = TRUE };

const GfCodec gf_nrrd_codec = {
  .name = "nrrd",
  .extensions = { "nrrd" },
  .is_output = TRUE,
  .numbers = GF_NUMBERS_ALL,
  .holds = GF_HOLDS_PAGES,
  .container = GF_CONTAINER_NRRD,
  .decoder = &decoder,
  .encoder = &(const GfEncoder){ write_page, clear, sizeof (State), .takes_any_sample = TRUE },
};

const GfCodec gf_nhdr_codec = {
  .name = "nrrd",
  .extensions = { "nhdr" },
  .container = GF_CONTAINER_NRRD,
  .decoder = &decoder,
};
