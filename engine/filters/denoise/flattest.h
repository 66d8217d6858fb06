/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Estimates noise from the blocks with the least texture. Ranking and measuring on the same
 * coefficients would bias the estimate downwards, so blocks are ranked on one half of them and
 * measured on the other: texture is correlated between the halves, and noise is not. */

#pragma once

#include "engine/filters/denoise/blocks.h"

enum
{
  GF_LEAST_BLOCKS = 4
};

/* A texture score for each block's first half, and then for each one's second: the sum of its
 * energies, times `weights`. Free with g_free (). */
float *gf_flattest_score (const GArray *blocks, const GfSpectrum *weights);

/* The mean over the flattest `share` of the blocks, and likewise their `kurtosis`, if not NULL. */
GfSpectrum gf_flattest_spectrum (const GArray *blocks, const float *scores, double share,
                                 float *kurtosis);
