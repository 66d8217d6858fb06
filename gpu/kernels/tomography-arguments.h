/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "engine/primitives/fft.h"
#include "engine/primitives/tomography.h"
#include "gpu/kernels/arguments.h"

enum
{
  /* A ray checks its bounds once in this many steps; zeros around the image cover the rest. */
  GF_PROJECT_RUN = 16,
  GF_PROJECT_PADDING = 2 * GF_PROJECT_RUN + 4,

  GF_BACK_PROJECT_THREADS = 256,
  GF_BACK_PROJECT_MAX_VIEWS = 32,

  GF_STACK_TILE = 32,
  GF_STACK_THREADS = 256,
  GF_STACK_WINDOW = 48,                        /* bins that a tile can see */
  GF_STACK_VIEWS = GF_STACK_THREADS / GF_WARP, /* whose windows shared memory holds at a time */
  GF_STACK_FOOTPRINTS = 128,                   /* views whose footprints it holds at a time */

  GF_DIFFUSE_ROWS = 8, /* to a thread */

  GF_FILTER_PIECE = GF_LONGEST_FFT / 2, /* bins, which are zero-padded to twice that for an FFT */
  GF_FILTER_THREADS = 256,
  GF_FILTER_EXCHANGE = 2 * GF_FILTER_PIECE * 17 / 16 /* complex numbers in shared memory */
};

/* An image's rows, or its columns, as the straight segments between neighbouring samples. */
typedef struct
{
  float *segments; /* pairs: see make_segment () */
  int length;      /* of a line of the image */
  int pitch;       /* segments to a line, padding included */
  int n_lines;     /* padded to a whole GF_PROJECT_RUN */
} GfSegmentLines;

typedef struct
{
  GfProjectOp op;
  GfSegmentLines rows, columns;
  int blocks_across;
} GfProjectArguments;

typedef struct
{
  GfFftOp op;
  int blocks_across;
  int length_bits;
} GfFftArguments;

typedef struct
{
  GfFilterRowsOp op;
  int blocks_across;
  int n_pieces;   /* of a row */
  float *spectra; /* of the kernel, for each distance from an input's piece to an output's */
} GfFilterRowsArguments;

typedef struct
{
  GfBackProjectOp op;
  int blocks_across;
  int window;          /* bins that a tile can see */
  int views_per_chunk; /* whose windows shared memory holds at a time */
} GfBackProjectArguments;

typedef struct
{
  GfStackBackProjectOp op;
  int blocks_across;
} GfStackArguments;
