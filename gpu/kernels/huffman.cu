/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A thread for each piece of a JPEG's scan. */

#include "gpu/kernels/huffman-arguments.h"
#include "gpu/kernels/pixels.cuh"

GF_DEVICE void
walk (const GfHuffmanArguments &arguments, int block, int)
{
  const unsigned index = block * GF_WARP + threadIdx.x;

  if (index < arguments.op.n_pieces)
    gf_huffman_walk_piece (&arguments.op, &arguments.op.pieces[index]);
}

GF_KERNEL (huffman_walk, GfHuffmanArguments, GF_WARP, 1, walk)
