/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The spectra of 8 × 8 blocks from all over a picture, from which its noise is measured. A large
 * picture is only sampled, at places that depend on nothing but its size and its pixels. */

#pragma once

#include "engine/core/stack.h"
#include "engine/core/task.h"
#include "engine/filters/denoise/spectrum.h"

typedef struct
{
  /* Sums of squared coefficients by band: of those with u + v even, and of those with it odd. */
  GfSpectrum halves[2];
  float detail;         /* gf_spectrum_detail () of its spectrum */
  float color[3];       /* the mean of each component */
  float covariances[3]; /* of each component's coefficients with brightness's, above band 0 */
  float free_color;     /* the colours' variance there, after regression on brightness */
  float kurtosis;       /* of the brightness's diagonal differences; 3 for Gaussian noise */
  float skewness;       /* of its Laplacian; 0 for Gaussian noise */
  float coherence;      /* of its structure tensor: 1 for parallel lines */
  guint64 footprint; /* bit 8 y + x is set for each of the patch's finest blocks that it covers */
} GfBlock;

/* NOLINTBEGIN(bugprone-macro-parentheses): it is declared */
#define GF_FOR_EACH_BLOCK(block, list)                                                             \
  for (GfBlock *block = (GfBlock *) (list)->data,                                                  \
               *end = (list)->len ? block + (list)->len : block;                                   \
       block != end; block++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The patches that were read from one cell of the grid. */
typedef struct
{
  /* GfBlocks that can show noise: wholly visible, and not clipped, flat or drawn. */
  GArray *blocks[GF_NOISE_SCALES];
  int n_drawn; /* blocks of the finest scale that hold both flat colour and something else */
} GfSampledRegion;

typedef struct
{
  float white; /* nearly the greatest magnitude in the picture, which counts as 1 in the blocks */
  GfRegionGrid grid;
  GfSampledRegion regions[GF_MOST_REGIONS];
  int n_regions;
  int n_usable, n_drawn; /* blocks of the finest scale */
} GfBlockSample;

/* Its variances, with `offset` added. */
GfSpectrum gf_block_spectrum (const GfBlock *block, float offset);

/* The mean of those of the blocks whose score lies between the limits, or of all for NULL. */
GfBlock gf_blocks_mean (const GArray *blocks, const float *scores, float least, float most);

/* Appends those of the blocks that neither overlap the footprint nor touch it. */
void gf_blocks_append_apart (GArray *list, const GArray *blocks, guint64 footprint);

/* Clear the sample even if this fails. */
gboolean gf_block_sample_take (GfBlockSample *sample, const GfSource *source, GfTask *task,
                               GError **error);
void gf_block_sample_clear (GfBlockSample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfBlockSample, gf_block_sample_clear)
