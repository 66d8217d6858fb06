/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Bilateral Blur. */

#pragma once

#include "engine/core/step.h"

typedef enum
{
  GF_SIMILARITY_COLOR,
  GF_SIMILARITY_CHANNEL
} GfSimilarity;

typedef enum
{
  GF_QUALITY_AUTO,
  GF_QUALITY_EXACT
} GfQuality;

typedef struct
{
  double spatial_sigma, range_sigma;
  int radius;
  GfSimilarity similarity;
  GfQuality quality;
  int iterations;
  GfEdge edge;
  GfAffect affect;
  double amount;
} GfBilateralSettings;

GF_DECLARE_FILTER (bilateral, GfBilateralSettings);

/* passes.c */
extern const GfWork gf_bilateral_work;
gboolean gf_bilateral_validate (const GfSettings *settings, GError **error);
