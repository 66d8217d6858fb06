/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What the launches in C and the kernels agree on. Each family of kernels has its own structs, in
 * NAME-arguments.h. Pointers in them are the card's.
 *
 * Every kernel takes one such struct and the number of its launch's first block. Blocks are
 * numbered along one line, `blocks_across` to a row, so that any grid can be cut into launches. */

#pragma once

enum
{
  GF_WARP = 32,
  GF_PER_PIXEL_THREADS = 256, /* in a block of GF_PIXEL_KERNEL () */
  GF_SPAN_ROWS = 8, /* of a span's block, where rows share their neighbours in the cache */
  GF_BASIC_SHARED_MEMORY = 48 << 10 /* bytes that any card gives a block without opting in */
};

/* Comes before the Op in the arguments of a kernel with a thread for each pixel. */
typedef struct
{
  int blocks_across, width, height, padding;
} GfPixelGrid;

/* Declares NameArguments for any other kernel that needs nothing but its NameOp. */
#define GF_DECLARE_ARGUMENTS(Name)                                                                 \
  typedef struct                                                                                   \
  {                                                                                                \
    Name##Op op;                                                                                   \
    int blocks_across;                                                                             \
  } Name##Arguments

/* A row pitch in floats. With an odd number of 16-byte words, lanes read down a column without bank
 * conflicts. */
#define GF_ODD_PITCH(floats) ((((floats) / 4) | 1) * 4)
