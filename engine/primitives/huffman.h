/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Walking through a JPEG's Huffman codes without decoding them. Each code says where the next
 * starts, but a walk from a wrong place soon falls into step with the right one. So the pieces of a
 * scan can be walked at once, each from a guess that is checked afterwards. */

#pragma once

#include "engine/primitives/pixel-math.h"

enum
{
  GF_HUFFMAN_LONGEST = 16,    /* bits of a code */
  GF_HUFFMAN_PADDING = 8,     /* bytes that may be read beyond the scan */
  GF_HUFFMAN_PIECE = 1 << 14, /* bits; a guess starts so many before its piece */

  GF_HUFFMAN_COEFFICIENTS = 64,
  GF_HUFFMAN_END_OF_BLOCK = 128,
  GF_HUFFMAN_INVALID = 192
};

typedef struct
{
  uint8_t bits;   /* with the value's */
  uint8_t passed; /* coefficients, or one of the two constants */
} GfHuffmanCode;

/* For each component, DC and AC, by the next bits of the scan. */
typedef struct
{
  GfHuffmanCode codes[3][2][1 << GF_HUFFMAN_LONGEST];
} GfHuffmanTables;

typedef struct
{
  uint32_t bit, n_mcus;
  uint8_t block, count; /* in the MCU; of its coefficients so far */
  bool is_damaged;
} GfHuffmanWalk;

typedef struct
{
  uint32_t from, to; /* bits */
  bool starts_interval;
  GfHuffmanWalk first, last; /* the result: at the first codes from those two on */
} GfHuffmanPiece;

typedef struct
{
  const GfHuffmanTables *tables;
  const uint8_t *bytes; /* without markers and stuffing */
  GfHuffmanPiece *pieces;
  uint32_t n_bytes, n_pieces; /* the former with the padding */
  int n_luma;                 /* blocks in an MCU, before its two of chroma */
} GfHuffmanOp;

GF_INLINE void
gf_huffman_step (const GfHuffmanOp *op, GfHuffmanWalk *walk)
{
  const uint8_t *at = op->bytes + walk->bit / 8;
  const uint16_t next = (uint16_t) ((at[0] << 16 | at[1] << 8 | at[2]) >> (8 - walk->bit % 8));
  const int component = walk->block < op->n_luma ? 0 : walk->block - op->n_luma + 1;
  const GfHuffmanCode code = op->tables->codes[component][walk->count > 0][next];
  const int count =
      code.passed == GF_HUFFMAN_END_OF_BLOCK ? GF_HUFFMAN_COEFFICIENTS : walk->count + code.passed;
  const bool ends_block = count >= GF_HUFFMAN_COEFFICIENTS, ends_mcu = ends_block && component == 2;

  walk->bit += code.bits;
  walk->is_damaged |= count > GF_HUFFMAN_COEFFICIENTS;
  walk->count = ends_block ? 0 : count;
  walk->block = ends_mcu ? 0 : walk->block + ends_block;
  walk->n_mcus += ends_mcu;
}

GF_INLINE void
gf_huffman_walk_piece (const GfHuffmanOp *op, GfHuffmanPiece *piece)
{
  const uint32_t from = piece->from, to = piece->to;
  GfHuffmanWalk walk = { piece->starts_interval ? from : from - GF_HUFFMAN_PIECE };

  while (walk.bit < from)
    gf_huffman_step (op, &walk);
  walk.n_mcus = 0;
  walk.is_damaged = false;
  piece->first = walk;
  while (walk.bit < to)
    gf_huffman_step (op, &walk);
  piece->last = walk;
}
