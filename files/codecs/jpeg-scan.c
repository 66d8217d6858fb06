/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "files/codecs/jpeg-scan.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include "engine/core/memory.h"

enum
{
  LONGEST_CODE = 16,          /* bits */
  WINDOW = 12,                /* bits, in which several codes are passed at once */
  PADDING = DCTSIZE2 * 4 + 8, /* bytes: the longest block, and a word */
  END_OF_BLOCK = DCTSIZE2,
  INVALID = 3 * DCTSIZE2
};

/* The bits that some codes take with their values, and the coefficients that they pass. */
typedef struct
{
  guint8 bits, passed;
} Jump;

typedef struct
{
  Jump dc[1 << LONGEST_CODE], ac[1 << LONGEST_CODE];
  Jump several[1 << WINDOW]; /* of no bits where the first code is longer */
} Tables;

static void
tabulate (const JHUFF_TBL *table, gboolean is_dc, Jump *jumps)
{
  int at = 0;

  for (int length = 1, count = 0; length <= LONGEST_CODE; length++)
    for (int i = 0; i < table->bits[length]; i++)
      {
        const int symbol = table->huffval[count++], size = symbol & 15, run = symbol >> 4;
        const int passed = is_dc               ? (symbol < 12 ? 1 : INVALID)
                           : size || run == 15 ? run + 1
                           : run               ? INVALID
                                               : END_OF_BLOCK;

        for (int n = 1 << (LONGEST_CODE - length); n > 0 && at < 1 << LONGEST_CODE; n--)
          jumps[at++] = (Jump){ length + size, passed };
      }
  while (at < 1 << LONGEST_CODE)
    jumps[at++] = (Jump){ 0, INVALID };
}

static void
join_codes (Tables *tables)
{
  for (int window = 0; window < 1 << WINDOW; window++)
    {
      Jump sum = { 0 };

      while (sum.bits < WINDOW && sum.passed < END_OF_BLOCK / 2)
        {
          const guint16 first = window << (LONGEST_CODE - WINDOW + sum.bits);
          const guint16 last = first | ((1 << (LONGEST_CODE - WINDOW + sum.bits)) - 1);
          const Jump next = tables->ac[first];

          if (next.passed == INVALID || memcmp (&next, &tables->ac[last], sizeof next) != 0)
            break;
          sum = (Jump){ sum.bits + next.bits, sum.passed + next.passed };
        }
      tables->several[window] = sum;
    }
}

/* At least 57 bits, from the highest down. */
static inline guint64
peek (const guint8 *bytes, guint64 bit)
{
  guint64 word;

  memcpy (&word, bytes + bit / 8, sizeof word);
  return GUINT64_FROM_BE (word) << bit % 8;
}

/* A window comes from the word before, which has enough bits left, so as not to wait for a load. */
static inline gboolean
pass_block (const Tables *tables, const guint8 *bytes, guint64 *bit)
{
  guint64 word = peek (bytes, *bit);
  Jump jump = tables->dc[word >> (64 - LONGEST_CODE)];
  int count = jump.passed;

  for (*bit += jump.bits; count < DCTSIZE2; *bit += jump.bits)
    {
      jump = tables->several[word << jump.bits >> (64 - WINDOW)];
      word = peek (bytes, *bit);
      if (jump.bits == 0 || count + jump.passed % END_OF_BLOCK >= DCTSIZE2)
        jump = tables->ac[word >> (64 - LONGEST_CODE)];
      count += jump.passed;
    }
  return count == DCTSIZE2 || (jump.passed >= END_OF_BLOCK && jump.passed < INVALID);
}

/* Copies the bytes up to the next marker, less the zeros that follow 0xff. Returns that marker. */
static int
unstuff (const guint8 **from, const guint8 *end, GByteArray *bytes)
{
  g_byte_array_set_size (bytes, 0);
  for (const guint8 *at; (at = memchr (*from, 0xff, end - *from)) && at + 1 < end;)
    {
      g_byte_array_append (bytes, *from, at - *from + (at[1] == 0));
      *from = at + 2;
      if (at[1] != 0)
        return at[1];
    }
  return 0;
}

static gboolean
check_scan (const struct jpeg_decompress_struct *jpeg, Tables *tables, GByteArray *bytes)
{
  static const guint8 padding[PADDING];
  const int across = jpeg->max_h_samp_factor, down = jpeg->max_v_samp_factor;
  const guint8 *from = jpeg->src->next_input_byte, *end = from + jpeg->src->bytes_in_buffer;
  guint n_left = ((jpeg->image_width - 1) / DCTSIZE / across + 1)
                 * ((jpeg->image_height - 1) / DCTSIZE / down + 1);

  for (int c = 0; c < 3; c++)
    {
      const jpeg_component_info *part = jpeg->cur_comp_info[c];

      if (part->h_samp_factor * part->v_samp_factor != (c == 0 ? across * down : 1))
        return FALSE;
      tabulate (jpeg->dc_huff_tbl_ptrs[part->dc_tbl_no], TRUE, tables[c].dc);
      tabulate (jpeg->ac_huff_tbl_ptrs[part->ac_tbl_no], FALSE, tables[c].ac);
      join_codes (&tables[c]);
    }
  for (int interval = 0; n_left > 0; interval++)
    {
      const int marker = unstuff (&from, end, bytes);
      const guint64 n_bits = 8 * (guint64) bytes->len;
      const guint8 *data = g_byte_array_append (bytes, padding, sizeof padding)->data;
      guint64 bit = 0;

      for (guint n = jpeg->restart_interval ? MIN (jpeg->restart_interval, n_left) : n_left; n > 0;
           n--, n_left--)
        for (int block = 1 - across * down; block < 3; block++)
          if (!pass_block (&tables[MAX (block, 0)], data, &bit) || bit > n_bits)
            return FALSE;
      if (n_bits - bit >= 8 || marker != (n_left > 0 ? JPEG_RST0 + interval % 8 : JPEG_EOI))
        return FALSE;
    }
  return TRUE;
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
gf_jpeg_is_plain_and_sound (GBytes *file)
{
  jmp_buf escape;
  struct jpeg_error_mgr errors;
  struct jpeg_decompress_struct jpeg = { .err = jpeg_std_error (&errors), .client_data = &escape };
  g_autofree Tables *tables = g_new (Tables, 3);
  g_autoptr (GByteArray) bytes = g_byte_array_sized_new ((guint) g_bytes_get_size (file) + PADDING);

  gf_memory_prefer_huge_pages (bytes->data, g_bytes_get_size (file));
  errors.error_exit = give_up;
  errors.emit_message = give_up_on_warning;

  const gboolean is_sound = g_bytes_get_size (file) < G_MAXINT && read_plain_header (&jpeg, file)
                            && check_scan (&jpeg, tables, bytes);

  jpeg_destroy_decompress (&jpeg);
  return is_sound;
}
