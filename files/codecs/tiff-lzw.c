/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each of LZW's look-ups waits for the one before, and whether it hits cannot be predicted. But the
 * dictionary may be cleared anywhere, so a strip is cut into parts that are coded in step, without
 * branches. */

#include "files/codecs/tiff-lzw.h"

#include <string.h>

#include "engine/primitives/pixel-math.h"

enum
{
  CLEAR = 256,
  END,
  FIRST_STRING,
  LAST_STRING = 4093,
  CODE_BITS = 12,

  N_LANES = 4,
  HASH_BITS = 14,
  LEAST_SIZE = 1 << 16 /* bytes that repay the clearing of the dictionaries */
};

/* A slot holds a string's prefix and last byte above its code. One that is overwritten is only not
 * used again. */
typedef guint32 Dictionary[1 << HASH_BITS];

typedef struct
{
  guint16 *codes; /* the next one goes to the index `next` */
  guint32 next, prefix;
} Lane;

static inline void
clear (Lane *lane, Dictionary slots)
{
  lane->codes[lane->next] = CLEAR;
  lane->codes += lane->next + 1 - FIRST_STRING;
  lane->next = FIRST_STRING;
  memset (slots, 0xff, sizeof (Dictionary));
}

static inline void
take_byte (Lane *lane, Dictionary slots, guint32 byte)
{
  const guint32 string = (lane->prefix << 8 | byte) << CODE_BITS;
  guint32 *slot = &slots[string * 0x9e377u >> (32 - HASH_BITS)];
  const guint32 code = *slot ^ string, is_new = code >= 1 << CODE_BITS, if_new = -is_new;

  *slot = string | (code ^ ((code ^ lane->next) & if_new));
  lane->codes[lane->next] = (guint16) lane->prefix;
  lane->prefix = code ^ ((code ^ byte) & if_new);
  lane->next += is_new;
  if (G_UNLIKELY (lane->next > LAST_STRING))
    clear (lane, slots);
}

typedef struct
{
  guint8 *to;
  guint64 window;
  guint n_bits, next; /* in the window; as a Lane's */
} Packer;

/* Writes up to eight bytes ahead. */
static Packer
pack (Packer packer, const guint16 *codes, const guint16 *end)
{
  for (; codes < end; codes++)
    {
      const guint width = g_bit_storage (packer.next);

      packer.window = packer.window << width | *codes;
      packer.n_bits += width;
      memcpy (packer.to, &(guint64){ GUINT64_TO_BE (packer.window << (64 - packer.n_bits)) }, 8);
      packer.to += packer.n_bits / 8;
      packer.n_bits %= 8;
      packer.next = *codes == CLEAR ? FIRST_STRING : packer.next + 1;
    }
  return packer;
}

/* The most codes that a lane makes of a strip. */
static gsize
lane_room (gsize size)
{
  return size / N_LANES + size / 2048;
}

/* Returns the length. `codes` has each lane's room, after FIRST_STRING unused places. */
static gsize
compress (const guint8 *bytes, gsize size, Dictionary *slots, guint16 *codes, guint8 *packed)
{
  const gsize part = size / N_LANES, room = lane_room (size);
  Packer packer = { packed, .next = FIRST_STRING };
  Lane lanes[N_LANES];

  GF_UNROLLED
  for (int i = 0; i < N_LANES; i++)
    {
      lanes[i] = (Lane){ codes + i * room, FIRST_STRING, bytes[i * part] };
      clear (&lanes[i], slots[i]);
    }
  for (gsize at = 1; at < part; at++)
    {
      GF_UNROLLED
      for (int i = 0; i < N_LANES; i++)
        take_byte (&lanes[i], slots[i], bytes[i * part + at]);
    }
  for (gsize at = N_LANES * part; at < size; at++)
    take_byte (&lanes[N_LANES - 1], slots[N_LANES - 1], bytes[at]);

  GF_UNROLLED
  for (int i = 0; i < N_LANES; i++)
    {
      guint16 *end = lanes[i].codes + lanes[i].next;

      *end++ = (guint16) lanes[i].prefix;
      *end = END;
      packer = pack (packer, codes + i * room + FIRST_STRING, end + (i == N_LANES - 1));
    }
  return packer.to - packed + (packer.n_bits > 0);
}

/* Takes from each sample the one `distance` before it in its row. */
#define DIFFERENCE(Type)                                                                           \
  for (gsize i = distance; i < row_size / sizeof (Type); i++)                                      \
  ((Type *) row)[i] -= ((const Type *) copy)[i - distance]

static void
difference_rows (TIFF *tiff, int bits, guint8 *bytes, gsize size)
{
  const gsize row_size = TIFFIsTiled (tiff) ? TIFFTileRowSize (tiff) : TIFFScanlineSize (tiff);
  const gsize distance = gf_tiff_get_short (tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG
                             ? gf_tiff_get_short (tiff, TIFFTAG_SAMPLESPERPIXEL)
                             : 1;
  g_autofree guint8 *copy = g_malloc (row_size);

  for (guint8 *row = bytes; row < bytes + size; row += row_size)
    {
      memcpy (copy, row, row_size);
      if (bits == 8)
        DIFFERENCE (guint8);
      else
        DIFFERENCE (guint16);
    }
}

gboolean
gf_tiff_write_chunk (TIFF *tiff, int index, guint8 *bytes, gsize size)
{
  const int bits = gf_tiff_get_short (tiff, TIFFTAG_BITSPERSAMPLE);
  const gboolean is_tile = TIFFIsTiled (tiff);

  if (gf_tiff_get_short (tiff, TIFFTAG_COMPRESSION) != COMPRESSION_LZW || (bits != 8 && bits != 16)
      || gf_tiff_get_short (tiff, TIFFTAG_PREDICTOR) > PREDICTOR_HORIZONTAL || size < LEAST_SIZE)
    return (is_tile ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip) (tiff, index, bytes,
                                                                     (tmsize_t) size)
           >= 0;

  g_autofree Dictionary *slots = g_new (Dictionary, N_LANES);
  g_autofree guint16 *codes = g_try_new (guint16, FIRST_STRING + N_LANES * lane_room (size));
  g_autofree guint8 *packed = g_try_malloc (N_LANES * lane_room (size) * CODE_BITS / 8 + 8);

  if (gf_tiff_get_short (tiff, TIFFTAG_PREDICTOR) == PREDICTOR_HORIZONTAL)
    difference_rows (tiff, bits, bytes, size);
  if (bits == 16 && TIFFIsByteSwapped (tiff))
    TIFFSwabArrayOfShort ((guint16 *) bytes, (tmsize_t) size / 2);
  return codes && packed
         && (is_tile ? TIFFWriteRawTile : TIFFWriteRawStrip) (
                tiff, index, packed, (tmsize_t) compress (bytes, size, slots, codes, packed))
                >= 0;
}
