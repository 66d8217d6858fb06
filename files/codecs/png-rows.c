/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/png-rows.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define WINDOW_SIZE (1 << MAX_WBITS)

#define LARGEST_PIXEL 8 /* bytes */

/* The whole picture, or one of Adam7's passes over it. */
typedef struct
{
  FILE *file;
  const GfImage *pixels;
  int depth;
  GfRect grid; /* the first pixel, and the numbers of columns and rows */
  int x_step, y_step, piece_rows;
  gsize row_size; /* bytes, without the filter's number */
  uLong adler;    /* of all that is stored */
} Pass;

/* What a piece has before its chunk. */
typedef struct
{
  uLong adler;
  gsize size;
} Summary;

static inline guint8
predict (int filter, gint16 left, gint16 above, gint16 corner)
{
  const gint16 across = (gint16) (above - corner), down = (gint16) (left - corner);
  const gint16 both = (gint16) (across + down);
  const gint16 to_left = MAX (across, (gint16) -across), to_above = MAX (down, (gint16) -down);
  const gint16 nearer = to_left <= to_above ? left : above;
  const gint16 paeth = MIN (to_left, to_above) <= MAX (both, (gint16) -both) ? nearer : corner;
  const gint16 predictions[] = { 0, left, above, (gint16) ((left + above) >> 1), paeth };

  return (guint8) predictions[filter];
}

/* Between the machine's byte order and PNG's. */
static void
swap_bytes (guint8 *row, gsize size)
{
  for (guint16 *sample = (guint16 *) row; (guint8 *) sample < row + size; sample++)
    *sample = GUINT16_TO_BE (*sample);
}

/* Joins the data of the IDAT chunks, and returns its size. That is 0 unless all is sound up to
 * IEND.
 */
static gsize
read_stream (FILE *file, guint8 *stream, gsize room)
{
  guint8 header[8], crc[4];
  gboolean has_ended = FALSE;

  for (gsize size = 0; fread (header, sizeof header, 1, file) == 1;)
    {
      const gsize length = png_get_uint_32 (header);

      if (length > room - size || fread (stream + size, 1, length, file) != length
          || fread (crc, sizeof crc, 1, file) != 1
          || libdeflate_crc32 (libdeflate_crc32 (0, header + 4, 4), stream + size, length)
                 != png_get_uint_32 (crc))
        break;
      if (memcmp (header + 4, "IEND", 4) == 0)
        return size;
      if (memcmp (header + 4, "IDAT", 4) == 0 && !has_ended)
        size += length;
      else if (!(has_ended = g_ascii_islower (header[4]))) /* as an ancillary chunk's is */
        break;
    }
  return 0;
}

static inline void
undo_filter (int filter, guint8 *row, const guint8 *above, gsize size, gsize pixel_size)
{
  for (gsize i = 0; i < pixel_size; i++)
    row[i] += predict (filter, 0, above[i], 0);
  for (gsize i = pixel_size; i < size; i++)
    row[i] += predict (filter, row[i - pixel_size], above[i], above[i - pixel_size]);
}

gboolean
gf_png_rows_read (FILE *file, GfImage *rows)
{
  const gsize stride = rows->stride + 1, size = stride * rows->height;
  const gsize packed = read_stream (file, rows->pixels, size - rows->height);
  g_autofree guint8 *filtered = packed ? gf_try_alloc (stride + size, NULL) : NULL;
  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor ();
  gboolean is_sound =
      filtered && inflater
      && libdeflate_zlib_decompress (inflater, rows->pixels, packed, filtered + stride, size, NULL)
             == LIBDEFLATE_SUCCESS;

  libdeflate_free_decompressor (inflater);
  if (is_sound)
    memset (filtered, 0, stride);
  for (int y = 0; is_sound && y < rows->height; y++)
    {
      guint8 *row = filtered + (y + 1) * stride + 1;

#pragma GCC unroll 5
      for (int filter = 0; filter < PNG_FILTER_VALUE_LAST; filter++)
        if (row[-1] == filter)
          undo_filter (filter, row, row - stride, rows->stride,
                       gf_format_pixel_size (&rows->format));
      memcpy (gf_image_row (rows, y), row, rows->stride);
      if (rows->format.sample == GF_SAMPLE_U16)
        swap_bytes (gf_image_row (rows, y), rows->stride);
      is_sound = row[-1] < PNG_FILTER_VALUE_LAST;
    }
  return is_sound;
}

static void
pack_row (const Pass *pass, int y, guint8 *row)
{
  const gsize size = gf_format_pixel_size (&pass->pixels->format), depth = pass->depth;
  const guint8 *from = gf_image_pixel (pass->pixels, pass->grid.x, pass->grid.y + y * pass->y_step);

  if (depth >= 8 && pass->x_step == 1)
    memcpy (row, from, pass->row_size);
  else
    {
      memset (row, 0, pass->row_size);
      for (gsize x = 0; x < (gsize) pass->grid.width; x++, from += pass->x_step * size)
        if (depth >= 8)
          memcpy (row + x * size, from, size);
        else
          row[x * depth / 8] |= (*from * ((1 << depth) - 1) + 127) / 255
                                << (8 - depth - x * depth % 8);
    }
  if (depth == 16)
    swap_bytes (row, pass->row_size);
}

/* Returns the sum of the residuals' sizes. Both rows have a pixel of zeros before them. */
static inline guint
apply_filter (int filter, const guint8 *row, const guint8 *above, gsize size, gsize pixel_size,
              guint8 *restrict residuals)
{
  guint sum = 0;

  for (gsize i = 0; i < size; i++)
    {
      residuals[i] =
          row[i] - predict (filter, row[i - pixel_size], above[i], above[i - pixel_size]);
      sum += abs ((guint8) (residuals[i] + 128) - 128);
    }
  return sum;
}

/* Takes the filter with the smallest residuals, as libpng does. */
static void
filter_row (const Pass *pass, const guint8 *row, const guint8 *above, guint8 *trial, guint8 *to)
{
  const gsize pixel_size = gf_format_pixel_size (&pass->pixels->format);
  guint least = G_MAXUINT;

#pragma GCC unroll 5
  for (int filter = 0; filter < PNG_FILTER_VALUE_LAST; filter++)
    {
      const guint sum = apply_filter (filter, row, above, pass->row_size, pixel_size, trial);

      if (sum < least && (filter == PNG_FILTER_VALUE_NONE || pass->depth >= 8))
        {
          least = sum;
          to[0] = (guint8) filter;
          memcpy (to + 1, trial, pass->row_size);
        }
    }
}

/* libdeflate is four times as fast as zlib, but always ends its stream. So zlib finds the last
 * block, which is unmarked and followed by an empty stored one, to end on a byte. Needs room for 5
 * more bytes, and returns the new size, or 0. */
static gsize
leave_open (guint8 *blocks, gsize size)
{
  guint8 unused[2 * WINDOW_SIZE];
  z_stream stream = { blocks, (uInt) size };
  gsize last = 0; /* in bits, as is `end` */
  gsize end = 0;
  int status = inflateInit2 (&stream, -MAX_WBITS);

  while (status == Z_OK && end == 0)
    {
      stream.next_out = unused;
      stream.avail_out = sizeof unused;
      status = inflate (&stream, Z_BLOCK);
      if (stream.data_type & 128) /* between blocks; 64 is for the last */
        *(stream.data_type & 64 ? &end : &last) = 8 * stream.total_in - (stream.data_type & 63);
    }
  inflateEnd (&stream);
  if (end == 0)
    return 0;
  blocks[last / 8] &= ~(1 << last % 8);
  blocks[size] = 0;
  size = (end + 3 + 7) / 8;
  png_save_uint_32 (blocks + size, 0xffff);
  return size + 4;
}

/* Around `size` bytes that begin 8 bytes into `chunk`. Returns the chunk's size. */
static gsize
frame_chunk (guint8 *chunk, gsize size)
{
  png_save_uint_32 (chunk, (png_uint_32) size);
  png_save_uint_32 (chunk + 4, 0x49444154); /* IDAT */
  png_save_uint_32 (chunk + 8 + size, libdeflate_crc32 (0, chunk + 4, size + 4));
  return size + 12;
}

static gboolean
encode_piece (int piece, G_GNUC_UNUSED int worker, GString *bytes, gpointer data)
{
  const Pass *pass = data;
  const int top = piece * pass->piece_rows;
  const int n_rows = MIN (pass->piece_rows, pass->grid.height - top);
  const gsize stride = pass->row_size + LARGEST_PIXEL, size = n_rows * (pass->row_size + 1);
  const gsize room = size + size / 4 + 64;
  g_autofree guint8 *rows = g_malloc0 (3 * stride), *filtered = g_malloc (size);
  guint8 *pair[] = { rows + LARGEST_PIXEL, rows + LARGEST_PIXEL + stride };
  guint8 *chunk = (guint8 *) g_string_set_size (bytes, sizeof (Summary) + room + 12)->str;

  if (top > 0)
    pack_row (pass, top - 1, pair[1]);
  for (int y = 0; y < n_rows; y++)
    {
      pack_row (pass, top + y, pair[y % 2]);
      filter_row (pass, pair[y % 2], pair[1 - y % 2], rows + 2 * stride,
                  filtered + y * (pass->row_size + 1));
    }
  memcpy (chunk, &(Summary){ libdeflate_adler32 (1, filtered, size), size }, sizeof (Summary));
  chunk += sizeof (Summary);

  struct libdeflate_compressor *deflater = libdeflate_alloc_compressor (GF_DEFLATE_LEVEL);
  const gsize packed =
      deflater ? leave_open (
          chunk + 8, libdeflate_deflate_compress (deflater, filtered, size, chunk + 8, room - 5))
               : 0;

  libdeflate_free_compressor (deflater);
  g_string_truncate (bytes, sizeof (Summary) + frame_chunk (chunk, packed));
  return packed > 0;
}

static gboolean
store_piece (G_GNUC_UNUSED int piece, G_GNUC_UNUSED int worker, GString *bytes, gpointer data)
{
  Pass *pass = data;
  const Summary *summary = (const Summary *) bytes->str;

  pass->adler = adler32_combine (pass->adler, summary->adler, (z_off_t) summary->size);
  return fwrite (summary + 1, bytes->len - sizeof *summary, 1, pass->file) == 1;
}

gboolean
gf_png_rows_write (const GfWriter *writer, const GfImage *pixels, int depth, gboolean is_interlaced)
{
  const int width = pixels->width, height = pixels->height;
  guint8 header[14] = { [8] = 0x78, 0x5e }, end[18] = { [8] = 3, 0 }; /* zlib's; a last block */
  Pass pass = { writer->file, pixels, depth, { 0, 0, width, height }, 1, 1, .adler = 1 };

  if (fwrite (header, frame_chunk (header, 2), 1, writer->file) != 1)
    return FALSE;
  for (int i = 0; i < (is_interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); i++)
    {
      if (is_interlaced)
        {
          pass.grid = (GfRect){ PNG_PASS_START_COL (i), PNG_PASS_START_ROW (i),
                                PNG_PASS_COLS (width, i), PNG_PASS_ROWS (height, i) };
          pass.x_step = PNG_PASS_COL_OFFSET (i);
          pass.y_step = PNG_PASS_ROW_OFFSET (i);
        }
      pass.row_size = ((gsize) pass.grid.width * pixels->format.channels * depth + 7) / 8;
      pass.piece_rows = (int) (GF_PIECE_SIZE / (pass.row_size + 1)) + 1;
      if (pass.row_size > 0
          && !gf_encode_pieces (writer, writer->encoding.n_threads,
                                gf_divide_up (pass.grid.height, pass.piece_rows), encode_piece,
                                store_piece, &pass))
        return FALSE;
    }
  png_save_uint_32 (end + 10, (png_uint_32) pass.adler);
  return fwrite (end, frame_chunk (end, 6), 1, writer->file) == 1;
}
