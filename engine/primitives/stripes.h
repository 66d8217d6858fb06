/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finding a detector's faults, which are stripes in a sinogram and rings in its slice. These are
 * written as the stages in views.h are.
 *
 * A scan is first averaged over each of some periods. Neighbouring bins see nearly the same set of
 * those means, though at other angles. So, as in Vo's sorting method, bins are compared rank by
 * rank: a stripe stands apart from the running median of its neighbours. Only the median of that
 * difference over the ranks counts, one number for each bin, which leaves the object's detail
 * alone. A median does not see faint stripes on a steep slope. They show as the ripple that is left
 * in the mean of all views, and that counts too, up to the strength that this detector's stripes
 * have.
 *
 * Dropouts fail in only part of a scan, or by an error that changes with the light. No one offset
 * mends those, so they are dead. Such a run of bins makes a jump between two bins, and an opposite
 * jump a few bins on. The sample's edges are jumps too, but they move, and so affect many
 * neighbouring boundaries alike. */

#pragma once

#include "engine/primitives/rank.h"
#include "engine/primitives/views.h"

/* A bin is dead if its mean change from view to view is below, or above, these multiples of its
 * neighbours'. */
#define GF_STUCK   0.05f
#define GF_ERRATIC 5.0f

/* A boundary is suspect if its jump varies this many times as much as those beside it. A thin wire
 * gives less: where it turns back, it stays about four times as long as three bins further in. */
#define GF_SUSPECT_RATIO 6.0f

/* A dropout ends where the jumps summed since its start vary by less than this share of the first.
 */
#define GF_UNDONE_SHARE 0.35f

/* The median of |a - 2b + c| for noise of variance 1. */
#define GF_MEDIAN_BEND 1.652f

enum
{
  GF_MOST_PERIODS = 32,
  GF_WIDEST_STRIPE = 101,
  GF_WIDEST_RIPPLE = 5,
  GF_USUAL_JUMPS = 5 /* to each side of a boundary */
};

/* The pictures of a summary, which has a value for each pixel of some rows. It starts as zeros. */
enum
{
  GF_SUMMARY_PERIODS = 0,
  GF_SUMMARY_RANKS = GF_MOST_PERIODS, /* the periods' means, rising */
  GF_SUMMARY_MEAN = 2 * GF_MOST_PERIODS,
  GF_SUMMARY_ACTIVITY,  /* the sum of the changes from view to view */
  GF_SUMMARY_LATEST,    /* view */
  GF_SUMMARY_VARIATION, /* over the periods, of the jump to the next bin */
  GF_SUMMARY_DEAD,
  GF_SUMMARY_OFFSET,
  GF_SUMMARY_LIMIT, /* of the ripple, in the row's first bin */
  GF_SUMMARY_SIZE
};

typedef struct
{
  int period;
  float share; /* of its mean */
} GfViewPeriod;

/* Adds views of attenuations to a summary, in their order. */
typedef struct
{
  GfPlaneStack input, output;  /* the output is only the summary's first picture */
  const GfViewPeriod *periods; /* for each view */
  bool begins;                 /* with the scan's first view */
} GfSumPeriodsOp;

GF_INLINE void
gf_sum_periods_span (const GfSumPeriodsOp *op, int picture, int y, int start, int end)
{
  float *__restrict activity = gf_view_row (&op->output, picture + GF_SUMMARY_ACTIVITY, y);
  float *__restrict latest = gf_view_row (&op->output, picture + GF_SUMMARY_LATEST, y);

  for (int view = 0; view < gf_plane_stack_count (&op->input); view++)
    {
      const GfViewPeriod own = op->periods[view];
      const float *from = gf_view_row (&op->input, view, y);
      float *__restrict sums =
          gf_view_row (&op->output, picture + GF_SUMMARY_PERIODS + own.period, y);

      for (int x = start; x < end; x++)
        {
          sums[x] += own.share * from[x];
          activity[x] += op->begins && view == 0 ? 0.0f : fabsf (from[x] - latest[x]);
          latest[x] = from[x];
        }
    }
}

typedef enum
{
  GF_STRIPES_MEASURE_BINS,
  GF_STRIPES_FIND_DEAD,
  GF_STRIPES_FIND_OFFSETS,
  GF_STRIPES_ADD_RIPPLE,
  GF_STRIPES_N_PASSES
} GfStripesPass;

/* Call it for each pass in turn. The last writes one picture, with the attenuation that each pixel
 * adds, or NaN where it is dead. */
typedef struct
{
  GfPlaneStack summary, output;
  GfStripesPass pass;
  int n_periods;
  int width;    /* of the widest stripe, in bins */
  bool as_gain; /* writes the transmission that the pixel multiplies by */
} GfFindStripesOp;

/* Adds a boundary's jump in each period, less the slope around it, to `sums`. Returns how far those
 * lie from their median on average. Boundary j is between bins j and j + 1. */
GF_INLINE float
gf_add_jumps (const GfFindStripesOp *op, int y, int j, float *sums)
{
  const int middle = gf_clamp (j, 2, op->output.plane.width - 4);
  float sorted[GF_MOST_PERIODS], deviation = 0.0f;

  for (int p = 0; p < op->n_periods; p++)
    {
      const float *means = gf_view_row (&op->summary, GF_SUMMARY_PERIODS + p, y);
      float slopes[5];

      for (int i = 0; i < 5; i++)
        slopes[i] = means[middle + i - 1] - means[middle + i - 2];
      sorted[p] = sums[p] += means[j + 1] - means[j] - gf_middle_of_five (slopes);
    }

  const float median = gf_median (sorted, op->n_periods);

  for (int p = 0; p < op->n_periods; p++)
    deviation += fabsf (sums[p] - median);
  return deviation / (float) op->n_periods;
}

GF_INLINE void
gf_measure_bin (const GfFindStripesOp *op, int y, int x)
{
  const int bins = op->output.plane.width, radius = gf_clamp (op->width, 0, (bins - 1) / 2);
  const float *activity = gf_view_row (&op->summary, GF_SUMMARY_ACTIVITY, y);
  float scratch[2 * GF_WIDEST_STRIPE + 1], sums[GF_MOST_PERIODS] = { 0.0f }, mean = 0.0f;
  const float usual =
      gf_median_around (activity, bins, gf_clamp (x, radius, bins - 1 - radius), radius, scratch);

  gf_view_row (&op->summary, GF_SUMMARY_DEAD, y)[x] =
      activity[x] < GF_STUCK * usual || (usual > 0.0f && activity[x] > GF_ERRATIC * usual);
  if (x + 1 < bins && bins > 2 * GF_USUAL_JUMPS + 1)
    gf_view_row (&op->summary, GF_SUMMARY_VARIATION, y)[x] = gf_add_jumps (op, y, x, sums);
  for (int p = 0; p < op->n_periods; p++)
    {
      const float value = gf_view_row (&op->summary, GF_SUMMARY_PERIODS + p, y)[x];
      int rank = p;

      for (; rank > 0 && scratch[rank - 1] > value; rank--)
        scratch[rank] = scratch[rank - 1];
      scratch[rank] = value;
      mean += value / (float) op->n_periods;
    }
  for (int p = 0; p < op->n_periods; p++)
    gf_view_row (&op->summary, GF_SUMMARY_RANKS + p, y)[x] = scratch[p];
  gf_view_row (&op->summary, GF_SUMMARY_MEAN, y)[x] = mean;
}

GF_INLINE void
gf_mark_dropouts (const GfFindStripesOp *op, int y, float *dead)
{
  const int count = op->output.plane.width - 1;
  const int at_an_end = gf_clamp (op->width, 0, GF_WIDEST_DEAD_RUN);
  const float *variation = gf_view_row (&op->summary, GF_SUMMARY_VARIATION, y);

  for (int j = 0; j < count; j++)
    {
      const float before =
          j >= GF_USUAL_JUMPS ? gf_middle_of_five (variation + j - GF_USUAL_JUMPS) : 0.0f;
      const float after = j + GF_USUAL_JUMPS < count ? gf_middle_of_five (variation + j + 1) : 0.0f;

      if (!(variation[j] > GF_SUSPECT_RATIO * gf_greater (before, after)))
        continue;

      float sums[GF_MOST_PERIODS] = { 0.0f };
      const float undone = GF_UNDONE_SHARE * gf_add_jumps (op, y, j, sums);
      int first = j + 1, last = first;

      while (last <= j + op->width && last < count
             && !(variation[last] > undone && gf_add_jumps (op, y, last, sums) < undone))
        last++;
      if (last <= j + op->width && last < count)
        j = last;
      else if (j < at_an_end)
        first = 0, last = j;
      else
        last = count - j <= at_an_end ? count : j;
      for (int x = first; x <= last; x++)
        dead[x] = 1.0f;
    }
}

/* Replaces bins from `start` to before `end` by a line between their neighbours. At an end of the
 * row the one neighbour is repeated; there must be one. */
GF_INLINE void
gf_row_bridge (float *row, int bins, int start, int end)
{
  const float before = row[start > 0 ? start - 1 : end];
  const float after = row[end < bins ? end : start - 1];

  for (int j = start; j < end; j++)
    row[j] = before + (after - before) * (float) (j - start + 1) / (float) (end - start + 1);
}

/* For a whole row. The ripple's limit is three standard deviations of the bins' offsets. */
GF_INLINE void
gf_find_dead_bins (const GfFindStripesOp *op, int y)
{
  const int bins = op->output.plane.width;
  const float *means = gf_view_row (&op->summary, GF_SUMMARY_MEAN, y);
  float *dead = gf_view_row (&op->summary, GF_SUMMARY_DEAD, y);
  float *bends = gf_view_row (&op->summary, GF_SUMMARY_LIMIT, y);

  gf_mark_dropouts (op, y, dead);
  for (int start = 0, end = 0; start < bins; start = ++end)
    {
      while (end < bins && dead[end] != 0.0f)
        end++;
      for (int i = GF_SUMMARY_RANKS; i <= GF_SUMMARY_MEAN && end > start && end - start < bins; i++)
        gf_row_bridge (gf_view_row (&op->summary, i, y), bins, start, end);
    }
  for (int j = 0; j < bins - 2; j++)
    bends[j] = fabsf (means[j] - 2.0f * means[j + 1] + means[j + 2]);
  bends[0] = bins > 2 ? 3.0f * gf_median (bends, bins - 2) / GF_MEDIAN_BEND : 0.0f;
}

GF_INLINE void
gf_find_offset (const GfFindStripesOp *op, int y, int x)
{
  float excess[GF_MOST_PERIODS], scratch[2 * GF_WIDEST_STRIPE + 1];

  for (int p = 0; p < op->n_periods; p++)
    {
      const float *rank = gf_view_row (&op->summary, GF_SUMMARY_RANKS + p, y);

      excess[p] = rank[x] - gf_median_around (rank, op->output.plane.width, x, op->width, scratch);
    }
  gf_view_row (&op->summary, GF_SUMMARY_OFFSET, y)[x] = gf_median (excess, op->n_periods);
}

/* The ripple is what a least-squares parabola leaves of the corrected means. */
GF_INLINE float
gf_add_ripple (const GfFindStripesOp *op, int y, int x)
{
  const int radius = gf_clamp (op->width + 1, 0, GF_WIDEST_RIPPLE);
  const float *means = gf_view_row (&op->summary, GF_SUMMARY_MEAN, y) + x;
  const float *offsets = gf_view_row (&op->summary, GF_SUMMARY_OFFSET, y) + x;
  const float limit = *gf_view_row (&op->summary, GF_SUMMARY_LIMIT, y);
  float offset = *offsets, sum = 0.0f, total = 0.0f;

  if (x >= radius && x + radius < op->output.plane.width)
    {
      for (int i = -radius; i <= radius; i++)
        {
          const float weight = (float) (3 * radius * (radius + 1) - 1 - 5 * i * i);

          sum += weight * (means[i] - offsets[i]);
          total += weight;
        }
      offset += gf_middle_of (-limit, *means - offset - sum / total, limit);
    }
  if (gf_view_row (&op->summary, GF_SUMMARY_DEAD, y)[x] != 0.0f)
    return NAN;
  return op->as_gain ? expf (-offset) : offset;
}

GF_INLINE void
gf_find_stripes_span (const GfFindStripesOp *op, int picture, int y, int start, int end)
{
  for (int x = start; x < end; x++)
    if (op->pass == GF_STRIPES_MEASURE_BINS)
      gf_measure_bin (op, y, x);
    else if (op->pass == GF_STRIPES_FIND_OFFSETS)
      gf_find_offset (op, y, x);
    else if (op->pass == GF_STRIPES_ADD_RIPPLE)
      gf_view_row (&op->output, picture, y)[x] = gf_add_ripple (op, y, x);
    else if (x == 0)
      gf_find_dead_bins (op, y);
}
