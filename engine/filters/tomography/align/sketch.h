/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Sinograms blurred and resampled to a few dozen columns, on which a geometry is quickly tried. */

#pragma once

#include <glib.h>

enum
{
  GF_MOST_BANDS = 8
};

/* A sinogram for each of a few bands of the detector's rows. */
typedef struct
{
  const float *values; /* by view, then band, then bin */
  gsize view_stride;   /* in floats */
  int n_views, n_bands, width;
  const double *positions; /* of each view: degrees from the first, rising */
  double step;             /* the usual difference between those */

  /* A cone beam moves features from band to band, but keeps them on their side of the source. So
   * there, a sketch's band k is the mean of the k + 1 that are nearest to the source's. */
  gboolean is_cone;
  double source_band;
} GfProfiles;

/* A value for each band, and zeros after them. */
typedef struct
{
  float bands[GF_MOST_BANDS];
} GfBands;

typedef struct
{
  int n_views, n_columns;
  double first_position, step; /* of the views, in degrees */
  double first_bin, spacing;   /* of the columns, in bins. The blur's σ is their spacing too */
  GfBands *values;             /* by view, then column */
  GfBands *means;              /* of each column */

  /* Mean squares of the slope from column to column: how much it varies with the angle, and how
   * much of that is noise or too fast for the views to follow. */
  GfBands variance, noise;
} GfSketch;

/* The least blur, in bins, at which neighbouring views resemble each other. */
double gf_sketch_least_blur (const GfProfiles *profiles);

/* With `averages`, views are averaged as far as that adds no more blur. */
GfSketch gf_sketch_new (const GfProfiles *profiles, double blur, gboolean averages);
void gf_sketch_clear (GfSketch *sketch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GfSketch, gf_sketch_clear)

static inline const GfBands *
gf_sketch_view (const GfSketch *sketch, int view)
{
  return sketch->values + (gsize) view * sketch->n_columns;
}

/* From a column to the next. */
static inline float
gf_sketch_slope (const GfBands *column, int band)
{
  return column[1].bands[band] - column[0].bands[band];
}
