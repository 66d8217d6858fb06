/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/tiff-output.h"

#include <errno.h>
#include <string.h>

/* Bytes. Some file systems fill a gap with zeros, so directories wait until the pixels are there.
 */
#define MOST_PENDING (16 << 20)

static int
word_size (const GfTiffOutput *output)
{
  return output->is_bigtiff ? 8 : 4;
}

static gboolean
write_at (const GfTiffOutput *output, guint64 offset, const void *bytes, gsize size)
{
  if (!output->is_bigtiff && offset + size > G_MAXUINT32)
    {
      errno = EFBIG;
      return FALSE;
    }
  return fseeko (output->stream, (gint64) offset, SEEK_SET) == 0
         && (size == 0 || fwrite (bytes, size, 1, output->stream) == 1);
}

static gboolean
flush_pending (GfTiffOutput *output)
{
  const gboolean written =
      write_at (output, output->end, output->pending->data, output->pending->len);

  output->end += output->pending->len;
  g_byte_array_set_size (output->pending, 0);
  return written;
}

static gboolean
set_link (GfTiffOutput *output, guint64 link, guint64 target)
{
  guint8 bytes[8];

  gf_number_put (link >= output->end ? output->pending->data + (link - output->end) : bytes,
                 word_size (output), output->is_big_endian, target);
  return link >= output->end || write_at (output, link, bytes, word_size (output));
}

static tmsize_t
take_from_libtiff (thandle_t data, void *bytes, tmsize_t size)
{
  GfTiffOutput *output = data;
  GByteArray *scratch = output->scratch;

  if (output->strips)
    {
      *output->strips += size;
      return write_at (output, *output->strips - size, bytes, size) ? size : -1;
    }
  g_byte_array_set_size (scratch, MAX (scratch->len, output->scratch_position + size));
  memcpy (scratch->data + output->scratch_position, bytes, size);
  output->scratch_position += size;
  return size;
}

/* libtiff only appends strips. */
static toff_t
seek_for_libtiff (thandle_t data, toff_t offset, int whence)
{
  GfTiffOutput *output = data;

  if (output->strips)
    return *output->strips;
  return output->scratch_position = offset
                                    + (whence == SEEK_END   ? output->scratch->len
                                       : whence == SEEK_CUR ? output->scratch_position
                                                            : 0);
}

void
gf_tiff_output_init (GfTiffOutput *output, FILE *stream, gboolean is_big_endian,
                     gboolean is_bigtiff)
{
  *output = (GfTiffOutput){ .stream = stream,
                            .is_big_endian = is_big_endian,
                            .is_bigtiff = is_bigtiff,
                            .end = is_bigtiff ? 16 : 8,
                            .pending = g_byte_array_new (),
                            .scratch = g_byte_array_new () };
}

void
gf_tiff_output_reserve (GfTiffOutput *output, guint64 size)
{
  output->block = output->end;
  output->block_end = output->end += size;
}

gboolean
gf_tiff_output_pin (GfTiffOutput *output, guint64 offset, const GString *bytes)
{
  gf_tiff_output_reserve (output, offset - output->end);
  output->end += bytes->len + -(offset + bytes->len) % 8;
  return write_at (output, offset, bytes->str, bytes->len);
}

gboolean
gf_tiff_output_begin_page (GfTiffOutput *output)
{
  const char mode[] = { 'w', output->is_big_endian ? 'b' : 'l', output->is_bigtiff ? '8' : '4',
                        '\0' };

  g_byte_array_set_size (output->scratch, 0);
  output->scratch_position = 0;
  return gf_tiff_file_open_sink (&output->file, mode, take_from_libtiff, seek_for_libtiff, output)
         && (output->first || !output->stream
             || write_at (output, 0, output->scratch->data, output->scratch->len));
}

gboolean
gf_tiff_output_begin_strips (GfTiffOutput *output, guint64 size)
{
  const gboolean fits = size > 0 && size <= output->block_end - output->block;

  output->strips = fits ? &output->block : &output->end;
  return (fits && output->pending->len < MOST_PENDING) || flush_pending (output);
}

GfDirectory *
gf_tiff_output_end_page (GfTiffOutput *output)
{
  output->strips = NULL;

  const gboolean written = TIFFWriteDirectory (output->file.tiff);
  GfTagSource source = { output->scratch->data, .size = output->scratch->len,
                         .is_big_endian = output->is_big_endian, .is_bigtiff = output->is_bigtiff };
  const guint64 offset =
      gf_number_get (source.data + word_size (output), word_size (output), output->is_big_endian);
  GfDirectory *tags = written ? gf_directory_read (&source, offset) : NULL;

  gf_tiff_file_close (&output->file);
  return tags;
}

/* Returns its offset. */
static guint64
append (GfTiffOutput *output, GfDirectory *tags, guint64 *link)
{
  output->end += output->end % 2;

  const guint64 offset = output->end + output->pending->len;

  *link = gf_directory_append (tags, output->pending, output->end, output->is_bigtiff);
  return offset;
}

gboolean
gf_tiff_output_add_directory (GfTiffOutput *output, GfDirectory *tags)
{
  if (!tags)
    return FALSE;
  if (!output->first)
    return (output->first = tags) != NULL;

  const guint64 link = output->link, offset = append (output, tags, &output->link);

  gf_directory_free (tags);
  if (!link)
    output->second = offset;
  return !link || set_link (output, link, offset);
}

gboolean
gf_tiff_output_finish (GfTiffOutput *output, const GString *trailer)
{
  guint64 link;
  const guint64 offset = append (output, output->first, &link);

  return set_link (output, link, output->second) && set_link (output, word_size (output), offset)
         && flush_pending (output)
         && (!trailer || write_at (output, output->end, trailer->str, trailer->len));
}

void
gf_tiff_output_clear (GfTiffOutput *output)
{
  if (!output->pending)
    return;
  output->strips = NULL;
  gf_tiff_file_close (&output->file);
  g_clear_pointer (&output->first, gf_directory_free);
  g_clear_pointer (&output->pending, g_byte_array_unref);
  g_byte_array_unref (output->scratch);
}
