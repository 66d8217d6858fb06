/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Medians without sorting, for the host and the card. These reorder the values that they are given.
 */

#pragma once

#include "engine/primitives/pixel-math.h"

GF_INLINE int
gf_clamp (int value, int least, int most)
{
  return value < least ? least : value > most ? most : value;
}

GF_INLINE float
gf_lesser (float a, float b)
{
  return a < b ? a : b;
}

GF_INLINE float
gf_greater (float a, float b)
{
  return a > b ? a : b;
}

GF_INLINE float
gf_middle_of (float a, float b, float c)
{
  return gf_greater (gf_lesser (a, b), gf_lesser (gf_greater (a, b), c));
}

GF_INLINE float
gf_middle_of_five (const float *values)
{
  return gf_middle_of (
      values[2], gf_greater (gf_lesser (values[0], values[1]), gf_lesser (values[3], values[4])),
      gf_lesser (gf_greater (values[0], values[1]), gf_greater (values[3], values[4])));
}

/* NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): it supposes lists without values */

/* Moves the values below `pivot`, or also those equal to it, to the front, and counts them. It is
 * branchless, since noisy data would defeat branch prediction. */
GF_INLINE int
gf_partition (float *values, int count, float pivot, bool or_equal)
{
  int front = 0;

  for (int i = 0; i < count; i++)
    {
      const float value = values[i];

      values[i] = values[front];
      values[front] = value;
      front += or_equal ? !(value > pivot) : value < pivot;
    }
  return front;
}

/* Quickselect: puts the value of that rank in its sorted place, between the lesser and greater. The
 * least has rank 0. */
GF_INLINE float
gf_value_of_rank (float *values, int count, int rank)
{
  for (;;)
    {
      const float pivot = values[rank];
      int settled = gf_partition (values, count, pivot, false);

      if (rank < settled)
        {
          count = settled;
          continue;
        }
      settled += gf_partition (values + settled, count - settled, pivot, true);
      if (rank < settled)
        return pivot;
      values += settled;
      count -= settled;
      rank -= settled;
    }
}

/* NOLINTEND(clang-analyzer-core.uninitialized.Assign) */

/* The upper of the two middle values, if the count is even. */
GF_INLINE float
gf_median (float *values, int count)
{
  return gf_value_of_rank (values, count, count / 2);
}

/* The median of the values within `radius` of `index`, which are left as they are. Near an end the
 * window shrinks from both sides, which preserves a linear ramp. `scratch` holds a window. */
GF_INLINE float
gf_median_around (const float *values, int count, int index, int radius, float *scratch)
{
  const int reach = gf_clamp (radius, 0, 2 * index < count ? index : count - 1 - index);

  for (int i = -reach; i <= reach; i++)
    scratch[reach + i] = values[index + i];
  return gf_median (scratch, 2 * reach + 1);
}
