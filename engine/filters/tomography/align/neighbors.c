/* SPDX-License-Identifier: GPL-3.0-or-later */

/* In a sketch, each view of a sound scan is nearly the mean of its two neighbours. What is left is
 * either a sideways shift of the whole view, or shows that the views are out of order. */

#include "engine/filters/tomography/align/check.h"

#include <glib/gi18n-lib.h>
#include <math.h>

/* The jitter that blurs a slice visibly: in bins, and as a share of a large detector. */
#define LEAST_JITTER 0.5
#define JITTER_SHARE 0.0005

/* Shifts must explain this share of what is left. Noise gives them one part for each column. */
#define LEAST_EXPLAINED 0.3

/* Views are out of order if the variance that is left exceeds all of these: a share of how much
 * they vary with the angle, a share of their contrast, and a multiple of their noise. */
#define SHARE_OF_CHANGE   0.15
#define SHARE_OF_CONTRAST 1e-3
#define TIMES_NOISE       9.0

enum
{
  LEAST_VIEWS = 32,
  LEAST_COLUMNS = 12
};

/* Sums of squares over the bands and columns of some views. */
typedef struct
{
  double left, explained, change, contrast;
} Squares;

/* Returns the shift, in columns, that explains most of a view's difference from its neighbours. */
static double
compare_view (const GfSketch *sketch, int view, Squares *squares)
{
  const int across = sketch->n_columns, count = across - 2;
  double along = 0.0, steepness = G_MINFLOAT;

  for (int band = 0; band < GF_MOST_BANDS; band++)
    {
      double bends = 0.0, slopes = 0.0, changes = 0.0, values = 0.0;

      for (int column = 1; column <= count; column++)
        {
          const GfBands *here = gf_sketch_view (sketch, view) + column;
          const double value = here->bands[band],
                       slope = (here[1].bands[band] - here[-1].bands[band]) / 2.0;
          const double bend = value - (here[-across].bands[band] + here[across].bands[band]) / 2.0;
          const double change = value - sketch->means[column].bands[band];

          bends += bend;
          slopes += slope;
          changes += change;
          values += value;
          along += bend * slope;
          steepness += slope * slope;
          squares->left += bend * bend;
          squares->change += change * change;
          squares->contrast += value * value;
        }
      /* A view may be brighter as a whole. */
      along -= bends * slopes / count;
      steepness -= slopes * slopes / count;
      squares->left -= bends * bends / count;
      squares->change -= changes * changes / count;
      squares->contrast -= values * values / count;
    }
  squares->explained += along * along / steepness;
  return along / steepness;
}

/* The variance of a bin's noise and spots, summed over the bands. A second difference along the
 * difference of two views has 12 times that, and no rings. */
static double
measure_noise (const GfProfiles *profiles)
{
  const int count = profiles->n_bands * profiles->width - 2;
  double sum = 0.0;

  for (int i = 0; i < LEAST_VIEWS; i++)
    {
      const float *a =
          profiles->values + i * (profiles->n_views - 1) / LEAST_VIEWS * profiles->view_stride;
      const float *b = a + profiles->view_stride;

      for (int x = 0; x < count; x++)
        sum += pow (a[x] - b[x] - 2.0f * (a[x + 1] - b[x + 1]) + a[x + 2] - b[x + 2], 2.0);
    }
  return sum / LEAST_VIEWS / profiles->width / 12.0;
}

void
gf_check_neighbors (const GfProfiles *profiles, int binning, GfNotes *doubts)
{
  const double blur = 2.0 * gf_sketch_least_blur (profiles);

  if (profiles->n_views < LEAST_VIEWS || profiles->width < LEAST_COLUMNS * blur
      || profiles->positions[profiles->n_views - 1] == 0.0)
    return;

  GfProfiles apart = *profiles;

  apart.is_cone = FALSE;

  g_auto (GfSketch) sketch = gf_sketch_new (&apart, blur, FALSE);
  Squares squares = { 0 };
  double jumps = 0.0, last = compare_view (&sketch, 1, &squares);

  /* The sample's own acceleration is smooth, so it drops out of the shifts' differences. */
  for (int view = 2; view + 1 < sketch.n_views; view++)
    {
      const double shift = compare_view (&sketch, view, &squares);

      jumps += (shift - last) * (shift - last);
      last = shift;
    }

  /* Those differences have 5 times the jitter's variance. What is left has 1.5 times the noise's,
   * of which the blur keeps 0.27 / σ. */
  const double jitter = blur * sqrt (jumps / sketch.n_views / 5.0);
  const double noise =
      1.5 * 0.27 / blur * measure_noise (profiles) * sketch.n_views * sketch.n_columns;

  if (jitter > fmax (LEAST_JITTER, JITTER_SHARE * profiles->width)
      && squares.explained > LEAST_EXPLAINED * squares.left)
    gf_notes_add (doubts, GF_NOTE_WARNING,
                  _ ("The projections jump sideways by about %.1f pixels from one to the next. "
                     "Align them first, or check that they are in the order of their angles, which "
                     "angles-file can give"),
                  jitter * binning);
  else if (squares.left
           > fmax (fmax (SHARE_OF_CHANGE * squares.change, SHARE_OF_CONTRAST * squares.contrast),
                   TIMES_NOISE * noise))
    gf_notes_add (doubts, GF_NOTE_WARNING, "%s",
                  _ ("Projections at neighboring angles do not resemble each other. Check their "
                     "order, and give the right angle-range or angles-file"));
}
