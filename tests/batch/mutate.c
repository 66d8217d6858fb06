/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Usage: gf-mutate FOLDER SEED ROUNDS FILE...
 *
 * Reads and rewrites each file, and then as many damaged copies as there are rounds. It is built
 * with AddressSanitizer. After a crash, FOLDER/mutant is the file that caused it. */

#include "files/codecs/jpeg-scan.h"
#include "files/codecs/reader.h"
#include "files/codecs/table.h"
#include "files/codecs/writer.h"
#include "files/color.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

/* A mutant that claims more is opened but not decoded, to keep this quick. */
#define MOST_PIXELS 1000000
#define MOST_PAGES  8

#define HEADER_SIZE 512

static void
mutate (GByteArray *bytes, GRand *rand)
{
  static const guint8 extremes[] = { 0, 1, 2, 3, 4, 8, 16, 32, '9', 0x7f, 0x80, 0xff };

  for (int i = g_rand_int_range (rand, 1, 5); i > 0 && bytes->len > 1; i--)
    {
      /* Headers lie at either end. */
      const int size = (int) bytes->len, zone = g_rand_int_range (rand, 0, 4);
      const int near = g_rand_int_range (rand, 0, zone ? MIN (size, HEADER_SIZE) : size);
      const int place = zone == 1 ? size - 1 - near : near;
      const int kind = g_rand_int_range (rand, 0, 16);

      if (kind == 0)
        g_byte_array_set_size (bytes, MAX (place, 1));
      else if (kind == 1)
        g_byte_array_remove_index (bytes, place);
      else if (kind < 8)
        bytes->data[place] ^= 1 << g_rand_int_range (rand, 0, 8);
      else
        bytes->data[place] = extremes[g_rand_int_range (rand, 0, G_N_ELEMENTS (extremes))];
    }
}

static void
assert_area_agrees (GfReader *reader, int index, const GfImage *whole, GfRect area)
{
  const GfSource source = gf_reader_source (reader, index);
  const gsize pixel_size = gf_format_pixel_size (&source.format);
  g_autoptr (GfImage) part = gf_image_new_from_source (&source, &area, NULL);

  g_assert_nonnull (part);
  for (int y = 0; y < area.height; y++)
    g_assert_cmpmem (gf_image_row (part, y), part->stride,
                     (guint8 *) gf_image_row (whole, area.y + y) + area.x * pixel_size,
                     part->stride);
}

static gboolean
copy_page (GfReader *reader, int index, GfWriter *writer, int round, GError **error)
{
  GfPage changed = *gf_reader_page (reader, index);
  const GfPage *page = &changed;
  const int x = page->width / 3, y = page->height / 3;
  GfFormat format;

  if ((gint64) page->width * page->height > MOST_PIXELS || index == MOST_PAGES)
    return FALSE;

  g_autoptr (GfImage) pixels = gf_reader_read (reader, index, error);

  if (pixels && round == 0)
    {
      assert_area_agrees (reader, index, pixels, (GfRect){ 0, y, page->width, y });
      assert_area_agrees (reader, index, pixels, (GfRect){ x, y, x, y });
    }
  changed.change = 1 << round / 3 % 3;
  return pixels && gf_page_format_with_curves (page, &format, NULL, error)
         && gf_writer_add (writer, page, pixels, error);
}

static gboolean
copy_file (const char *input, const char *output, int round, GError **error)
{
  static const char *const formats[] = { "tif", "png", "jpg" };
  const GfEncoding encoding = { .codec = gf_codec_find_output (formats[round % 3]),
                                .jpeg_quality = 90 };
  g_auto (GfNotes) notes = { NULL };
  g_autoptr (GfReader) reader = gf_reader_open (input, &notes, error);
  g_autoptr (GfWriter) writer =
      reader ? gf_writer_new (output, &encoding, gf_reader_document (reader), &notes, error) : NULL;

  for (int i = 0; writer && i < gf_reader_document (reader)->n_pages; i++)
    if (!copy_page (reader, i, writer, round, error))
      return FALSE;
  return writer && gf_writer_finish (writer, error);
}

static gboolean
walk_pieces (const GfHuffmanOp *op)
{
  for (guint i = 0; i < op->n_pieces; i++)
    gf_huffman_walk_piece (op, &op->pieces[i]);
  return TRUE;
}

/* What is let through to nvJPEG must be what libjpeg reads without complaint. */
static void
check_scan (const char *path, const GByteArray *bytes)
{
  g_autoptr (GBytes) file = g_bytes_new (bytes->data, bytes->len);
  g_autoptr (GfReader) reader =
      gf_jpeg_is_plain_and_sound (file, walk_pieces) ? gf_reader_open (path, NULL, NULL) : NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GfImage) pixels = reader ? gf_reader_read (reader, 0, &error) : NULL;

  g_assert_no_error (error);
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, >, 4);

  g_autofree char *mutant = g_build_filename (argv[1], "mutant", NULL);
  g_autofree char *output = g_build_filename (argv[1], "copy", NULL);
  const int n_rounds = (int) strtol (argv[3], NULL, 10);
  int n_read = 0, n_refused = 0;

  for (char **path = argv + 4; *path; path++)
    {
      g_autofree char *name = g_path_get_basename (*path);
      g_autoptr (GRand) rand =
          g_rand_new_with_seed (strtoul (argv[2], NULL, 10) + g_str_hash (name));
      g_autoptr (GError) error = NULL;
      g_autofree char *original = NULL;
      gsize size = 0;

      g_printerr ("%s\n", name);
      if (copy_file (*path, output, 0, &error))
        g_file_get_contents (*path, &original, &size, &error);
      g_assert_no_error (error);
      for (int round = 1; round <= n_rounds; round++)
        {
          g_autoptr (GByteArray) bytes = g_byte_array_new_take (g_memdup2 (original, size), size);

          mutate (bytes, rand);
          g_remove (mutant); /* GLib 2.74 would leave the end of a longer one in place */
          g_assert_true (g_file_set_contents_full (mutant, (char *) bytes->data, bytes->len,
                                                   G_FILE_SET_CONTENTS_NONE, 0600, NULL));
          check_scan (mutant, bytes);
          ++*(copy_file (mutant, output, round, NULL) ? &n_read : &n_refused);
        }
    }
  g_print ("%d %d\n", n_read, n_refused);
  return EXIT_SUCCESS;
}
