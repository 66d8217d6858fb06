/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/jpeg-scan.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "engine/core/memory.h"

/* Bytes, whose bits can be counted in 32. */
#define LARGEST_FILE ((gsize) 1 << 28)

/* The bits that may fill an interval's last byte. */
#define MOST_FILLING 7

static void
tabulate (const JHUFF_TBL *table, gboolean is_dc, GfHuffmanCode *codes)
{
  int at = 0;

  for (int length = 1, count = 0; length <= GF_HUFFMAN_LONGEST; length++)
    for (int i = 0; i < table->bits[length]; i++)
      {
        const int symbol = table->huffval[count++], size = symbol & 15, run = symbol >> 4;
        const int passed = is_dc               ? (symbol < 12 ? 1 : GF_HUFFMAN_INVALID)
                           : size || run == 15 ? run + 1
                           : run               ? GF_HUFFMAN_INVALID
                                               : GF_HUFFMAN_END_OF_BLOCK;
        const int end = MIN (at + (1 << (GF_HUFFMAN_LONGEST - length)), 1 << GF_HUFFMAN_LONGEST);

        while (at < end)
          codes[at++] = (GfHuffmanCode){ length + size, passed };
      }
  while (at < 1 << GF_HUFFMAN_LONGEST)
    codes[at++] = (GfHuffmanCode){ 1, GF_HUFFMAN_INVALID };
}

/* Copies the bytes up to the next marker, less the zeros that follow 0xff. Returns that marker. */
static int
unstuff (const guint8 **from, const guint8 *end, guint8 **to)
{
  for (const guint8 *at; (at = memchr (*from, 0xff, end - *from)) && at + 1 < end;)
    {
      const gsize count = at - *from + (at[1] == 0);

      memcpy (*to, *from, count);
      *to += count;
      *from = at + 2;
      if (at[1] != 0)
        return at[1];
    }
  return 0;
}

/* Cuts each restart interval into pieces. The last stops short of what may be filling. */
static gboolean
cut_pieces (const struct jpeg_decompress_struct *jpeg, guint n_intervals, guint8 *bytes,
            guint32 *n_bytes, GArray *pieces)
{
  const guint8 *from = jpeg->src->next_input_byte, *end = from + jpeg->src->bytes_in_buffer;
  guint8 *to = bytes;

  for (guint i = 0; i < n_intervals; i++)
    {
      const int marker = i + 1 < n_intervals ? JPEG_RST0 + (int) (i % 8) : JPEG_EOI;
      const guint32 first = 8 * (guint32) (to - bytes);

      if (unstuff (&from, end, &to) != marker || to == bytes + first / 8)
        return FALSE;
      for (guint32 bit = first, last = 8 * (guint32) (to - bytes) - MOST_FILLING; bit < last;
           bit += GF_HUFFMAN_PIECE)
        g_array_append_vals (
            pieces, &(GfHuffmanPiece){ bit, MIN (bit + GF_HUFFMAN_PIECE, last), bit == first }, 1);
    }
  memset (to, 0, GF_HUFFMAN_PADDING);
  *n_bytes = (guint32) (to - bytes) + GF_HUFFMAN_PADDING;
  return TRUE;
}

/* Joins the pieces from `*index` to the interval's end. One whose start was guessed wrongly is
 * walked again. */
static gboolean
check_interval (const GfHuffmanOp *op, guint32 *index, guint n_mcus)
{
  GfHuffmanWalk walk = op->pieces[*index].first;

  do
    {
      const GfHuffmanPiece *piece = &op->pieces[(*index)++];
      const guint32 n_before = walk.n_mcus;

      if (walk.bit == piece->first.bit && walk.block == piece->first.block
          && walk.count == piece->first.count)
        {
          walk = piece->last;
          walk.n_mcus += n_before;
        }
      while (walk.bit < piece->to)
        gf_huffman_step (op, &walk);
    }
  while (!walk.is_damaged && *index < op->n_pieces && !op->pieces[*index].starts_interval);

  const guint32 end = op->pieces[*index - 1].to + MOST_FILLING;

  while (walk.bit < end && walk.n_mcus < n_mcus)
    gf_huffman_step (op, &walk);
  return !walk.is_damaged && walk.bit <= end && walk.n_mcus == n_mcus && walk.block == 0
         && walk.count == 0;
}

static gboolean
check_scan (const struct jpeg_decompress_struct *jpeg, guint8 *bytes, GfHuffmanWalker walker)
{
  const int across = jpeg->max_h_samp_factor, down = jpeg->max_v_samp_factor;
  const guint n_mcus = ((jpeg->image_width - 1) / DCTSIZE / across + 1)
                       * ((jpeg->image_height - 1) / DCTSIZE / down + 1);
  const guint interval = jpeg->restart_interval ? jpeg->restart_interval : n_mcus;
  g_autofree GfHuffmanTables *tables = g_new (GfHuffmanTables, 1);
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (GfHuffmanPiece));
  GfHuffmanOp op = { tables, bytes, .n_luma = across * down };

  for (int c = 0; c < 3; c++)
    {
      const jpeg_component_info *part = jpeg->cur_comp_info[c];

      if (part->h_samp_factor * part->v_samp_factor != (c == 0 ? op.n_luma : 1))
        return FALSE;
      tabulate (jpeg->dc_huff_tbl_ptrs[part->dc_tbl_no], TRUE, tables->codes[c][0]);
      tabulate (jpeg->ac_huff_tbl_ptrs[part->ac_tbl_no], FALSE, tables->codes[c][1]);
    }
  if (!cut_pieces (jpeg, (n_mcus - 1) / interval + 1, bytes, &op.n_bytes, pieces))
    return FALSE;
  op.pieces = (GfHuffmanPiece *) pieces->data;
  op.n_pieces = pieces->len;

  gboolean is_sound = walker (&op);

  for (guint32 done = 0, index = 0; is_sound && done < n_mcus; done += interval)
    is_sound = check_interval (&op, &index, MIN (interval, n_mcus - done));
  return is_sound;
}

static void
give_up (j_common_ptr jpeg)
{
  longjmp (*(jmp_buf *) jpeg->client_data, 1);
}

static void
give_up_on_warning (j_common_ptr jpeg, int level)
{
  if (level < 0)
    give_up (jpeg);
}

static gboolean
read_plain_header (struct jpeg_decompress_struct *jpeg, GBytes *file)
{
  if (setjmp (*(jmp_buf *) jpeg->client_data))
    return FALSE;
  jpeg_create_decompress (jpeg);
  jpeg_mem_src (jpeg, g_bytes_get_data (file, NULL), g_bytes_get_size (file));
  jpeg_read_header (jpeg, TRUE);
  return jpeg->jpeg_color_space == JCS_YCbCr && !jpeg->arith_code && !jpeg_has_multiple_scans (jpeg)
         && jpeg->max_h_samp_factor <= 2 && jpeg->max_v_samp_factor <= jpeg->max_h_samp_factor
         && jpeg_start_decompress (jpeg); /* which checks the tables, and reads no data yet */
}

gboolean
gf_jpeg_is_plain_and_sound (GBytes *file, GfHuffmanWalker walker)
{
  jmp_buf escape;
  struct jpeg_error_mgr errors;
  struct jpeg_decompress_struct jpeg = { .err = jpeg_std_error (&errors), .client_data = &escape };
  const gsize size = g_bytes_get_size (file);
  g_autofree guint8 *bytes = size < LARGEST_FILE ? g_try_malloc (size + GF_HUFFMAN_PADDING) : NULL;

  if (!bytes)
    return FALSE;
  gf_memory_prefer_huge_pages (bytes, size);
  errors.error_exit = give_up;
  errors.emit_message = give_up_on_warning;

  const gboolean is_sound = read_plain_header (&jpeg, file) && check_scan (&jpeg, bytes, walker);

  jpeg_destroy_decompress (&jpeg);
  return is_sound;
}
