/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "engine/filters/tone-map/layers.h"

#include "engine/core/rank.h"
#include "engine/core/task.h"

/* The bilateral grid. Its spatial Gaussian has a σ of 1/40 of the picture's longer side. */
#define CELLS_ALONG_LONGER_SIDE 60
#define LEAST_CELL_SIZE         6   /* pixels */
#define SPATIAL_SIGMA           1.5 /* cells */
#define SPATIAL_RADIUS          4
#define LEVELS_PER_STOP         4

/* The grid's range, in stops from the median. Below it there is only noise. */
#define STOPS_BELOW 16
#define STOPS_ABOVE 24

/* The range weight is 1 below the first difference and 0 above the second, in stops. */
#define RANGE_FULL_STOPS 0.25
#define RANGE_ZERO_STOPS 2

/* The most that detail may fall, in stops per stop of luminance. Every tone curve is then monotonic
 * as long as (compression + detail) × this stays below 1 − compression. */
#define STEEPEST_FALL (1.0 / 3)

/* A base is an outlier if less than this share of a wider area is as dark, or as bright. Beside a
 * straight edge the share is a half, so large areas get no halo. */
#define OUTLIER_SHARE 0.4f
#define WIDE_SPACING  4 /* cells between the 3 × 3 histograms that make up that area */

/* The limits of an outlier's shift, in stops. A small figure against the light must still be
 * lifted, and patches of sky between branches must stay like the open sky. */
#define MOST_SHIFT_UP   2.5f
#define MOST_SHIFT_DOWN 1.0f

enum
{
  RANGE_LEVELS = RANGE_ZERO_STOPS * LEVELS_PER_STOP,
  MAX_LEVELS = (STOPS_BELOW + STOPS_ABOVE) * LEVELS_PER_STOP + 2
};

static GfGainMap
place_grid (const GfToneSamples *picture, float median)
{
  const float cell = MAX ((float) MAX (picture->width, picture->height) / CELLS_ALONG_LONGER_SIDE,
                          LEAST_CELL_SIZE);
  float darkest = median, brightest = median;

  for (int i = 0; i < picture->count; i++)
    {
      darkest = MIN (darkest, picture->samples[i].log_luminance);
      brightest = MAX (brightest, picture->samples[i].log_luminance);
    }

  /* Pixels that were not sampled may be darker or brighter still. */
  darkest = MAX (darkest - RANGE_ZERO_STOPS, median - STOPS_BELOW);
  brightest = MIN (brightest + RANGE_ZERO_STOPS, median + STOPS_ABOVE);

  /* Levels lie at the same distances from the median, whatever the extremes are. */
  const int below = (int) ((median - darkest) * LEVELS_PER_STOP + 0.5f);
  const int above = (int) ((brightest - median) * LEVELS_PER_STOP + 0.5f);

  return (GfGainMap){ .columns = (int) ((float) (picture->width - 1) / cell) + 2,
                      .rows = (int) ((float) (picture->height - 1) / cell) + 2,
                      .levels = below + above + 1,
                      .nodes_per_pixel = 1 / cell,
                      .darkest = median - (float) below / LEVELS_PER_STOP,
                      .levels_per_stop = LEVELS_PER_STOP };
}

/* Applies the spatial Gaussian down the columns of an array of `count` rows of `length` floats. */
static void
blur_columns (const float *from, float *to, int count, gsize length)
{
  memset (to, 0, count * length * sizeof (float));
  for (int distance = -SPATIAL_RADIUS; distance <= SPATIAL_RADIUS; distance++)
    {
      const float weight = (float) exp (-0.5 * pow (distance / SPATIAL_SIGMA, 2));
      const gssize shift = distance * (gssize) length;
      const gssize end = (gssize) (count * length) - MAX (shift, 0);

      for (gssize i = MAX (-shift, 0); i < end; i++)
        to[i] += weight * from[i + shift];
    }
}

/* The Gaussian-weighted histogram of log luminance around each node, as [row][column][level]. */
static float *
make_histograms (const GfToneSamples *picture, const GfGainMap *grid)
{
  const gsize row_length = (gsize) grid->columns * grid->levels;
  float *counts = g_new0 (float, gf_gain_map_count_nodes (grid));
  g_autofree float *blurred_down = g_new (float, gf_gain_map_count_nodes (grid));

  for (int i = 0; i < picture->count; i++)
    {
      const GfToneSample *sample = &picture->samples[i];
      const gsize column = (gsize) ((float) sample->x * grid->nodes_per_pixel + 0.5f);
      const gsize row = (gsize) ((float) sample->y * grid->nodes_per_pixel + 0.5f);
      float up = (sample->log_luminance - grid->darkest) * LEVELS_PER_STOP;
      float *bins =
          counts + row * row_length + column * grid->levels + gf_split_position (&up, grid->levels);

      bins[0] += sample->weight * (1 - up);
      bins[1] += sample->weight * up;
    }
  blur_columns (counts, blurred_down, grid->rows, row_length);
  for (int row = 0; row < grid->rows; row++)
    blur_columns (blurred_down + row * row_length, counts + row * row_length, grid->columns,
                  grid->levels);
  return counts;
}

/* Weighted isotonic regression, by pooling adjacent violators. */
static void
make_monotonic (float *values, const float *weights, int count)
{
  struct
  {
    float mean, weight;
    int start;
  } pools[MAX_LEVELS];
  int last = -1;

  for (int i = 0; i < count; i++)
    {
      last++;
      pools[last].mean = values[i];
      pools[last].weight = weights[i];
      pools[last].start = i;
      for (; last > 0 && pools[last - 1].mean > pools[last].mean; last--)
        {
          pools[last - 1].weight += pools[last].weight;
          pools[last - 1].mean = gf_lerp (pools[last - 1].mean, pools[last].mean,
                                          pools[last].weight / pools[last - 1].weight);
        }
    }
  for (int end = count; last >= 0; end = pools[last--].start)
    for (int i = pools[last].start; i < end; i++)
      values[i] = pools[last].mean;
}

/* The detail, in stops, of a pixel at each level of a histogram. */
static void
find_detail (const float *bins, int n_levels, const float range_weights[RANGE_LEVELS],
             float *detail)
{
  const float slope = (float) (STEEPEST_FALL / LEVELS_PER_STOP);
  float padded[MAX_LEVELS + 2 * RANGE_LEVELS] = { 0 }, weights[MAX_LEVELS];
  float *shares = padded + RANGE_LEVELS, total = G_MINFLOAT;

  for (int level = 0; level < n_levels; level++)
    total += bins[level];
  for (int level = 0; level < n_levels; level++)
    shares[level] = bins[level] / total;
  for (int level = 0; level < n_levels; level++)
    {
      float weight = shares[level], difference = 0;

      for (int i = 1; i < RANGE_LEVELS; i++)
        {
          weight += range_weights[i] * (shares[level - i] + shares[level + i]);
          difference += range_weights[i] * (float) i * (shares[level - i] - shares[level + i]);
        }
      /* The mean difference from similar pixels, damped where their total weight is small. */
      detail[level] = 2 * difference / (1 + weight) / LEVELS_PER_STOP + slope * (float) level;
      weights[level] = shares[level] + 1e-4f;
    }
  make_monotonic (detail, weights, n_levels);
  for (int level = 0; level < n_levels; level++)
    detail[level] -= slope * (float) level;
}

static void
sum_wide_histogram (const GfGainMap *grid, const float *histograms, int node, float *sums)
{
  memset (sums, 0, grid->levels * sizeof (float));
  for (int i = 0; i < 9; i++)
    {
      const int column = node % grid->columns + (i % 3 - 1) * WIDE_SPACING;
      const int row = node / grid->columns + (i / 3 - 1) * WIDE_SPACING;

      if (column < 0 || column >= grid->columns || row < 0 || row >= grid->rows)
        continue;

      const float *bins = histograms + (gsize) (row * grid->columns + column) * grid->levels;

      for (int level = 0; level < grid->levels; level++)
        sums[level] += bins[level];
    }
}

/* The stops by which each level is moved towards the bulk of a histogram: a soft winsorizing. */
static void
find_outlier_shifts (const float *bins, int n_levels, float *shifts)
{
  float below[MAX_LEVELS], total = G_MINFLOAT;

  g_assert (n_levels > 1);
  for (int level = 0; level < n_levels; level++)
    below[level] = total += bins[level];

  const float scale = 1 / (OUTLIER_SHARE * total);
  float up = 0, down = 0;

  for (int level = n_levels - 1; level >= 0; level--)
    shifts[level] = up += MAX (1 - below[level] * scale, 0) / LEVELS_PER_STOP;
  for (int level = 0; level < n_levels; level++)
    {
      shifts[level] = MIN (shifts[level], MOST_SHIFT_UP) - MIN (down, MOST_SHIFT_DOWN);
      down += MAX (1 - (total - below[level]) * scale, 0) / LEVELS_PER_STOP;
    }
}

static float
find_median (const GfToneSamples *picture)
{
  g_autofree float *values = g_new (float, picture->count);

  for (int i = 0; i < picture->count; i++)
    values[i] = picture->samples[i].log_luminance;
  return picture->count > 0 ? gf_median (values, picture->count) : 0;
}

typedef struct
{
  GfToneLayers layers;
  const float *histograms;
  float range_weights[RANGE_LEVELS];
} Split;

static gboolean
split_row (int row, G_GNUC_UNUSED int worker, gpointer data)
{
  const Split *split = data;
  const GfGainMap *grid = &split->layers.grid;

  for (int node = row * grid->columns; node < (row + 1) * grid->columns; node++)
    {
      const gsize start = (gsize) node * grid->levels;
      float *detail = split->layers.detail + start, wide[MAX_LEVELS], shifts[MAX_LEVELS] = { 0 };

      find_detail (split->histograms + start, grid->levels, split->range_weights, detail);
      sum_wide_histogram (grid, split->histograms, node, wide);
      find_outlier_shifts (wide, grid->levels, shifts);
      for (int level = 0; level < grid->levels; level++)
        {
          float base = (float) level - detail[level] * LEVELS_PER_STOP;
          const float *pair = shifts + gf_split_position (&base, grid->levels);

          split->layers.shifts[start + level] = gf_lerp (pair[0], pair[1], base);
        }
    }
  return TRUE;
}

GfToneLayers
gf_tone_layers_new (const GfToneSamples *picture, int n_threads)
{
  const GfGainMap grid = place_grid (picture, find_median (picture));
  const gsize n_nodes = gf_gain_map_count_nodes (&grid);
  g_autofree float *histograms = make_histograms (picture, &grid);
  Split split = { { grid, g_new (float, n_nodes), g_new (float, n_nodes) }, histograms };

  for (int i = 0; i < RANGE_LEVELS; i++)
    {
      const double t =
          (RANGE_ZERO_STOPS - (double) i / LEVELS_PER_STOP) / (RANGE_ZERO_STOPS - RANGE_FULL_STOPS);

      split.range_weights[i] = t < 1 ? (float) (t * t * (3 - 2 * t)) : 1;
    }
  gf_parallel_for (n_threads, grid.rows, split_row, &split);
  return split.layers;
}
