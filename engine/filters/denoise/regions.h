/* SPDX-License-Identifier: GPL-3.0-or-later */

/* How the noise changes from place to place, as in a collage, a print with a margin or a retouched
 * photograph. The regions' own estimates are unsure wherever there is texture, so each is pooled
 * with those that are near it, of like colour, and do not contradict it. */

#pragma once

#include "engine/filters/denoise/texture.h"

/* Noise cannot be missing from a region that is rough enough to hide it. Where it seems to be in
 * many, the others may be texture too, as on a plastered wall; so this raises every uncertainty. */
void gf_regions_heed_dissent (GfRegionNoise *estimates, int count);

/* Lists, for each scale, the blocks that show the picture's main noise: not those that are much
 * cleaner, nor their neighbours. The caller frees the lists. Returns how much of a block's `detail`
 * can safely be taken for that noise. */
float gf_regions_choose_blocks (const GfBlockSample *sample, const GfRegionNoise *estimates,
                                GArray *chosen[GF_NOISE_SCALES]);

/* The factors for a model's variances, given its spectrum in each region and GfNoise's `reduced`.
 * The model stands wherever the estimates allow it. Where they are in doubt, it is lowered. */
GfByPlace gf_regions_compare (const GfBlockSample *sample, const GfRegionNoise *estimates,
                              const GfSpectrum *modelled, float reduced);
