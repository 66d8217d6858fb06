/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tells how much of the detail in a region's flatter blocks is noise, and how much is texture.
 * Noise is Gaussian, equally strong in neighbouring blocks and in all directions, and partly
 * independent in R, G and B. Texture is patchy and skewed, and shades a surface without changing
 * its hue. A perceptron with two hidden layers weighs such signs; tests/fit/denoise.py trains it.
 */

#pragma once

#include "engine/filters/denoise/blocks.h"

enum
{
  GF_TEXTURE_FEATURES = 34
};

typedef struct
{
  float level;       /* the natural logarithm of the noise's part of a GfBlock's `detail` */
  float uncertainty; /* the variance of that; infinite if the region has too few blocks */
  float detail;      /* the logarithm of noise and texture together */
  float color[3];    /* the mean components of its flatter blocks */
  GfSpectrum busy;   /* of the others, which the noise cannot exceed */
} GfRegionNoise;

/* Fills in the perceptron's inputs. The level is still that of noise and texture together. */
GfRegionNoise gf_texture_describe (const GArray *blocks, float features[GF_TEXTURE_FEATURES]);

GfRegionNoise gf_texture_find_noise (const GArray *blocks);
