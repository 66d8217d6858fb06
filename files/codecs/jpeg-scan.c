/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each Huffman code says where the next starts, so one walk through them waits on every load.
 * Several pieces of the scan are therefore walked in step, by a state machine without branches. */

#include "files/codecs/jpeg-scan.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include "engine/core/memory.h"
#include "engine/primitives/pixel-math.h"

enum
{
  LONGEST_CODE = 16, /* bits */
  LONGEST_JUMP = 32, /* likewise, with the value */
  WINDOW = 12,       /* bits, in which several codes are passed at once */
  MOST_JOINED = 7,   /* coefficients that those before the last may pass */
  PADDING = 16,      /* bytes that may be read beyond the data */

  N_LANES = 6,
  WARM_UP = 1 << 15, /* bits in which a walk from anywhere nearly always falls into step */

  /* Added to a count of coefficients, these give sums that no other code does. */
  END_OF_BLOCK = DCTSIZE2 + 16,
  INVALID = END_OF_BLOCK + DCTSIZE2,
  BLOCK_STATES = INVALID + DCTSIZE2,
  DAMAGED = 6 * BLOCK_STATES /* after the most blocks that an MCU has here */
};

/* The bits that some codes take with their values, and the coefficients that they pass. */
typedef struct
{
  guint8 bits, passed;
} Jump;

typedef enum
{
  DC,
  SEVERAL_AC,
  ONE_AC, /* near a block's end */
  N_KINDS
} Kind;

/* A state's number is BLOCK_STATES times the block in the MCU, plus the coefficients passed. A jump
 * leads to the entry of that sum, which describes the state that it amounts to. */
typedef struct
{
  const Jump *windows;
  guint32 number, ends_mcu;
} State;

typedef struct
{
  State states[DAMAGED + BLOCK_STATES];
  Jump windows[N_KINDS * NUM_HUFF_TBLS][1 << WINDOW]; /* of no bits where a code is longer */
  Jump codes[N_KINDS * NUM_HUFF_TBLS][1 << LONGEST_CODE];
} Machine;

typedef struct
{
  gsize bit, n_mcus;
  const State *state;
} Walk;

typedef struct
{
  Walk start, walk; /* the start is a guess, unless it is an interval's */
  gsize end;
  gboolean ends_interval;
} Piece;

static void
tabulate (const JHUFF_TBL *table, Kind kind, Jump *codes)
{
  int at = 0;

  for (int length = 1, count = 0; length <= LONGEST_CODE; length++)
    for (int i = 0; i < table->bits[length]; i++)
      {
        const int symbol = table->huffval[count++], size = symbol & 15, run = symbol >> 4;
        const int passed = kind == DC          ? (symbol < 12 ? 1 : INVALID)
                           : size || run == 15 ? run + 1
                           : run               ? INVALID
                                               : END_OF_BLOCK;

        for (int n = 1 << (LONGEST_CODE - length); n > 0 && at < 1 << LONGEST_CODE; n--)
          codes[at++] = (Jump){ length + size, passed };
      }
  while (at < 1 << LONGEST_CODE)
    codes[at++] = (Jump){ 1, INVALID };
}

static Jump
join_codes (const Jump *codes, int window, int most_joined)
{
  Jump sum = { 0 };

  while (sum.bits < WINDOW && sum.passed <= most_joined)
    {
      const guint16 first = window << (LONGEST_CODE - WINDOW + sum.bits);
      const guint16 last = first | ((1 << (LONGEST_CODE - WINDOW + sum.bits)) - 1);
      const Jump next = codes[first];

      if (next.passed == INVALID || memcmp (&next, &codes[last], sizeof next) != 0)
        break;
      sum.bits += next.bits;
      sum.passed = MIN (sum.passed + next.passed, END_OF_BLOCK);
    }
  return sum;
}

/* Returns its windows. Components that share a table share its place in the cache. */
static const Jump *
add_table (Machine *machine, JHUFF_TBL *const *tables, int number, Kind kind)
{
  const int index = N_KINDS * number + kind;

  tabulate (tables[number], kind, machine->codes[index]);
  for (int window = 0; window < 1 << WINDOW; window++)
    machine->windows[index][window] =
        join_codes (machine->codes[index], window, kind == SEVERAL_AC ? MOST_JOINED : 0);
  return machine->windows[index];
}

static gboolean
build_machine (Machine *machine, const struct jpeg_decompress_struct *jpeg)
{
  const int n_luma = jpeg->max_h_samp_factor * jpeg->max_v_samp_factor, n_blocks = n_luma + 2;
  const Jump *windows[3][N_KINDS];

  for (int c = 0; c < 3; c++)
    {
      const jpeg_component_info *part = jpeg->cur_comp_info[c];

      if (part->h_samp_factor * part->v_samp_factor != (c == 0 ? n_luma : 1))
        return FALSE;
      windows[c][DC] = add_table (machine, jpeg->dc_huff_tbl_ptrs, part->dc_tbl_no, DC);
      for (Kind kind = SEVERAL_AC; kind <= ONE_AC; kind++)
        windows[c][kind] = add_table (machine, jpeg->ac_huff_tbl_ptrs, part->ac_tbl_no, kind);
    }
  for (int number = 0; number < DAMAGED + BLOCK_STATES; number++)
    {
      const int block = number / BLOCK_STATES, count = number % BLOCK_STATES;
      const int next = (block + 1) % n_blocks;
      const Kind kind = count == 0 ? DC : count + MOST_JOINED < DCTSIZE2 ? SEVERAL_AC : ONE_AC;
      State *state = &machine->states[number];

      if (block < n_blocks && count < DCTSIZE2)
        *state = (State){ windows[MAX (block - n_luma + 1, 0)][kind], number };
      else if (block < n_blocks
               && (count == DCTSIZE2 || (count >= END_OF_BLOCK && count < INVALID)))
        *state = (State){ windows[MAX (next - n_luma + 1, 0)][DC], next * BLOCK_STATES, next == 0 };
      else
        *state = (State){ windows[0][DC], DAMAGED };
    }
  return TRUE;
}

/* At least 57 bits, from the highest down. */
static inline guint64
peek (const guint8 *bytes, gsize bit)
{
  guint64 word;

  memcpy (&word, bytes + bit / 8, sizeof word);
  return GUINT64_FROM_BE (word) << bit % 8;
}

/* Returns what is left of the word. */
static inline guint64
step (const Machine *machine, guint64 word, Walk *walk)
{
  const Jump *windows = walk->state->windows;
  gsize bits = windows[word >> (64 - WINDOW)].bits, passed = windows[word >> (64 - WINDOW)].passed;

  if (G_UNLIKELY (bits == 0))
    {
      const Jump jump = machine->codes[(const Jump (*)[1 << WINDOW]) windows - machine->windows]
                                      [word >> (64 - LONGEST_CODE)];

      bits = jump.bits;
      passed = jump.passed;
    }
  walk->bit += bits;
  walk->state = &machine->states[walk->state->number + passed];
  walk->n_mcus += walk->state->ends_mcu;
  return word << bits;
}

/* As far as is sure to stay within each piece. A word has enough bits for two steps. */
static void
walk_in_step (const Machine *machine, const guint8 *bytes, Piece *pieces)
{
  for (gsize n_steps = 1; n_steps > 0;)
    {
      Walk walks[N_LANES];

      n_steps = G_MAXSIZE;
      for (int i = 0; i < N_LANES; i++)
        {
          walks[i] = pieces[i].walk;
          n_steps = MIN (n_steps, (pieces[i].end - walks[i].bit) / LONGEST_JUMP / 2);
        }
      for (gsize n = n_steps; n > 0; n--)
        {
          GF_UNROLLED
          for (int i = 0; i < N_LANES; i++)
            step (machine, step (machine, peek (bytes, walks[i].bit), &walks[i]), &walks[i]);
        }
      for (int i = 0; i < N_LANES; i++)
        pieces[i].walk = walks[i];
    }
}

static Walk
guess_walk (const Machine *machine, const guint8 *bytes, gsize bit)
{
  Walk walk = { .bit = bit - WARM_UP, .state = machine->states };

  while (walk.bit < bit)
    {
      step (machine, peek (bytes, walk.bit), &walk);
      walk.state = walk.state->number == DAMAGED ? machine->states : walk.state;
    }
  walk.n_mcus = 0;
  return walk;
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

/* A piece for each restart interval, or several for a long one. */
static gboolean
cut_pieces (const struct jpeg_decompress_struct *jpeg, const Machine *machine, gsize n_intervals,
            guint8 *bytes, GArray *pieces)
{
  const guint8 *from = jpeg->src->next_input_byte, *end = from + jpeg->src->bytes_in_buffer;
  guint8 *to = bytes;

  for (gsize i = 0; i < n_intervals; i++)
    {
      const gsize first = 8 * (gsize) (to - bytes);

      if (unstuff (&from, end, &to) != (i + 1 < n_intervals ? JPEG_RST0 + (int) (i % 8) : JPEG_EOI))
        return FALSE;

      const gsize length = 8 * (gsize) (to - bytes) - first;
      const gsize count = length > (gsize) 4 * N_LANES * WARM_UP ? N_LANES : 1;
      Walk start = { .bit = first, .state = machine->states };

      for (gsize n = 1; n < count; n++)
        {
          const Walk next = guess_walk (machine, bytes, first + n * length / count);

          g_array_append_vals (pieces, &(Piece){ start, start, next.bit }, 1);
          start = next;
        }
      g_array_append_vals (pieces, &(Piece){ start, start, first + length, TRUE }, 1);
    }
  memset (to, 0, PADDING);
  return TRUE;
}

/* Takes the pieces from `*piece` to the interval's end. One whose start was guessed wrongly is
 * walked again. */
static gboolean
finish_interval (const Machine *machine, const guint8 *bytes, const Piece **piece, gsize n_mcus)
{
  for (Walk walk = (*piece)->start;;)
    {
      const Piece *it = (*piece)++;

      if (walk.bit == it->start.bit && walk.state->number == it->start.state->number)
        walk = (Walk){ it->walk.bit, walk.n_mcus + it->walk.n_mcus, it->walk.state };
      while (walk.bit < it->end && walk.n_mcus < n_mcus)
        step (machine, peek (bytes, walk.bit), &walk);
      if (it->ends_interval)
        return walk.n_mcus == n_mcus && walk.state->number == 0 && it->end - walk.bit < 8;
    }
}

static gboolean
check_scan (const struct jpeg_decompress_struct *jpeg, guint8 *bytes)
{
  const gsize n_mcus = (gsize) ((jpeg->image_width - 1) / DCTSIZE / jpeg->max_h_samp_factor + 1)
                       * ((jpeg->image_height - 1) / DCTSIZE / jpeg->max_v_samp_factor + 1);
  const gsize interval = jpeg->restart_interval ? jpeg->restart_interval : n_mcus;
  g_autofree Machine *machine = g_new (Machine, 1);
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));

  if (!build_machine (machine, jpeg)
      || !cut_pieces (jpeg, machine, (n_mcus - 1) / interval + 1, bytes, pieces))
    return FALSE;
  for (guint i = 0; i + N_LANES <= pieces->len; i += N_LANES)
    walk_in_step (machine, bytes, &g_array_index (pieces, Piece, i));

  const Piece *piece = (const Piece *) pieces->data;

  for (gsize done = 0; done < n_mcus; done += interval)
    if (!finish_interval (machine, bytes, &piece, MIN (interval, n_mcus - done)))
      return FALSE;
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
  g_autofree guint8 *bytes = g_try_malloc (g_bytes_get_size (file) + PADDING);

  if (!bytes)
    return FALSE;
  gf_memory_prefer_huge_pages (bytes, g_bytes_get_size (file));
  errors.error_exit = give_up;
  errors.emit_message = give_up_on_warning;

  const gboolean is_sound = read_plain_header (&jpeg, file) && check_scan (&jpeg, bytes);

  jpeg_destroy_decompress (&jpeg);
  return is_sound;
}
