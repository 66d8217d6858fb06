/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The stages that prepare a scan's views, each from the stack `input` to the stack `output`.
 *
 * Each is one function, gf_NAME_span (op, view, y, start, end), which makes those columns of the
 * detector's row y. The CPU calls it for long spans, in loops that the compiler vectorises, and the
 * card for one sample a thread. The input has all the rows within reach that the detector has, and
 * tables are in the back end's memory. */

#pragma once

#include <float.h>

#include "engine/primitives/rank.h"
#include "engine/primitives/tomography.h"

/* A spot differs from its surroundings by so many standard deviations of the noise, and by this
 * share of the open beam, which keeps the fine detail of a scan that has next to no noise. With no
 * rows to compare, a peak is as likely to be the sample's. */
#define GF_SPOT_DEVIATIONS          4.0f
#define GF_SPOT_CONTRAST            0.02f
#define GF_SPOT_CONTRAST_IN_ONE_ROW 0.2f

enum
{
  GF_WIDEST_DEAD_RUN = 3,
  GF_SPOT_REACH = 2, /* the rows and columns to each side that a sample is compared with */
#ifdef __CUDACC__
  GF_FLOATS_AT_ONCE = 2
#else
  GF_FLOATS_AT_ONCE = 64
#endif
};

/* Beyond the stack's rows, the nearest. */
GF_INLINE float *
gf_view_row (const GfPlaneStack *views, int view, int y)
{
  return gf_plane_stack_row (views, view, gf_clamp (y - views->first, 0, views->height - 1));
}

/* Flat-field correction, of floats or 16-bit counts: (input - dark) / (beam + time × change).
 *
 * A line is drawn across NaN, infinities, and up to GF_WIDEST_DEAD_RUN neighbouring results below
 * `least`. Longer runs are something opaque, and become `least`. A row without any number becomes
 * `blank`. */
typedef struct
{
  GfPlaneStack input, output;
  const float *dark, *beam, *change; /* a value for each pixel of a view, or NULL */
  const float *times;                /* for each view, if there is a change */
  float least, blank;
} GfCorrectViewsOp;

GF_INLINE float
gf_correct_sample (const GfCorrectViewsOp *op, const float *row, size_t table_row, float time,
                   int x)
{
  const size_t i = table_row + x;
  const float count =
      op->input.plane.sample == GF_SAMPLE_U16 ? (float) ((const uint16_t *) row)[x] : row[x];
  const float light = op->dark ? count - op->dark[i] : count;

  return op->change ? light / (op->beam[i] + time * op->change[i])
         : op->beam ? light / op->beam[i]
                    : light;
}

GF_INLINE void
gf_correct_views_span (const GfCorrectViewsOp *op, int view, int y, int start, int end)
{
  const int width = op->output.plane.width;
  const size_t table_row = (size_t) (y - op->output.first) * width;
  const float *row = gf_view_row (&op->input, view, y), time = op->change ? op->times[view] : 0.0f;
  float *__restrict to = gf_view_row (&op->output, view, y);
  int n_faults = 0;

  for (int x = start; x < end; x++)
    {
      to[x] = gf_correct_sample (op, row, table_row, time, x);
      n_faults += !(to[x] >= op->least) | !(to[x] <= FLT_MAX);
    }
  for (int x = start; n_faults > 0 && x < end; x++)
    {
      if (to[x] >= op->least && to[x] <= FLT_MAX)
        continue;

      int ends[2] = { x, x + 1 }, n_dark = 0; /* the sound samples beside this run */
      float values[2] = { NAN, NAN };

      for (int side = 0; side < 2; side++)
        for (; ends[side] >= 0 && ends[side] < width && n_dark <= GF_WIDEST_DEAD_RUN;
             ends[side] += 2 * side - 1)
          {
            const float value = gf_correct_sample (op, row, table_row, time, ends[side]);

            if (value >= op->least && value <= FLT_MAX)
              {
                values[side] = value;
                break;
              }
            n_dark += fabsf (value) <= FLT_MAX;
          }

      const float before = ends[0] < 0 ? values[1] : values[0];
      const float after = ends[1] < width ? values[1] : before;

      if (n_dark > GF_WIDEST_DEAD_RUN)
        to[x] = op->least;
      else
        for (; x < ends[1] && x < end; x++)
          to[x] =
              ends[1] - ends[0] <= width
                  ? before + (after - before) * (float) (x - ends[0]) / (float) (ends[1] - ends[0])
              : n_dark > 0 ? op->least
                           : op->blank;
    }
}

/* Replaces each bright spot in transmissions by the median around it. A spot exceeds that median by
 * more than noise and the picture's own steepness explain. It does not go on upwards and downwards,
 * as a crack in the sample would, nor to one side, as at an edge. */
typedef struct
{
  GfPlaneStack input, output;
  float noise; /* the standard deviation of the open beam */
  float least; /* what is no brighter than this is no spot */

  /* In place of that, writes 1 for a bright spot, -1 for a sample that lies as far below all of its
   * neighbours, and otherwise 0. */
  int marks; /* GCC does not vectorise a choice by a bool */
} GfMendSpotsOp;

/* `rows` are the five around the sample; x0 to x4 are the columns. */
GF_INLINE float
gf_mend_spot (const GfMendSpotsOp *op, const float *const rows[5], int x0, int x1, int x, int x3,
              int x4)
{
  const int columns[] = { x0, x1, x, x3, x4 };
  const bool alone = op->input.height == 1;
  const float leeway = alone ? INFINITY : 0.0f; /* waives what is asked of the other rows */
  float low[5], middle[5], range[5];

  GF_UNROLLED
  for (int i = 0; i < 5; i++)
    {
      const float up = rows[1][columns[i]], own = rows[2][columns[i]], down = rows[3][columns[i]];

      low[i] = gf_lesser (gf_lesser (up, own), down);
      middle[i] = gf_middle_of (up, own, down);
      range[i] = gf_greater (gf_greater (up, own), down) - low[i];
    }

  const float value = rows[2][x];
  const float median = gf_middle_of_five (middle);
  const float tolerance = GF_SPOT_DEVIATIONS * op->noise * sqrtf (median)
                          + (alone ? GF_SPOT_CONTRAST_IN_ONE_ROW : GF_SPOT_CONTRAST)
                          + 0.5f * gf_lesser (gf_lesser (range[0], range[2]), range[4]);
  const float darkest_in_column = gf_lesser (gf_lesser (rows[0][x], low[2]), rows[4][x]) - leeway;
  const float darkest_around =
      gf_lesser (gf_lesser (low[1], low[3]), gf_lesser (rows[1][x], rows[3][x]) + leeway);
  const float beside =
      gf_greater (gf_lesser (rows[2][x0], rows[2][x1]), gf_lesser (rows[2][x3], rows[2][x4]));
  const float around = gf_greater (gf_greater (median, beside), darkest_in_column);
  const bool is_bright = value > gf_greater (around + tolerance, op->least);
  /* On a slope, a wide spot draws the median up; its column holds that back. */
  const float estimate =
      gf_lesser (median, gf_greater (gf_greater (rows[0][x], low[2]), rows[4][x]) + leeway);
  const float mark = value < darkest_around - tolerance ? -1.0f : 0.0f;
  const float if_bright = op->marks ? 1.0f : estimate, otherwise = op->marks ? mark : value;

  return is_bright ? if_bright : otherwise;
}

/* Mirrors an index about the first and last of `count`. */
GF_INLINE int
gf_reflect (int index, int count)
{
  return gf_clamp (index < 0       ? -index
                   : index < count ? index
                                   : 2 * count - 2 - index,
                   0, count - 1);
}

GF_INLINE void
gf_mend_spots_span (const GfMendSpotsOp *op, int view, int y, int start, int end)
{
  const GfPlaneStack *input = &op->input;
  const int width = input->plane.width, own = y - input->first;
  const float *const rows[] = {
    gf_view_row (input, view, y - 2),
    gf_plane_stack_row (input, view, gf_reflect (own - 1, input->height)),
    gf_view_row (input, view, y),
    gf_plane_stack_row (input, view, gf_reflect (own + 1, input->height)),
    gf_view_row (input, view, y + 2),
  };
  const int inner_start = gf_clamp (GF_SPOT_REACH, start, end);
  const int inner_end = gf_clamp (width - GF_SPOT_REACH, inner_start, end);
  float *__restrict to = gf_view_row (&op->output, view, y);

  for (int x = inner_start; x < inner_end; x++)
    to[x] = gf_mend_spot (op, rows, x - 2, x - 1, x, x + 1, x + 2);
  for (int side = 0; side < 2; side++)
    for (int x = side ? inner_end : start; x < (side ? end : inner_start); x++)
      to[x] = gf_mend_spot (op, rows, gf_reflect (x - 2, width), gf_reflect (x - 1, width), x,
                            gf_reflect (x + 1, width), gf_reflect (x + 2, width));
}

/* The mean of each square of binning × binning samples. */
typedef struct
{
  GfPlaneStack input, output;
  int binning;
} GfBinViewsOp;

GF_INLINE void
gf_bin_views_span (const GfBinViewsOp *op, int view, int y, int start, int end)
{
  const int binning = op->binning;
  const float share = 1.0f / (float) (binning * binning);
  float *__restrict to = gf_view_row (&op->output, view, y);

  for (int i = 0; i < binning * binning; i++)
    {
      const float *from = gf_view_row (&op->input, view, y * binning + i / binning) + i % binning;

      for (int x = start; x < end; x++)
        to[x] = (i > 0 ? to[x] : 0.0f) + share * from[(size_t) x * binning];
    }
}

/* A symmetric filter down each column of two channels, such as a spectrum's, with taps of its own.
 * The end rows are repeated, and the middle tap counts twice. */
typedef struct
{
  GfPlaneStack input, output;
  const float *taps;  /* a row like the input's for each distance from 0; zeros beyond the reach */
  const int *reaches; /* for each column; never greater than the one before */
} GfFilterColumnsOp;

/* Lets the card load two floats at once. */
#define GF_PAIRS(floats) ((const float *) __builtin_assume_aligned ((floats), 2 * sizeof (float)))

GF_INLINE void
gf_filter_columns_span (const GfFilterColumnsOp *op, int view, int y, int start, int end)
{
  for (int x = 2 * start; x < 2 * end; x += GF_FLOATS_AT_ONCE)
    {
      const int count = gf_clamp (2 * end - x, 2, GF_FLOATS_AT_ONCE);
      float sums[GF_FLOATS_AT_ONCE] = { 0.0f };

      for (int distance = op->reaches[x / 2]; distance >= 0; distance--)
        {
          const float *above = GF_PAIRS (gf_view_row (&op->input, view, y - distance) + x);
          const float *below = GF_PAIRS (gf_view_row (&op->input, view, y + distance) + x);
          const float *taps =
              GF_PAIRS (op->taps + (size_t) 2 * distance * op->input.plane.width + x);

          for (int i = 0; i < count; i++)
            sums[i] += taps[i] * (above[i] + below[i]);
        }
      for (int i = 0; i < count; i++)
        gf_view_row (&op->output, view, y)[x + i] = sums[i];
    }
}

/* -ln (max (input, least)) - offset. */
typedef struct
{
  GfPlaneStack input, output;
  const float *offsets; /* for each view, or NULL */
  float least;
} GfTakeLogarithmOp;

/* A logarithm that the compiler can vectorise, good to a unit or two in the last place. */
GF_INLINE float
gf_natural_log (float value)
{
  const uint32_t root_of_half = 0x3f3504f3;
  uint32_t bits;

  memcpy (&bits, &value, sizeof bits);

  const int32_t exponent = (int32_t) (bits - root_of_half) >> 23;

  bits -= (uint32_t) exponent << 23;
  memcpy (&value, &bits, sizeof bits);

  const float s = (value - 1.0f) / (value + 1.0f), z = s * s;

  return (float) exponent * 0.69314718056f
         + s * (2.0f + z * (2.0f / 3.0f + z * (2.0f / 5.0f + z * (2.0f / 7.0f))));
}

GF_INLINE void
gf_take_logarithm_span (const GfTakeLogarithmOp *op, int view, int y, int start, int end)
{
  const float *from = gf_view_row (&op->input, view, y);
  const float offset = op->offsets ? op->offsets[view] : 0.0f;
  float *__restrict to = gf_view_row (&op->output, view, y);

  for (int x = start; x < end; x++)
    to[x] = -gf_natural_log (gf_greater (from[x], op->least)) - offset;
}

/* Moves each sample from origin + x × per_column + y × per_row places further down its column, or
 * along its row. Beyond the borders the nearest sample is repeated. */
typedef struct
{
  GfPlaneStack input, output;
  bool vertical;
  double origin, per_column, per_row;
} GfShearViewsOp;

/* Catmull and Rom's, which blurs less than a straight line does. */
GF_INLINE float
gf_cubic (float a, float b, float c, float d, float t)
{
  return b
         + 0.5f * t
               * (c - a + t * (2.0f * a - 5.0f * b + 4.0f * c - d + t * (3.0f * (b - c) + d - a)));
}

/* In runs that have the same whole shift. */
GF_INLINE void
gf_shear_views_span (const GfShearViewsOp *op, int view, int y, int start, int end)
{
  const int width = op->input.plane.width;
  const float step = (float) op->per_column;
  float *__restrict to = gf_view_row (&op->output, view, y);

  for (int x = start, count; x < end; x += count)
    {
      const double shift = op->origin + x * op->per_column + y * op->per_row, whole = floor (shift);
      const float t = (float) (shift - whole);
      const float room = (step > 0.0f ? 1.0f - t : t) / (fabsf (step) + FLT_MIN);
      const int column = op->vertical ? x : x + (int) whole;
      const float *from[4];

      count = (int) gf_lesser (room + 1.0f, (float) (end - x));
      if (!op->vertical)
        count = column < 1 ? 1 : gf_clamp (width - 2 - column, 1, count);
      for (int i = 0; i < 4; i++)
        from[i] = op->vertical
                      ? gf_view_row (&op->input, view, y + (int) whole - 1 + i) + x
                      : gf_view_row (&op->input, view, y) + gf_clamp (column - 1 + i, 0, width - 1);
      for (int i = 0; i < count; i++)
        to[x + i] = gf_cubic (from[0][i], from[1][i], from[2][i], from[3][i], t + step * (float) i);
    }
}

/* Places the input at `first_bin`, repeats its ends, and multiplies by the view's scale, the bin's
 * weight, and the cosine of the ray's angle to a cone's central ray. */
typedef struct
{
  GfPlaneStack input, output;
  int first_bin;
  const float *scales; /* or NULL */
  const float *weights;
  int weights_step; /* from view to view; 0 if all have the same */
  float nearness;   /* the reciprocal of the source's distance, or 0 */
  float axis_bin, middle_row;
} GfWeighViewsOp;

GF_INLINE void
gf_weigh_views_span (const GfWeighViewsOp *op, int view, int y, int start, int end)
{
  const int width = op->input.plane.width, first = gf_clamp (op->first_bin, start, end);
  const int last = gf_clamp (op->first_bin + width, start, end);
  const float *from = gf_view_row (&op->input, view, y),
              scale = op->scales ? op->scales[view] : 1.0f;
  const float *weights = op->weights + (size_t) view * op->weights_step;
  const float down = ((float) y - op->middle_row) * op->nearness;
  float *__restrict to = gf_view_row (&op->output, view, y);

  for (int x = start; x < first; x++)
    to[x] = scale * weights[x] * from[0];
  for (int x = first; x < last; x++)
    to[x] = scale * weights[x] * from[x - op->first_bin];
  for (int x = last; x < end; x++)
    to[x] = scale * weights[x] * from[width - 1];
  for (int x = start; op->nearness != 0.0f && x < end; x++)
    {
      const float across = ((float) x - op->axis_bin) * op->nearness;

      to[x] /= sqrtf (1.0f + down * down + across * across);
    }
}
