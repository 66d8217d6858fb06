/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fourier transforms of rows. */

#pragma once

#include "engine/primitives/plane.h"

enum
{
  GF_LONGEST_FFT = 4096 /* that one block of the card holds */
};

/* Sample j of a sequence is column first + j of `rows`. Its spectrum is the length / 2 + 1 complex
 * numbers of a row of `spectra`, whose width gives the length: a power of two from 16 to
 * GF_LONGEST_FFT. Neither direction is scaled, and each row is transformed alone.
 *
 * Going forward, the rows' ends are repeated. Going back, samples beyond them are dropped. */
typedef struct
{
  GfPlane rows;
  int first;
  GfPlane spectra; /* two channels: the real and imaginary parts */
  bool inverse;
} GfFftOp;
